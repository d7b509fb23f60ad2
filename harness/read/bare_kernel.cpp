#include "harness/read/bare_kernel.hpp"

#include "harness/base/errors.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/glsl/stage_text.hpp"
#include "harness/front/spirv/file.hpp"
#include "harness/read/draft.hpp"
#include "harness/read/toml/toml_document.hpp"

namespace glparity::read {

model::Case read_bare_kernel(const std::filesystem::path& file, const model::Overrides& overrides) {
  if (overrides.invocations == 0) throw InputError("--invocations 0: a bare kernel needs at least one");
  const shader::SourceFile source = glsl::read_source(file);
  const shader::Stage stage = overrides.stage.value_or(
      spirv::stage_in(source.text, overrides.entry).value_or(glsl::stage_of(file).value_or(shader::Stage::compute)));
  const bool is_fragment = stage == shader::Stage::fragment;
  model::Dispatch dispatch{.kernel = std::make_shared<glsl::KernelSource>(
                               glsl::KernelSource{.units = {source},
                                                  .defines = overrides.defines,
                                                  .include_directories = overrides.include_directories,
                                                  .retarget = overrides.retarget,
                                                  .stage = stage,
                                                  .entry = overrides.entry})};
  for (const auto& [name, text] : overrides.set) data::set_field(dispatch.set, name, toml::parse_argument(text));
  return {.file = file,
          .params = {{"invocations",
                      {numeric::Number::of(
                          overrides.invocations.value_or(is_fragment ? default_pixels : default_invocations))}}},
          .seed = overrides.seed,
          .body = model::BareKernel{std::move(dispatch), overrides.guess, is_fragment ? overrides.size : std::nullopt}};
}

}  // namespace glparity::read
