#include "harness/api/pipeline_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "harness/api/fit.hpp"
#include "harness/api/state.hpp"
#include "harness/base/errors.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"
#include "harness/data/uniforms.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/draws.hpp"
#include "harness/plan/rectangles.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::api {

using data::Uniforms;
using model::Plan;
using model::View;
using numeric::Number;
using runtime::Memory;
using shader::Module;
using shader::SamplerState;

namespace {

bool is_all_unwritten(std::span<const std::byte> bytes) {
  for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
    if (Number::load(numeric::Scalar::u32, &bytes[at]).bits != Memory::unwritten_word) return false;
  }
  return true;
}

/// A device would round or cut what a channel cannot hold, and then seem to differ from `cpu`.
void fit_channels(Memory& memory, const shader::ImageFormat& format) {
  if (format.bits[0] == 32 || !memory.device_is_stale()) return;
  const std::span<std::byte> bytes = memory.write();
  for (std::size_t i = 0; i < bytes.size() / 4; ++i) {
    const Number value = Number::load(format.host_scalar(), &bytes[4 * i]);
    const auto channel = static_cast<std::uint32_t>(i % format.channels);
    if (numeric::is_float(value.type)) {
      data::nearest_in_channel(format, channel, value).store(&bytes[4 * i]);
    } else if (const auto [low, high] = data::code_range(format, channel);
               value.to_double() < static_cast<double>(low) || value.to_double() > static_cast<double>(high)) {
      throw InputError(fmt::format("a channel of {} holds {} to {}, but element {} of the image is {}", format.name,
                                   low, high, i, value.decimal()));
    }
  }
}

SamplerState state_of(const Sampler& sampler) {
  SamplerState state{static_cast<SamplerState::Filter>(sampler.filter),
                     static_cast<SamplerState::Filter>(sampler.level_filter),
                     {},
                     sampler.border,
                     static_cast<SamplerState::Compare>(sampler.compare)};
  std::ranges::transform(sampler.wrap, state.wrap.begin(),
                         [](auto wrap) { return static_cast<SamplerState::Wrap>(wrap); });
  return state;
}

model::Value value_of(const Data& data) {
  model::Value::List scalars;
  for (const Number scalar : scalars_of(data)) scalars.push_back({scalar});
  return {std::move(scalars)};
}

/// The draw as a case file would give it.
model::Dispatch draw_of(const Pipeline::Stage& stage) {
  model::Dispatch dispatch;
  if (const auto [width, height, depth] = std::get<Invocations>(stage.size).axes; width != 0)
    dispatch.draw.size = {{Number::of(width)}, {Number::of(height)}};
  for (const auto& [name, given] : stage.kernel.state()->varyings) {
    model::Value::List values(given.size());
    std::ranges::transform(given, values.begin(), value_of);
    model::Value value = values.front();
    if (values.size() == 2) value.data = model::Value::Table{{"from", values[0]}, {"to", values[1]}};
    if (values.size() == 4) value.data = model::Value::Table{{"corners", {values}}};
    dispatch.draw.varyings.push_back({name, std::move(value)});
  }
  return dispatch;
}

/// Makes the launch of one shader of a stage.
class StagePlanner {
 public:
  StagePlanner(const Pipeline::Stage& stage, const Kernel& kernel, std::shared_ptr<const Module> module,
               const PipelineBuffers& buffers, Plan& plan)
      : stage_(stage),
        kernel_(*kernel.state()),
        buffers_(buffers),
        plan_(plan),
        scope_(kernel_.source->units.front().path, {}, {}),
        launch_{.module = std::move(module), .twin = kernel_.twin, .on_cpu = stage.on_cpu} {}

  runtime::Launch launch() && {
    launch_.bindings.resize(launch_.module->resources.size());
    for (const Kernel::State::Bound& bound : kernel_.bindings) bind(bound);
    Uniforms uniforms(launch_.module, scope_, false);
    for (const auto& [name, value] : kernel_.values) set(uniforms, name, value);
    for (std::size_t i = 0; i < launch_.bindings.size(); ++i) complete(uniforms, i);
    if (launch_.module->variable_local_size != kernel_.local_size.has_value()) {
      scope_.fail(0, kernel_.local_size ? "the kernel fixes its own local size; do not call `local_size`"
                                        : "the kernel's local size is variable; call `local_size`");
    }
    launch_.local_size = kernel_.local_size;
    std::visit([this](const auto& size) { set_size(size); }, stage_.size);
    return std::move(launch_);
  }

 private:
  [[nodiscard]] bool feeds_next() const { return stage_.vertex && kernel_.source->stage == shader::Stage::vertex; }

  [[nodiscard]] bool is_internal(const shader::Resource& resource) const {
    return runtime::is_internal(resource, kernel_.source->stage, feeds_next());
  }

  void bind(const Kernel::State::Bound& bound) {
    const std::size_t index = data::resource_named(*launch_.module, bound.name, scope_, 0);
    const shader::Resource& resource = launch_.module->resources[index];
    const AnyBuffer::State& buffer = *bound.buffer.state();
    if (const std::optional<std::string> misfit = find_misfit(buffer, resource)) {
      scope_.fail(0, fmt::format("cannot bind `{}`: {}", bound.name, *misfit));
    }
    const std::size_t memory = buffers_.index_of(bound.buffer);
    if (is_internal(resource))
      scope_.fail(0, fmt::format("cannot bind `{}`: it passes between the stages of a draw", bound.name));
    if (bound.range &&
        bound.range->size < resource.type.members.back().offset + data::bytes_for(resource.type.members.back().type, 0))
      scope_.fail(0, fmt::format("cannot bind `{}`: its block is larger than {} bytes", bound.name, bound.range->size));
    launch_.bindings[index] = {
        memory, {buffer.image.value_or(shader::ImageShape{}), state_of(bound.sampler), bound.level}, bound.range};
    if (!plan_.buffers[memory].name.empty()) return;

    View view =
        buffer.image ? View{.type = buffer.image->host_type(), .image = buffer.image} : data::payload_of(resource);
    view.type = data::with_length(view.type, shader::unsized_length(view.type, buffer.memory->size() - view.offset));
    view.memory = memory;
    const bool is_taken = std::ranges::count(plan_.buffers, bound.name, &View::name) > 0;
    view.name = is_taken ? fmt::format("{}_of_stage_{}", bound.name, plan_.job.steps.size() + 1) : bound.name;
    plan_.buffers[memory] = std::move(view);
    if (buffer.image) fit_channels(*plan_.job.memories[memory], *buffer.image->format);
  }

  void set(Uniforms& uniforms, const std::string& name, const Data& value) const {
    const shader::Type wanted = uniforms.type_of(name);
    const shader::Type& given = type_of(value.type);
    require_described(given, fmt::format("the uniform `{}`", name));
    if (!is_same_shape(given, wanted)) {
      scope_.fail(0, fmt::format("the uniform `{}` is {}, but was set to {}; give it a value of the same type", name,
                                 wanted.name, given.name));
    }
    uniforms.set(name, value_of(value));
  }

  /// Gives uniforms their memory, and refuses what the kernel uses but was not given.
  void complete(const Uniforms& uniforms, std::size_t index) {
    const shader::Resource& resource = launch_.module->resources[index];
    std::optional<std::size_t>& memory = launch_.bindings[index].memory;
    if (memory && uniforms.has_values(index)) {
      scope_.fail(0, fmt::format("the {} is both bound and set; keep one", data::describe(resource)));
    }
    if (memory || (resource.port && (resource.written || feeds_next() || is_internal(resource)))) return;
    if (runtime::holds_uniforms(resource)) {
      for (const shader::Member* const member : uniforms.missing(index)) {
        scope_.fail(0, fmt::format("the kernel uses the uniform `{0} {1}`, which nothing sets; call set(\"{1}\", ...)",
                                   member->type.name, uniforms.name_of(index, *member)));
      }
      memory = plan_.job.memories.size();
      plan_.job.memories.push_back(std::make_shared<Memory>(uniforms.bytes(index)));
    } else if (resource.read || resource.written) {
      scope_.fail(0, fmt::format("the kernel uses the {}, but nothing is bound to it; call bind(\"{}\", ...)",
                                 data::describe(resource), runtime::names_of(resource).front()));
    }
  }

  template <class Unit>
  void set_size(const LaunchSize<Unit>& size) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::uint64_t count = size.axes[axis];
      if (count > std::numeric_limits<std::uint32_t>::max()) {
        scope_.fail(0, fmt::format("{} is no size for a dispatch", static_cast<std::int64_t>(count)));
      }
      const std::uint64_t unit =
          std::is_same_v<Unit, InGroups> ? 1 : launch_.local_size.value_or(launch_.module->local_size)[axis];
      launch_.groups[axis] = static_cast<std::uint32_t>((count + unit - 1) / unit);
    }
  }

  void set_size(const Indirect& indirect) {
    if (indirect.counts.size() < 3 || indirect.first > indirect.counts.size() - 3) {
      scope_.fail(
          0, fmt::format("the buffer of an indirect dispatch has no three counts from element {}", indirect.first));
    }
    launch_.indirect = {buffers_.index_of(indirect.counts), 4 * indirect.first};
  }

  const Pipeline::Stage& stage_;
  const Kernel::State& kernel_;
  const PipelineBuffers& buffers_;
  Plan& plan_;
  data::Scope scope_;
  runtime::Launch launch_;
};

}  // namespace

PipelineBuffers::PipelineBuffers(const Pipeline& pipeline) {
  for (const Pipeline::Stage& stage : pipeline.stages()) {
    for (const Kernel::State::Bound& bound : stage.kernel.state()->bindings) add(bound.buffer);
    if (stage.vertex) {
      for (const Kernel::State::Bound& bound : stage.vertex->state()->bindings) add(bound.buffer);
    }
    if (const auto* const indirect = std::get_if<Indirect>(&stage.size)) add(indirect->counts);
  }
}

void PipelineBuffers::add(const AnyBuffer& buffer) {
  if (std::ranges::count(buffers_, buffer.state()) == 0) buffers_.push_back(buffer.state());
}

std::size_t PipelineBuffers::index_of(const AnyBuffer& buffer) const {
  const auto found = std::ranges::find(buffers_, buffer.state());
  if (found == buffers_.end()) throw InputError("no stage of the pipeline binds this buffer");
  return found - buffers_.begin();
}

std::vector<std::shared_ptr<Memory>> PipelineBuffers::memories() const {
  std::vector<std::shared_ptr<Memory>> memories(buffers_.size());
  std::ranges::transform(buffers_, memories.begin(), &AnyBuffer::State::memory);
  return memories;
}

std::vector<std::shared_ptr<Memory>> PipelineBuffers::snapshot() const {
  std::vector<std::shared_ptr<Memory>> copies = memories();
  for (std::shared_ptr<Memory>& memory : copies) {
    const std::span<const std::byte> bytes = memory->read();
    const bool is_output = !memory->has_contents() && is_all_unwritten(bytes);
    memory = std::make_shared<Memory>(is_output ? memory->clone() : Memory({bytes.begin(), bytes.end()}));
  }
  return copies;
}

Plan plan_pipeline(const Pipeline& pipeline, const PipelineBuffers& buffers,
                   std::vector<std::shared_ptr<Memory>> memories, const shader::Target& target) {
  Plan plan{.job = {.memories = std::move(memories)}};
  plan.buffers.resize(plan.job.memories.size());
  std::map<std::pair<const glsl::KernelSource*, bool>, std::shared_ptr<const Module>> modules;
  for (const Pipeline::Stage& stage : pipeline.stages()) {
    const auto launch_of = [&](const Kernel& kernel) {
      const glsl::KernelSource& source = *kernel.state()->source;
      std::shared_ptr<const Module>& module = modules[{&source, stage.on_cpu}];
      if (!module) module = glsl::compile(source, stage.on_cpu ? shader::Target{} : target);
      return StagePlanner(stage, kernel, module, buffers, plan).launch();
    };
    std::optional<runtime::Launch> vertex;
    if (stage.vertex) vertex = launch_of(*stage.vertex);
    runtime::Launch launch = launch_of(stage.kernel);
    if (launch.module->source.stage == shader::Stage::fragment) {
      const data::Scope scope(stage.kernel.state()->source->units.front().path, {}, {});
      const model::Dispatch dispatch = draw_of(stage);
      launch.drawing = plan::drawing_of(dispatch, launch, scope);
      plan::connect_stages(dispatch, vertex ? &*vertex : nullptr, launch, scope, plan.job);
    }
    if (vertex) plan.job.steps.emplace_back(*std::move(vertex));
    plan.job.steps.emplace_back(std::move(launch));
  }
  plan::place_rectangles(plan.job);
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    if (!plan.buffers[i].name.empty()) continue;
    const std::size_t words = plan.job.memories[i]->size() / 4;
    plan.buffers[i] = {"group_counts", i, 0,
                       shader::array_type(shader::scalar_type(numeric::Scalar::u32), words, shader::Layout::std430)};
  }
  return plan;
}

}  // namespace glparity::api
