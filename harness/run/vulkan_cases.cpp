#include "harness/run/vulkan_cases.hpp"

#include <algorithm>

#include "harness/front/glsl/compile.hpp"
#include "harness/runtime/kernel_text.hpp"

namespace glparity::run {

namespace {

bool is_for_vulkan(const model::Dispatch& dispatch) {
  return glsl::is_for_vulkan(*dispatch.kernel) || (dispatch.draw.vertex && glsl::is_for_vulkan(*dispatch.draw.vertex));
}

/// A function case or a sweep.
bool is_for_vulkan(const auto& generated) {
  const auto is_small = [](const auto& input) { return runtime::names_small_type(input.type); };
  return runtime::names_small_type(generated.call) || std::ranges::any_of(generated.inputs, is_small) ||
         (!generated.library.units.empty() && glsl::is_for_vulkan(generated.library));
}

bool is_for_vulkan(const model::Case& test) {
  if (const auto* const function = std::get_if<model::FunctionCall>(&test.body)) return is_for_vulkan(*function);
  if (const auto* const sweep = std::get_if<model::Sweep>(&test.body)) return is_for_vulkan(*sweep);
  if (const auto* const bare = std::get_if<model::BareKernel>(&test.body)) return is_for_vulkan(bare->dispatch);
  const auto* const script = std::get_if<model::Script>(&test.body);
  return script != nullptr && std::ranges::any_of(script->steps, [](const model::CaseStep& step) {
           const auto* const dispatch = std::get_if<model::Dispatch>(&step);
           return dispatch != nullptr && is_for_vulkan(*dispatch);
         });
}

}  // namespace

void add_vulkan_where_due(RunOptions& options, std::span<const read::CaseRef> cases,
                          const std::function<model::Case(const read::CaseRef&)>& load) {
  const auto is_due = [&load](const read::CaseRef& ref) {
    if (!ref.on.empty())
      return std::ranges::any_of(ref.on,
                                 [](const std::string& name) { return backends::abilities_of(name).is_vulkan; });
    if (ref.file.extension() == ".shader_test") return false;
    try {
      return is_for_vulkan(load(ref));
    } catch (const std::runtime_error&) {
      return false;  // its run reports that
    }
  };
  std::set<std::string> names;
  for (const read::CaseRef& ref : cases) {
    if (is_due(ref)) names.insert(ref.name);
  }
  if (names.empty()) return;
  backends::add_vulkan_runners(options.backends);
  options.vulkan_cases = std::move(names);
}

}  // namespace glparity::run
