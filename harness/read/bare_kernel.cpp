#include "harness/read/bare_kernel.hpp"

#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/draft.hpp"
#include "harness/read/toml/toml_document.hpp"

namespace glparity::read {

model::Case read_bare_kernel(const std::filesystem::path& file, const model::Overrides& overrides) {
  model::Dispatch dispatch{
      .kernel = std::make_shared<glsl::KernelSource>(glsl::KernelSource{
          {glsl::read_source(file)}, overrides.defines, overrides.include_directories, overrides.retarget})};
  for (const auto& [name, text] : overrides.set) data::set_field(dispatch.set, name, toml::parse_argument(text));
  return {.file = file,
          .params = {{"invocations", {numeric::Number::of(overrides.invocations.value_or(default_invocations))}}},
          .seed = overrides.seed,
          .body = model::BareKernel{std::move(dispatch)}};
}

}  // namespace glparity::read
