#include "harness/explore/subject.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/data/uniforms.hpp"
#include "harness/data/values.hpp"
#include "harness/explore/document.hpp"
#include "harness/plan/new_case.hpp"
#include "harness/read/guesses.hpp"
#include "harness/read/toml/case_file.hpp"
#include "harness/read/toml/toml_document.hpp"
#include "harness/read/toml/toml_writer.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::explore {

using model::Value;
using read::Draft;
using shader::Resource;
using Source = Draft::Setting::Source;

namespace {

void write_overrides(Value::Table& document, const model::Case& test, const model::Overrides& overrides) {
  if (!test.params.empty()) data::set_field(document, "params", {test.params});
  if (overrides.retarget) data::set_field(document, "retarget", {true});
  for (const auto& [name, text] : overrides.set) {
    Value::Table* const defines = table_at(document, "defines");
    if (defines != nullptr && data::find_field(*defines, name) != nullptr &&
        data::find_field(test.params, name) != nullptr)
      data::set_field(*defines, name, {text});
  }
  for (const auto& [name, text] : overrides.defines) {
    for_each_dispatch(document, [&, &define = name, &value = text](Value::Table& dispatch) {
      data::set_field(ensure_table(dispatch, "defines"), define, {value});
    });
  }
}

std::vector<Draft::Setting> all_settings(const Draft& draft) {
  std::vector<Draft::Setting> all = draft.uniforms;
  for (const Draft::Buffer& buffer : draft.buffers)
    all.insert(all.end(), buffer.settings.begin(), buffer.settings.end());
  return all;
}

/// Whether the kernel can know where that axis ends, if only through a uniform that it forgets to read.
bool is_told(const Draft& draft, std::size_t axis) {
  const std::string name = toml::spell_value({draft.axis_name(axis)});
  const auto passes_it = [&](const Draft::Setting& setting) {
    return setting.source == Source::size && toml::spell_value(setting.value).find(name) != std::string::npos;
  };
  if (std::ranges::any_of(all_settings(draft), passes_it) || draft.module->asks_for_image_sizes) return true;
  const auto has_idle_size = [](const Resource& resource) {
    for (std::size_t i = 0; runtime::holds_uniforms(resource) && i < resource.uses.size(); ++i) {
      if (!resource.uses[i].read && read::names_a_size(resource.type.members[i].name)) return true;
    }
    return false;
  };
  return draft.extent.size() == 1 &&
         (draft.module->asks_for_lengths || std::ranges::any_of(draft.module->resources, has_idle_size));
}

/// An integer of the user's, or contents, may fit only the size that the dispatch has.
bool may_fix_lengths(const Draft& draft, const data::Uniforms& uniforms) {
  return std::ranges::any_of(all_settings(draft), [&](const Draft::Setting& setting) {
    if (setting.source != Source::user) return false;
    if (!uniforms.knows(setting.name)) return true;
    const numeric::Scalar type = uniforms.type_of(setting.name).scalar;
    return read::names_a_size(setting.name) || (!numeric::is_float(type) && type != numeric::Scalar::boolean);
  });
}

std::vector<Subject::Length> lengths_of(const plan::NewCase& made) {
  const Draft& draft = made.draft;
  std::vector<Subject::Length> lengths;
  for (std::size_t axis = 0; axis < draft.extent.size(); ++axis) {
    if (axis == 1 && draft.is_square) continue;
    const auto first = static_cast<std::int64_t>(draft.extent[axis]);
    const std::int64_t group = draft.module->local_size.at(axis);
    const std::int64_t room = draft.extent.size() == 1 ? 8 : 2;
    lengths.push_back(
        {draft.axis_name(axis), first, group, is_told(draft, axis) ? 1 : group, first * (made.scales ? room : 1)});
  }
  return lengths;
}

std::vector<std::string> open_uniforms(const Draft& draft, const data::Uniforms& uniforms) {
  std::vector<std::string> names;
  const std::vector<Resource>& resources = draft.module->resources;
  for (std::size_t index = 0; index < resources.size(); ++index) {
    for (std::size_t i = 0; runtime::holds_uniforms(resources[index]) && i < resources[index].uses.size(); ++i) {
      const shader::Member& member = resources[index].type.members[i];
      const auto fixes_it = [&](const Draft::Setting& setting) {
        if (setting.source == Source::guess) return false;
        if (!uniforms.knows(setting.name))
          return setting.name == resources[index].name || setting.name == resources[index].instance;
        const auto [resource, view] = uniforms.locate(setting.name);
        return resource == index && view.offset - member.offset < member.type.size;
      };
      if (resources[index].uses[i].read && std::ranges::none_of(draft.uniforms, fixes_it))
        names.push_back(uniforms.name_of(index, member));
    }
  }
  return names;
}

}  // namespace

Subject::Subject(const read::CaseRef& ref, model::Overrides overrides) {
  overrides.seed.reset();  // it is the search's
  const model::Case given = read::load_case(ref, overrides);
  is_bare = std::holds_alternative<model::BareKernel>(given.body);
  if (!is_bare && !std::holds_alternative<model::Script>(given.body))
    throw Unsupported("only a case file with a [[dispatch]] or a [[draw]], or a bare kernel, has inputs to explore");
  const model::Overrides rest{.include_directories = overrides.include_directories};
  if (!is_bare) {
    document = std::get<Value::Table>(read::load_document(ref, overrides).value().data);
    write_overrides(document, given, overrides);
    test = toml::read_case({document}, ref.file, rest);
    return;
  }

  const plan::NewCase made = plan::new_case(ref.file, ".", overrides);
  const std::filesystem::path file = ref.file.filename().replace_extension(".toml");
  document = std::get<Value::Table>(toml::parse_toml(made.text, file).data);
  test = toml::read_case({document}, file, rest);
  const data::Scope scope(test, {});
  const data::Uniforms all(made.draft.module, scope, false);
  if (!may_fix_lengths(made.draft, all)) lengths = lengths_of(made);
  uniforms = open_uniforms(made.draft, all);
  for (const Draft::Buffer& buffer : made.draft.buffers) {
    for (const Draft::Setting& setting : buffer.settings) {
      const auto member = std::ranges::find(buffer.resource->type.members, setting.name, &shader::Member::name);
      // One that the kernel writes is a counter.
      if (setting.source == Source::guess &&
          !buffer.resource->uses[member - buffer.resource->type.members.begin()].written)
        members.emplace_back(buffer.name, setting.name);
    }
  }
}

}  // namespace glparity::explore
