#include "harness/plan/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/plan/planner.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using model::BufferSpec;
using shader::Resource;

namespace {

/// A kernel that declares all that the expression can name, and does nothing.
std::shared_ptr<const shader::Module> declarations_of(const runtime::Expression& expression,
                                                      const shader::Target& target) {
  return glsl::compile(runtime::text_around(expression).source("", "1"), target);
}

std::string sampler_type(const model::ImageSpec& image) {
  constexpr std::array by_dimension{"1D", "2D", "3D", "1DArray", "2DArray", "Buffer", "2DRect", "Cube", "CubeArray"};
  using enum shader::ImageFormat::Encoding;
  const shader::ImageFormat::Encoding encoding = image.format != nullptr ? image.format->encoding : floating;
  return fmt::format("{}sampler{}",
                     encoding == signed_integer     ? "i"
                     : encoding == unsigned_integer ? "u"
                                                    : "",
                     by_dimension.at(static_cast<std::size_t>(image.dimension.value_or(shader::ImageDimension::d2))));
}

bool is_given(const Resource& resource, const shader::Module& module, const std::vector<BufferSpec>& buffers) {
  const auto is_buffer = [&](const std::string& name) {
    return std::ranges::count(buffers, name, &BufferSpec::name) > 0;
  };
  return std::ranges::any_of(module.resources, [&](const Resource& other) {
    return (&other == &resource || runtime::are_aliases(resource, other)) &&
           std::ranges::any_of(runtime::names_of(other), is_buffer);
  });
}

/// The planner would advise a `bind`, which these cases do not have.
void refuse_unbound(const shader::Module& module, const model::Script& script, bool from_command_line,
                    const data::Scope& scope, int line) {
  for (const Resource& resource : module.resources) {
    if (runtime::holds_uniforms(resource) || resource.port || !(resource.read || resource.written) ||
        resource.name.starts_with("glparity_") || is_given(resource, module, script.buffers))
      continue;
    const bool is_image = runtime::is_image(resource);
    const std::string key = fmt::format("{}.{}", is_image ? "image" : "buffer", runtime::names_of(resource).front());
    scope.fail(line,
               fmt::format("the call uses the {}, which has no contents; add {}", data::describe(resource),
                           from_command_line ? fmt::format("--set {}.{}", key, is_image ? "file=FILE" : "values=[...]")
                                             : "[" + key + "]"));
  }
}

}  // namespace

void declare_globals(runtime::Expression& expression, const model::Globals& globals, const data::Scope& scope,
                     const shader::Target& target) {
  if (globals.buffers.empty()) return;
  const std::shared_ptr<const shader::Module> library = declarations_of(expression, target);
  for (const BufferSpec& spec : globals.buffers) {
    if (!data::resources_named(*library, spec.name).empty()) continue;
    if (!data::is_identifier(spec.name) || (!spec.image && spec.type.empty())) {
      std::vector<std::string> known;
      for (const Resource& resource : library->resources)
        std::ranges::copy(runtime::names_of(resource), std::back_inserter(known));
      scope.fail(spec.line,
                 fmt::format("the library has no block or image `{}`; {}", spec.name,
                             known.empty() ? "give it a `type` to declare it" : base::suggest(spec.name, known)));
    }
    expression.declarations +=
        spec.image ? fmt::format("uniform highp {} {};\n", sampler_type(*spec.image), spec.name)
                   : fmt::format("layout(std430) readonly buffer glparity_global_{0} {{ {1} {0}[]; }};\n", spec.name,
                                 runtime::with_precision(data::parse_type(spec.type, scope, spec.line).name));
  }
}

shader::Type argument_type(const std::string& name, int line, const runtime::Expression& expression,
                           const data::Scope& scope, const shader::Target& target) {
  if (const std::optional<shader::Type> builtin = data::parse_type(name)) return *builtin;
  static_cast<void>(declarations_of(expression, target));  // the library's own errors are not about this name
  runtime::Expression probe = expression;
  probe.declarations += fmt::format("layout(std430) buffer glparity_probe {{ {} glparity_value[]; }};\n", name);
  try {
    if (name.find_first_of(";,{}#\n") == std::string::npos) {
      const std::shared_ptr<const shader::Module> module = declarations_of(probe, target);
      const shader::Type type =
          runtime::payload_type(*std::ranges::find(module->resources, "glparity_probe", &Resource::name)).element();
      if (!type.is_unsized()) return type;
    }
  } catch (const shader::CompileError&) {  // NOLINT(bugprone-empty-catch): the error below suggests a name
  }
  try {
    return data::parse_type(name, scope, line);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}\nnor does an included file have such a structure", error.what()));
  }
}

model::Plan plan_with_globals(const model::Case& test, model::Script script, const model::Globals& globals,
                              const shader::Target& target) {
  const data::Scope scope(test, target.limits);
  auto& dispatch = std::get<model::Dispatch>(script.steps.front());
  std::ranges::copy(globals.set, std::back_inserter(dispatch.set));
  for (const BufferSpec& spec : globals.buffers) {
    if (std::ranges::count(script.buffers, spec.name, &BufferSpec::name) > 0)
      scope.fail(spec.line, fmt::format("`{}` is also the name of an input; rename one", spec.name));
    script.buffers.push_back(spec);
  }
  refuse_unbound(*glsl::compile(*dispatch.kernel, target), script, globals.from_command_line, scope, dispatch.line);
  return plan_script(test, script, globals.from_command_line ? UniformSource::command_line : UniformSource::case_file,
                     target);
}

}  // namespace glparity::plan
