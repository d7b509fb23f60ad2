#include "harness/plan/new_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "harness/data/resources.hpp"
#include "harness/data/values.hpp"
#include "harness/plan/bare_script.hpp"
#include "harness/plan/growth.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/bare_kernel.hpp"
#include "harness/read/toml/toml_writer.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using model::Value;
using read::Draft;
using shader::Type;
using toml::spell_key;
using toml::spell_value;

namespace {

/// A draft whose buffers fit the kernel, without its text.
NewCase fitted(model::Case test, std::uint64_t invocations, std::uint64_t first_seed) {
  const model::BareKernel bare = std::get<model::BareKernel>(test.body);
  Draft draft = draft_of(bare, invocations, {test, {}}, {});
  for (Draft::Buffer& buffer : draft.buffers) {
    if (buffer.start == Draft::Buffer::Start::random) buffer.seed = first_seed++;
  }
  test.seed.reset();
  model::Plan plan = grow_to_fit(draft, {}, [&] {
    test.body = with_draft({.steps = {bare.dispatch}}, draft);
    return make_plan(test, {});
  });
  return {.draft = std::move(draft), .growth = std::move(plan.made_up.growth)};
}

bool holds_only_floats(const Type& type) {
  if (type.kind == Type::Kind::scalar) return numeric::is_float(type.scalar);
  return std::ranges::all_of(type.members, holds_only_floats, &shader::Member::type);
}

std::string remark_on(const Draft::Setting& setting) {
  return setting.source == Draft::Setting::Source::user ? "" : fmt::format("  # {}, a guess", setting.type);
}

class CaseWriter {
 public:
  /// `larger` is for more invocations. What has grown in step with those is written as a multiple.
  CaseWriter(NewCase& made, const Draft& larger, const model::Overrides& overrides)
      : made_(made), draft_(made.draft), larger_(larger), overrides_(overrides) {}

  std::string write(const std::filesystem::path& kernel) {
    std::string text = header(kernel.filename().string());
    for (std::size_t i = 0; i < draft_.buffers.size(); ++i) text += table_of(i);
    Value::List axes;
    for (std::size_t axis = 0; axis < draft_.extent.size(); ++axis) axes.push_back({draft_.axis_name(axis)});
    constexpr std::array by_stage{"\n[[dispatch]]\nkernel = {}\ninvocations = {}\n",
                                  "\n[[draw]]\nvertex = {}\nvertices = {}\n", "\n[[draw]]\nfragment = {}\nsize = {}\n"};
    text += fmt::format(fmt::runtime(by_stage.at(static_cast<std::size_t>(draft_.module->source.stage))),
                        spell_value({kernel.generic_string()}), one_or_list(axes));
    for (const Draft::Setting& input : draft_.varyings)
      text += fmt::format("varying.{} = {}{}\n", spell_key(input.name), spell_value(input.value), remark_on(input));
    std::set<std::uint32_t> ids;
    for (const shader::Constant& constant : draft_.module->constants) {
      const auto named = std::ranges::find_if(draft_.module->constants, [&](const shader::Constant& other) {
        return other.id == constant.id && !other.axis;
      });
      const shader::Constant& shown = named != draft_.module->constants.end() ? *named : constant;
      if (ids.insert(constant.id).second)
        text += fmt::format("constants.{} = {}\n", spell_key(shown.key()), spell_value({shown.value}));
    }
    if (draft_.module->variable_local_size) text += "local_size = 1\n";
    for (const Draft::Setting& uniform : draft_.uniforms)
      text += fmt::format("set.{} = {}{}\n", spell_key(uniform.name), spell_value(uniform.value), remark_on(uniform));
    for (const Draft::Buffer& buffer : draft_.buffers) {
      if (!buffer.resource->written) continue;
      text += fmt::format(
          "\n[[check]]\nbuffer = {}\n# Without `equals`, each backend is held to the range that GLSL allows.\n"
          "# equals = [...]\n",
          spell_value({buffer.name}));
    }
    return text;
  }

 private:
  static std::string one_or_list(const Value::List& items) {
    return spell_value(items.size() == 1 ? items.front() : Value{items});
  }

  [[nodiscard]] std::string header(const std::string& name) const {
    std::string text =
        fmt::format("description = {}\nparams = {}\n", spell_value({"Runs " + name}), spell_value({draft_.params()}));
    Value::Table defines;
    for (const auto& [define, value] : overrides_.defines) data::set_field(defines, define, {value});
    if (!defines.empty()) text += fmt::format("defines = {}\n", spell_value({defines}));
    return overrides_.retarget ? text + "retarget = true\n" : text;
  }

  Value extent_of(std::size_t buffer, std::size_t axis) {
    const std::uint64_t size = draft_.buffers[buffer].size[axis];
    const std::uint64_t larger_size = larger_.buffers[buffer].size[axis];
    const auto multiple_of = [&](std::uint64_t unit, std::uint64_t larger_unit, const std::string& name) {
      if (size % unit != 0 || size / unit * larger_unit != larger_size) return std::string();
      return size == unit ? name : fmt::format("{} * {}", size / unit, name);
    };
    std::string text;
    if (!runtime::is_image(*draft_.buffers[buffer].resource)) {
      text = multiple_of(draft_.length, larger_.length, draft_.length_name());
    } else if (axis < draft_.extent.size()) {
      text = multiple_of(draft_.extent[axis], larger_.extent[axis], draft_.axis_name(axis));
    }
    if (!text.empty()) return {text};
    made_.scales = made_.scales && size == larger_size;
    return {static_cast<std::int64_t>(size)};
  }

  std::string table_of(std::size_t index) {
    const Draft::Buffer& buffer = draft_.buffers[index];
    const shader::Resource& resource = *buffer.resource;
    const bool is_image = runtime::is_image(resource);
    std::string text = fmt::format("\n[{}.{}]  # {}\n", is_image ? "image" : "buffer", spell_key(buffer.name),
                                   is_image ? data::describe(resource) : runtime::payload_type(resource).name);
    for (const analysis::Finding& warning : made_.growth) {
      if (warning.message.starts_with("`" + buffer.name + "`"))
        text += fmt::format("# Line {}: {}.\n", warning.line, warning.message);
    }
    Value::List size;
    for (std::size_t axis = 0; axis < buffer.size.size(); ++axis) size.push_back(extent_of(index, axis));
    if (is_image) text += fmt::format("size = {}\n", one_or_list(size));
    if (buffer.is_filtered) text += "format = \"rgba16f\"  # a guess\nfilter = \"linear\"  # a guess\n";
    text += contents_of(buffer, is_image || size.empty() ? "" : "count = " + one_or_list(size));
    for (const Draft::Setting& setting : buffer.settings) {
      text += fmt::format("{}{} = {}{}\n", setting.name.empty() ? "" : setting.name + ".",
                          data::is_composite(setting.value) ? "values" : "fill", spell_value(setting.value),
                          remark_on(setting));
    }
    return text;
  }

  static std::string contents_of(const Draft::Buffer& buffer, const std::string& count) {
    if (buffer.start == Draft::Buffer::Start::empty || buffer.sets("")) return count.empty() ? "" : count + '\n';
    if (buffer.start == Draft::Buffer::Start::zero) return "fill = 0\n";
    const bool plain_floats = !runtime::is_image(*buffer.resource) && holds_only_floats(buffer.resource->type);
    const std::string bounds = buffer.most    ? fmt::format("max = {}, ", *buffer.most)
                               : plain_floats ? "min = 0, max = 1, "
                                              : "";
    return fmt::format("random = {{ {}{}seed = {} }}{}\n", count.empty() ? "" : count + ", ", bounds, *buffer.seed,
                       buffer.most ? "  # `max` is a guess" : "");
  }

  NewCase& made_;
  const Draft& draft_;
  const Draft& larger_;
  const model::Overrides& overrides_;
};

}  // namespace

NewCase new_case(const std::filesystem::path& kernel, const std::filesystem::path& folder,
                 const model::Overrides& overrides) {
  model::Case test = read::read_bare_kernel(kernel, overrides);
  std::get<model::BareKernel>(test.body).guesses = true;
  const std::uint64_t invocations =
      data::Scope(test, {}).natural({std::string("invocations")}, "--invocations", runtime::max_memory_bytes);
  const std::uint64_t seed = overrides.seed.value_or(1);
  NewCase made = fitted(test, invocations, seed);
  const std::uint64_t more = made.draft.length << made.draft.extent.size();
  auto& pixels = std::get<model::BareKernel>(test.body).size;
  if (pixels) pixels = {2 * (*pixels)[0], 2 * (*pixels)[1]};
  const Draft larger = made.growth.empty() ? Draft(made.draft.module, more, pixels) : fitted(test, more, seed).draft;
  made.text = CaseWriter(made, larger, overrides).write(std::filesystem::proximate(kernel, folder));
  return made;
}

}  // namespace glparity::plan
