#include "harness/plan/bindings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/suggest.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/uniforms.hpp"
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
  /// `other` is the second stage of a draw, or null.
  Binder(const model::Script& script, const Dispatch& dispatch, Program& program, const Program* other,
         const Scope& scope)
      : script_(script),
        dispatch_(dispatch),
        program_(program),
        module_(*program.module),
        other_(other),
        scope_(scope) {}

  BoundDispatch bind(UniformSource uniforms) {
    BoundDispatch bound{program_.module, std::vector<BoundDispatch::Choice>(module_.resources.size()), {}};
    const BoundDispatch second{other_ != nullptr ? other_->module : nullptr};
    for (const model::Field& field :
         uniforms_for(dispatch_.set, bound, other_ != nullptr ? &second : nullptr, scope_)) {
      if (uniforms != UniformSource::gl_state || !select_unit(field)) bound.set.push_back(field);
    }
    for (const model::NamedBinding& binding : dispatch_.bind) {
      if (other_ != nullptr && !takes(module_, binding) && (feeds_next() || takes(*other_->module, binding))) continue;
      const std::size_t resource = data::resource_named(module_, binding.resource, scope_, binding.line);
      if (is_internal(module_.resources[resource])) {
        scope_.fail(binding.line, fmt::format("the {} takes no buffer; it comes from `varying` or the vertex shader",
                                              data::describe(module_.resources[resource])));
      }
      if (bound.choices[resource].buffer) {
        scope_.fail(binding.line,
                    fmt::format("the {} is bound twice; keep one", data::describe(module_.resources[resource])));
      }
      bound.choices[resource].buffer = buffer_named(script_, binding.buffer, scope_, binding.line);
      bound.choices[resource].part = binding.part;
    }
    for (std::size_t i = 0; i < bound.choices.size(); ++i) {
      BoundDispatch::Choice& choice = bound.choices[i];
      if (!choice.buffer && module_.resources[i].port) choice.buffer = for_port(module_.resources[i]);
      if (module_.resources[i].port) continue;
      if (!choice.buffer) choice = by_number(i);
      if (!choice.buffer) choice.buffer = by_own_name(module_.resources[i]);
    }
    for (std::size_t i = 0; i < bound.choices.size(); ++i) {
      for (std::size_t other = 0; other < bound.choices.size() && !bound.choices[i].buffer; ++other) {
        if (runtime::are_aliases(module_.resources[i], module_.resources[other]))
          bound.choices[i] = {
              .buffer = bound.choices[other].buffer, .is_alias = true, .part = bound.choices[other].part};
      }
      check(module_.resources[i], bound.choices[i].buffer);
    }
    return bound;
  }

 private:
  [[nodiscard]] bool feeds_next() const { return other_ != nullptr && module_.source.stage == shader::Stage::vertex; }
  [[nodiscard]] bool is_internal(const Resource& resource) const {
    return runtime::is_internal(resource, module_.source.stage, feeds_next());
  }

  /// An attribute and an output may have one name.
  [[nodiscard]] bool takes(const shader::Module& module, const model::NamedBinding& binding) const {
    const bool is_image =
        script_.buffers[buffer_named(script_, binding.buffer, scope_, binding.line)].image.has_value();
    return std::ranges::any_of(data::resources_named(module, binding.resource), [&](std::size_t i) {
      return !runtime::is_internal(module.resources[i], module.source.stage, true) &&
             runtime::is_image(module.resources[i]) == is_image;
    });
  }

  [[nodiscard]] std::optional<std::size_t> for_port(const Resource& port) const {
    if (is_internal(port)) return std::nullopt;
    const std::string& target = dispatch_.draw.target;
    if (!target.empty() && runtime::is_image(port))
      return port.port.value().location <= 0 ? std::optional(buffer_named(script_, target, scope_, dispatch_.line))
                                             : std::nullopt;
    const auto named = std::ranges::find(script_.buffers, port.name, &model::BufferSpec::name);
    if (named == script_.buffers.end() || (feeds_next() && named->image)) return std::nullopt;
    return named - script_.buffers.begin();
  }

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
    // An output that nothing asks for is dropped, and the corners of a rectangle have attributes of their own.
    if (resource.port && (resource.written || feeds_next() || is_internal(resource))) return;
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
  const Program* other_;
  const Scope& scope_;
};

}  // namespace

std::vector<BoundDispatch::Choice*> BoundDispatch::all_choices() {
  std::vector<Choice*> all = vertex.empty() ? std::vector<Choice*>{} : vertex.front().all_choices();
  for (Choice& choice : choices) all.push_back(&choice);
  return all;
}

Value::Table uniforms_for(const Value::Table& fields, const BoundDispatch& stage, const BoundDispatch* other,
                          const Scope& scope) {
  if (other == nullptr) return fields;
  const auto has = [&scope](const BoundDispatch& bound, const std::string& name) {
    const auto is_no_port = [&](std::size_t i) { return !bound.module->resources[i].port; };
    return data::Uniforms(bound.module, scope, false).knows(name) ||
           std::ranges::any_of(data::resources_named(*bound.module, name), is_no_port);
  };
  Value::Table own;
  std::ranges::copy_if(fields, std::back_inserter(own), [&](const model::Field& field) {
    return has(stage, field.name) ||
           (stage.module->source.stage == shader::Stage::fragment && !has(*other, field.name));
  });
  return own;
}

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

KernelSource with_constants(KernelSource source, const Value::Table& constants, const Scope& scope) {
  for (const auto& [name, given] : constants) {
    const Value value = scope.evaluate(given);
    if (data::is_composite(value))
      scope.fail(given.line, fmt::format("the constant `{}` needs a number, not {}", name, data::describe(value)));
    source.constants.emplace_back(name, data::spell(value));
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
    const auto program_of = [&](const KernelSource& source) -> Program& {
      Program& program = programs[&source];
      if (!program.module)
        program.module = glsl::compile(
            with_constants(with_parameters(source, scope, dispatch->line),
                           &source == dispatch->kernel.get() ? dispatch->constants : Value::Table{}, scope),
            target);
      return program;
    };
    Program* const vertex = dispatch->draw.vertex ? &program_of(*dispatch->draw.vertex) : nullptr;
    Program& program = program_of(*dispatch->kernel);
    bound.push_back(Binder(script, *dispatch, program, vertex, scope).bind(uniforms));
    if (vertex != nullptr)
      bound.back().vertex.push_back(Binder(script, *dispatch, *vertex, &program, scope).bind(uniforms));
  }
  return bound;
}

}  // namespace glparity::plan
