#include "harness/plan/bindings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/suggest.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/plan/buffers.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using data::Scope;
using glsl::KernelSource;
using model::Dispatch;
using model::Value;
using shader::Resource;

namespace {

/// What lasts from one dispatch of a kernel to the next.
struct Program {
  std::shared_ptr<const shader::Module> module;
  std::map<std::size_t, int> units;  ///< by resource, where a uniform has chosen one
};

class Binder {
 public:
  Binder(const model::Script& script, const Dispatch& dispatch, Program& program, const Scope& scope)
      : script_(script), dispatch_(dispatch), program_(program), module_(*program.module), scope_(scope) {}

  BoundDispatch bind(UniformSource uniforms) {
    BoundDispatch bound{program_.module, std::vector<BoundDispatch::Choice>(module_.resources.size()), {}};
    for (const model::Field& field : dispatch_.set) {
      if (uniforms != UniformSource::gl_state || !select_unit(field)) bound.set.push_back(field);
    }
    for (const model::NamedBinding& binding : dispatch_.bind) {
      const std::size_t resource = data::resource_named(module_, binding.resource, scope_, binding.line);
      if (bound.choices[resource].buffer) {
        scope_.fail(binding.line,
                    fmt::format("the {} is bound twice; keep one", data::describe(module_.resources[resource])));
      }
      bound.choices[resource].buffer = buffer_named(script_, binding.buffer, scope_, binding.line);
    }
    for (std::size_t i = 0; i < bound.choices.size(); ++i) {
      BoundDispatch::Choice& choice = bound.choices[i];
      if (!choice.buffer) choice = by_number(i);
      if (!choice.buffer) choice.buffer = by_own_name(module_.resources[i]);
      check(module_.resources[i], choice.buffer);
    }
    return bound;
  }

 private:
  bool select_unit(const model::Field& field) {
    for (std::size_t i = 0; i < module_.resources.size(); ++i) {
      const Resource& resource = module_.resources[i];
      if (!runtime::is_image(resource) || (resource.name != field.name && resource.name != field.name + "[0]"))
        continue;
      const auto* const list = std::get_if<Value::List>(&field.value.data);
      const Value& unit = list != nullptr && list->size() == 1 ? list->front() : field.value;
      program_.units[i] = static_cast<int>(scope_.natural(unit, "a unit", std::numeric_limits<int>::max()));
      return true;
    }
    return false;
  }

  [[nodiscard]] BoundDispatch::Choice by_number(std::size_t index) const {
    const Resource& resource = module_.resources[index];
    const int number = program_.units.contains(index) ? program_.units.at(index) : std::max(resource.binding, 0);
    BoundDispatch::Choice choice;
    for (const model::NumberedBinding& binding : dispatch_.numbered) {
      if (binding.kind != resource.kind || binding.number != number) continue;
      choice = {buffer_named(script_, binding.buffer, scope_, dispatch_.line), binding.sampler};
    }
    return choice;
  }

  [[nodiscard]] std::optional<std::size_t> by_own_name(const Resource& resource) const {
    std::optional<std::string> ambiguous;
    for (const std::string& name : runtime::names_of(resource)) {
      if (std::ranges::count(script_.buffers, name, &model::BufferSpec::name) == 0) continue;
      if (data::resources_named(module_, name).size() == 1) return buffer_named(script_, name, scope_, dispatch_.line);
      ambiguous = name;
    }
    if (ambiguous && (resource.read || resource.written))
      data::resource_named(module_, *ambiguous, scope_, dispatch_.line);
    return std::nullopt;
  }

  void check(const Resource& resource, std::optional<std::size_t> buffer) const {
    const std::string_view table = runtime::is_image(resource) ? "image" : "buffer";
    if (buffer && script_.buffers[*buffer].image.has_value() != runtime::is_image(resource)) {
      const model::BufferSpec& spec = script_.buffers[*buffer];
      scope_.fail(spec.line, fmt::format("`{}` is bound to the {}; declare it as [{}.{}]", spec.name,
                                         data::describe(resource), table, spec.name));
    }
    if (buffer || runtime::holds_uniforms(resource) || !(resource.read || resource.written)) return;
    const std::vector<std::string> names = runtime::names_of(resource);
    const std::string& name = *std::ranges::find_if(
        names.begin(), names.end() - 1,
        [this](const std::string& candidate) { return data::resources_named(module_, candidate).size() == 1; });
    scope_.fail(
        dispatch_.line,
        fmt::format("the kernel uses the {0}, but nothing is bound to it; add [{1}.{2}], or bind = {{ {2} = \"...\" }}",
                    data::describe(resource), table, data::is_identifier(name) ? name : '"' + name + '"'));
  }

  const model::Script& script_;
  const Dispatch& dispatch_;
  Program& program_;
  const shader::Module& module_;
  const Scope& scope_;
};

}  // namespace

KernelSource with_parameters(KernelSource source, const Scope& scope, int line) {
  for (auto& [name, text] : source.defines) {
    const bool is_another_define =
        text != name && std::ranges::count(source.defines, text, [](const auto& d) { return d.first; }) != 0;
    if (!scope.is_parameter(text) || is_another_define) continue;
    const Value value = scope.evaluate({text, line});
    if (data::is_composite(value))
      scope.fail(line,
                 fmt::format("the define `{}` needs a number, but `{}` is {}", name, text, data::describe(value)));
    text = data::spell(value);
  }
  return source;
}

std::vector<BoundDispatch> bind_dispatches(const model::Script& script, UniformSource uniforms,
                                           const shader::Target& target, const Scope& scope) {
  std::map<const KernelSource*, Program> programs;
  std::vector<BoundDispatch> bound;
  for (const model::CaseStep& step : script.steps) {
    const auto* const dispatch = std::get_if<Dispatch>(&step);
    if (dispatch == nullptr) continue;
    Program& program = programs[dispatch->kernel.get()];
    if (!program.module)
      program.module = glsl::compile(with_parameters(*dispatch->kernel, scope, dispatch->line), target);
    bound.push_back(Binder(script, *dispatch, program, scope).bind(uniforms));
  }
  return bound;
}

}  // namespace glparity::plan
