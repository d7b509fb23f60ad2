#include "harness/plan/bare_script.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/data/resources.hpp"
#include "harness/data/uniforms.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/plan/corners.hpp"
#include "harness/plan/growth.hpp"
#include "harness/plan/shadertoy.hpp"
#include "harness/read/guesses.hpp"
#include "harness/read/toml/toml_writer.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using model::BufferSpec;
using model::Contents;
using model::Value;
using read::Draft;
using Source = Draft::Setting::Source;

namespace {

Value whole(std::uint64_t number) { return {numeric::Number::of(number)}; }

/// With numbers in place of the names of the draft's sizes.
Value value_of(const Draft::Setting& setting, const Draft& draft) {
  if (setting.source != Source::size) return setting.value;
  const data::Scope sizes("", draft.params(), {});
  const auto resolve = [&sizes](Value& value, const auto& self) -> void {
    value = sizes.evaluate(value);
    if (auto* const list = std::get_if<Value::List>(&value.data)) {
      for (Value& item : *list) self(item, self);
    } else if (auto* const table = std::get_if<Value::Table>(&value.data)) {
      for (model::Field& field : *table) self(field.value, self);
    }
  };
  Value value = setting.value;
  resolve(value, resolve);
  return value;
}

BufferSpec spec_of(const Draft::Buffer& buffer, const Draft& draft) {
  BufferSpec spec{.name = buffer.name};
  if (runtime::is_image(*buffer.resource)) {
    spec.image.emplace();
    if (buffer.is_filtered) {
      spec.image->format = shader::find_image_format("rgba16f");
      spec.image->sampler.filter = shader::SamplerState::Filter::linear;
    }
    std::ranges::transform(buffer.size, std::back_inserter(spec.image->size), whole);
  } else if (!buffer.size.empty()) {
    spec.count = whole(buffer.size.front());
  }
  Contents::Random random;
  if (buffer.most) random.max = Value{*buffer.most};
  if (buffer.seed) random.seed = whole(*buffer.seed);
  if (buffer.start == Draft::Buffer::Start::random) spec.contents.push_back({std::move(random)});
  if (buffer.start == Draft::Buffer::Start::zero) spec.contents.push_back({Contents::Fill{}});
  for (const Draft::Setting& setting : buffer.settings) {
    const Value value = value_of(setting, draft);
    Contents& contents = spec.contents.emplace_back(Contents{.form = Contents::Fill{value}, .member = setting.name});
    if (data::is_composite(value)) contents.form = Contents::Values{value};
  }
  return spec;
}

/// Lets `--set` fill a storage block or one of its members, such as the count before an array.
bool fill_storage(const model::Field& field, Draft& draft) {
  for (Draft::Buffer& buffer : draft.buffers) {
    const shader::Resource& resource = *buffer.resource;
    const bool is_whole = std::ranges::count(runtime::names_of(resource), field.name) != 0;
    if (!is_whole && std::ranges::count(resource.type.members, field.name, &shader::Member::name) == 0) continue;
    buffer.settings.push_back({is_whole ? "" : field.name, field.value});
    return true;
  }
  return false;
}

void guess_varyings(Draft& draft) {
  if (draft.module->source.stage != shader::Stage::fragment) return;
  for (const shader::Resource& input : draft.module->resources) {
    if (input.port && input.port->role == shader::Port::Role::varying && input.read)
      draft.varyings.push_back({input.name, guess_varying(input, draft.varyings.size()), Source::guess,
                                runtime::payload_type(input).element().name});
  }
}

/// `--set uv=...`, or as in a case file, `--set varying.uv=...`.
bool set_varying(const model::Field& field, Draft& draft) {
  const auto found = std::ranges::find_if(draft.varyings, [&](const Draft::Setting& input) {
    return field.name == input.name || field.name == "varying." + input.name;
  });
  if (found != draft.varyings.end()) *found = {found->name, field.value};
  return found != draft.varyings.end();
}

void note_buffers(const Draft& draft, model::MadeUp& made_up) {
  for (std::size_t memory = 0; memory < draft.buffers.size(); ++memory) {
    const Draft::Buffer& buffer = draft.buffers[memory];
    const bool is_random = buffer.start == Draft::Buffer::Start::random;
    if (runtime::is_image(*buffer.resource)) {
      made_up.sizes.push_back({.name = buffer.name, .memory = memory, .is_image = true});
      if (is_random && buffer.settings.empty()) made_up.values.push_back({buffer.name, memory});
      continue;
    }
    const std::vector<shader::Member>& members = buffer.resource->type.members;
    if (!buffer.size.empty()) made_up.sizes.push_back({members.back().name, memory});
    for (const shader::Member& member : members) {
      if (!is_random || buffer.sets(member.name, Source::user)) continue;
      const std::uint64_t size = member.type.is_unsized() ? runtime::max_memory_bytes : member.type.size;
      made_up.values.push_back({member.name, memory, member.offset, size});
    }
  }
}

void note_guesses(const Draft& draft, const data::Scope& scope, model::Plan& plan) {
  const auto list = [&](const Draft::Setting& setting) {
    constexpr std::size_t longest = 60;
    const std::string text = toml::spell_value(value_of(setting, draft));
    plan.made_up.guesses.push_back(
        fmt::format("{} = {}", setting.name, text.size() > longest ? "a " + setting.type : text));
  };
  const data::Uniforms uniforms(draft.module, scope, false);
  const std::vector<runtime::Binding>& bindings = std::get<runtime::Launch>(plan.job.steps.front()).bindings;
  for (const Draft::Setting& setting : draft.uniforms) {
    if (setting.source == Source::user) continue;
    list(setting);
    const auto [resource, view] = uniforms.locate(setting.name);
    plan.made_up.values.push_back({setting.name, bindings[resource].memory.value(), view.offset, view.type.size});
  }
  for (const Draft::Setting& setting : draft.varyings) {
    if (setting.source == Source::user) continue;
    const std::size_t input = data::resource_named(*draft.module, setting.name, scope, 0);
    plan.made_up.values.push_back({setting.name, bindings[input].memory.value()});
  }
  for (const Draft::Buffer& buffer : draft.buffers) {
    for (const Draft::Setting& setting : buffer.settings) {
      if (setting.source != Source::user) list(setting);
    }
  }
}

}  // namespace

Draft draft_of(const model::BareKernel& bare, std::uint64_t invocations, const data::Scope& scope,
               const shader::Target& target) {
  std::shared_ptr<const shader::Module> module = glsl::compile(*bare.dispatch.kernel, target);
  Value::Table constants;
  Value::Table others;
  std::ranges::partition_copy(
      bare.dispatch.set, std::back_inserter(constants), std::back_inserter(others), [&](const model::Field& field) {
        return std::ranges::any_of(module->constants,
                                   [&](const shader::Constant& constant) { return constant.has_key(field.name); });
      });
  if (!constants.empty()) module = glsl::compile(with_constants(*bare.dispatch.kernel, constants, scope), target);
  Draft draft(std::move(module), invocations, bare.size);
  draft.constants = std::move(constants);
  data::Uniforms uniforms(draft.module, scope, false);
  if (draft.module->source.is_shadertoy) set_shadertoy_uniforms({.module = draft.module}, uniforms);
  guess_varyings(draft);
  for (const model::Field& field : others) {
    if (!uniforms.knows(field.name) && (set_varying(field, draft) || fill_storage(field, draft))) continue;
    uniforms.set(field.name, field.value);
    draft.uniforms.push_back({field.name, field.value});
  }
  if (bare.guesses) read::add_guesses(draft, uniforms);
  return draft;
}

model::Script with_draft(model::Script script, const Draft& draft) {
  auto& dispatch = std::get<model::Dispatch>(script.steps.front());
  const bool is_fragment = draft.module->source.stage == shader::Stage::fragment;
  if (dispatch.groups.empty())
    std::ranges::transform(draft.extent, std::back_inserter(is_fragment ? dispatch.draw.size : dispatch.invocations),
                           whole);
  for (const Draft::Setting& setting : draft.varyings) dispatch.draw.varyings.push_back({setting.name, setting.value});
  if (draft.module->variable_local_size) dispatch.local_size = {whole(1)};
  dispatch.set.clear();
  dispatch.constants = draft.constants;
  for (const Draft::Setting& setting : draft.uniforms) dispatch.set.push_back({setting.name, value_of(setting, draft)});
  for (const Draft::Buffer& buffer : draft.buffers) script.buffers.push_back(spec_of(buffer, draft));
  return script;
}

model::Plan plan_bare_kernel(const model::BareKernel& bare, const data::Scope& scope, const shader::Target& target,
                             const ScriptPlanner& plan_script) {
  const std::uint64_t invocations =
      scope.natural({std::string("invocations")}, "--invocations", runtime::max_memory_bytes);
  Draft draft = draft_of(bare, invocations, scope, target);
  model::Plan plan =
      grow_to_fit(draft, target.limits, [&] { return plan_script(with_draft({.steps = {bare.dispatch}}, draft)); });
  note_buffers(draft, plan.made_up);
  note_guesses(draft, scope, plan);
  return plan;
}

}  // namespace glparity::plan
