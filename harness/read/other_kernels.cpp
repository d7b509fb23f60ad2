#include "harness/read/other_kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"

namespace glparity::read {

using glsl::KernelSource;
using model::Case;
using shader::SourceFile;

namespace {

/// `change` gets a copy of each, as other cases may share them.
void for_each_kernel(Case& test, const std::function<void(KernelSource&)>& change) {
  const auto change_dispatch = [&](model::Dispatch& dispatch) {
    for (std::shared_ptr<const KernelSource>* const stage : {&dispatch.draw.vertex, &dispatch.kernel}) {
      if (!*stage) continue;
      KernelSource source = **stage;
      change(source);
      *stage = std::make_shared<KernelSource>(std::move(source));
    }
    dispatch.twin = nullptr;
  };
  if (auto* const bare = std::get_if<model::BareKernel>(&test.body)) return change_dispatch(bare->dispatch);
  if (auto* const function = std::get_if<model::FunctionCall>(&test.body)) return change(function->library);
  auto* const script = std::get_if<model::Script>(&test.body);
  if (script == nullptr) throw Unsupported("only bare kernels, dispatches and function cases can be compared");
  for (model::CaseStep& step : script->steps) {
    if (auto* const dispatch = std::get_if<model::Dispatch>(&step)) change_dispatch(*dispatch);
  }
}

bool is_inline(const SourceFile& unit, const Case& test) {
  return unit.path == test.file && !std::holds_alternative<model::BareKernel>(test.body);
}

bool is_named_by(const std::filesystem::path& file, const std::filesystem::path& name) {
  std::error_code ignored;
  return name.empty() || std::filesystem::equivalent(file, name, ignored) ||
         ("/" + file.lexically_normal().generic_string()).ends_with("/" + name.lexically_normal().generic_string());
}

std::vector<SourceFile> inline_units(Case test) {
  std::vector<SourceFile> units;
  for_each_kernel(test, [&](const KernelSource& source) {
    std::ranges::copy_if(source.units, std::back_inserter(units),
                         [&](const SourceFile& unit) { return is_inline(unit, test); });
  });
  return units;
}

}  // namespace

bool replace_kernel(Case& test, const Replacement& replacement) {
  std::set<std::string> replaced;
  for_each_kernel(test, [&](KernelSource& source) {
    for (SourceFile& unit : source.units) {
      if (!is_named_by(unit.path, replacement.old_file)) continue;
      replaced.insert(unit.path.string() + (is_inline(unit, test) ? fmt::format(":{}", unit.first_line) : ""));
      // The new file may be a copy in another folder.
      source.include_directories.push_back(unit.path.parent_path());
      unit = glsl::read_source(replacement.new_file);
    }
  });
  if (replaced.size() > 1) {
    throw InputError(test.file.string(), 0,
                     fmt::format("the case has the kernels {}; name the file to replace, as in --kernel OLD={}",
                                 fmt::join(replaced, ", "), replacement.new_file.string()));
  }
  return !replaced.empty();
}

void restore_kernels(Case& test, const CaseRef& ref, const model::Overrides& overrides, const glsl::Revision& revision,
                     const std::string& name) {
  const auto text_of_file = [&](const std::filesystem::path& file) {
    const std::optional<std::string> text = revision(file);
    if (!text) throw InputError(file.string(), 0, fmt::format("{} does not have this file", name));
    return base::clean_text(*text);
  };
  std::vector<SourceFile> inlined = inline_units(test);
  if (const std::size_t count = inlined.size(); count > 0) {
    CaseRef earlier = ref;
    earlier.text = std::make_shared<const std::string>(text_of_file(ref.file));
    inlined = inline_units(load_case(earlier, overrides));
    if (inlined.size() != count) {
      throw InputError(
          ref.file.string(), 0,
          fmt::format("the case has {} kernels in `source`, but had {} in {}", count, inlined.size(), name));
    }
  }
  auto next_inlined = inlined.begin();
  for_each_kernel(test, [&](KernelSource& source) {
    source.revision = revision;
    for (SourceFile& unit : source.units) {
      if (is_inline(unit, test)) {
        unit = *next_inlined++;
      } else {
        unit.text = text_of_file(unit.path);
      }
    }
  });
}

}  // namespace glparity::read
