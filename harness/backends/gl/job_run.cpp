#include "harness/backends/gl/job_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/backends/gl/buffer.hpp"
#include "harness/backends/gl/draw.hpp"
#include "harness/backends/gl/limits.hpp"
#include "harness/backends/gl/texture.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::gl {

using runtime::Job;
using runtime::Launch;
using runtime::Memory;
using shader::Limits;
using shader::Resource;

namespace {

using Kind = Resource::Kind;

bool is_texture(const Resource& resource) { return resource.kind == Kind::image || resource.kind == Kind::sampler; }

GLenum buffer_target(const Resource& resource) {
  if (resource.kind == Kind::storage_block) return GL_SHADER_STORAGE_BUFFER;
  return resource.kind == Kind::uniform_block ? GL_UNIFORM_BUFFER : GL_ATOMIC_COUNTER_BUFFER;
}

/// A resource that a launch uses and the driver kept.
struct Use {
  const Resource& resource;
  const Program::Slot& slot;
  std::size_t memory;
  const shader::ImageView& image;
  const shader::Module& module;
  std::optional<shader::ByteRange> range;
};

void add_uses(const Launch& launch, const Program& program, std::vector<Use>& uses) {
  for (std::size_t i = 0; i < launch.module->resources.size(); ++i) {
    const Resource& resource = launch.module->resources[i];
    const Program::Slot& slot = program.slots(launch.module->source.stage)[i];
    if (!(resource.read || resource.written) || !(slot.unit || slot.uniforms)) continue;
    uses.push_back({resource, slot, launch.bindings.at(i).memory.value(), launch.bindings[i].image, *launch.module,
                    launch.bindings[i].range});
  }
}

/// Throws Unsupported where GL would let one of two resources silently take the place of the other.
void require_compatible(const Use& a, const Use& b) {
  if (!a.slot.unit || !b.slot.unit) return;
  const bool same_unit = a.resource.kind == b.resource.kind && a.slot.unit == b.slot.unit;
  if (same_unit && (a.memory != b.memory || a.range != b.range || a.image.level != b.image.level || a.slot.layout ||
                    b.slot.layout)) {
    throw Unsupported(fmt::format("`{}` and `{}` share binding {}, which OpenGL ES cannot change; give each its own",
                                  a.resource.name, b.resource.name, *a.slot.unit));
  }
  const bool same_form =
      is_texture(a.resource) == is_texture(b.resource) && (!is_texture(a.resource) || a.image.shape == b.image.shape);
  if (a.memory == b.memory && !same_form) {
    throw Unsupported(fmt::format("GL cannot give one dispatch the same memory in two forms, as `{}` and as `{}`",
                                  a.resource.name, b.resource.name));
  }
}

class TimerQuery {
 public:
  explicit TimerQuery(const std::shared_ptr<Context>& context) : query_(context, Object::Kind::query) {
    static_cast<void>(was_disturbed());  // asking clears the flag
    glBeginQuery(GL_TIME_ELAPSED, query_.name());
  }
  TimerQuery(const TimerQuery&) = delete;
  TimerQuery& operator=(const TimerQuery&) = delete;
  /// Deleting a query does not end it, and the next one could not begin.
  ~TimerQuery() {
    if (running_) glEndQuery(GL_TIME_ELAPSED);
  }

  /// Waits for the device, and gives its seconds since this was made; nothing if its timer has no bits, or was
  /// disturbed.
  std::optional<double> stop() {
    running_ = false;
    glEndQuery(GL_TIME_ELAPSED);
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query_.name(), GL_QUERY_RESULT, &nanoseconds);
    GLint bits = 0;
    glGetQueryiv(GL_TIME_ELAPSED, GL_QUERY_COUNTER_BITS, &bits);
    if (bits == 0 || was_disturbed()) return std::nullopt;
    return static_cast<double>(nanoseconds) * 1e-9;
  }

 private:
  /// EXT_disjoint_timer_query: by a change of clock, for one.
  [[nodiscard]] bool was_disturbed() const {
    GLint flag = GL_FALSE;
    if (query_.context()->es()) glGetIntegerv(GL_GPU_DISJOINT_EXT, &flag);
    return flag != GL_FALSE;
  }

  Object query_;
  bool running_ = true;
};

class JobRun {
 public:
  JobRun(const Job& job, const std::shared_ptr<Context>& context, const Limits& limits, ProgramCache& programs)
      : job_(job), context_(context), limits_(limits), programs_(programs) {}

  double run(bool device_timer) {
    std::optional<TimerQuery> timer;
    if (device_timer) timer.emplace(context_);
    const base::Stopwatch watch;
    for (const runtime::Step& step : job_.steps) std::visit([this](const auto& which) { perform(which); }, step);
    const std::optional<double> on_device = timer ? timer->stop() : std::nullopt;
    glFinish();
    const double seconds = on_device.value_or(watch.seconds());
    context_->check("running a kernel");
    for (const auto& [memory, name] : written_) check_guards(memory);
    if (stray_) throw runtime::StrayStore(*stray_);
    return seconds;
  }

 private:
  /// A block in the driver's own layout, for the length of one dispatch.
  struct Repacked {
    const Use& use;
    std::vector<std::byte> before;
    std::unique_ptr<GuardedBuffer> buffer;
  };

  Memory& memory(std::size_t index) const { return *job_.memories.at(index); }

  void perform(const runtime::Transfer& transfer) {
    Memory& from = memory(transfer.from);
    Memory& to = memory(transfer.to);
    const bool on_device =
        GuardedBuffer::resident(from, *context_) != nullptr || GuardedBuffer::resident(to, *context_) != nullptr;
    if (!on_device || &from == &to) return runtime::run_transfer(job_, transfer);
    const GuardedBuffer& source = GuardedBuffer::of(from, context_);
    GuardedBuffer::of(to, context_)
        .copy_from(source, static_cast<std::int64_t>(transfer.from_offset),
                   static_cast<std::int64_t>(transfer.to_offset), static_cast<std::int64_t>(transfer.size));
    to.mark_device_written();
  }

  void perform(const Launch& launch) {
    const Launch* const vertex = std::exchange(feeding_, launch.feeds_next ? &launch : nullptr);
    if (launch.feeds_next) return;
    const bool is_compute = launch.module->source.stage == shader::Stage::compute;
    const std::shared_ptr<const Program> program = programs_.get(stages_of(launch, vertex));
    std::vector<Use> uses;
    if (vertex != nullptr) add_uses(*vertex, *program, uses);
    add_uses(launch, *program, uses);
    for (std::size_t i = 0; i < uses.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) require_compatible(uses[j], uses[i]);
    }
    const std::array<std::uint32_t, 3> groups = launch.indirect ? indirect_groups(*launch.indirect) : launch.groups;
    if (is_compute) require_group_count(groups, limits_);
    if (launch.module->variable_local_size) require_variable_local_size(launch.local_size.value());

    glUseProgram(program->name());
    for (const Use& use : uses) bind(use);
    context_->check("binding the resources of a kernel");
    if (is_compute) {
      dispatch(launch, groups);
    } else {
      draw(job_, launch, vertex, *program, context_);
    }
    // What was written may next be a buffer, an image, a command or a download: the job does not say.
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    context_->check("dispatching a kernel");
    collect(uses);
  }

  /// Counts beyond the limits are undefined behaviour in an indirect dispatch, so they are looked at first.
  std::array<std::uint32_t, 3> indirect_groups(const runtime::IndirectGroups& indirect) {
    std::array<std::uint32_t, 3> groups{};
    if (indirect.offset + sizeof groups > memory(indirect.memory).size()) {
      throw InputError("the three group counts of an indirect dispatch lie outside their buffer");
    }
    GuardedBuffer::of(memory(indirect.memory), context_)
        .read(static_cast<std::int64_t>(indirect.offset), std::as_writable_bytes(std::span(groups)));
    return groups;
  }

  void dispatch(const Launch& launch, const std::array<std::uint32_t, 3>& groups) {
    const auto [x, y, z] = groups;
    const GuardedBuffer* const counts =
        launch.indirect ? GuardedBuffer::resident(memory(launch.indirect->memory), *context_) : nullptr;
    if (launch.module->variable_local_size) {
      const std::array<std::uint32_t, 3>& size = launch.local_size.value();
      glDispatchComputeGroupSizeARB(x, y, z, size[0], size[1], size[2]);
    } else if (counts != nullptr) {
      glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counts->name());
      glDispatchComputeIndirect(GuardedBuffer::guard_bytes + static_cast<GLintptr>(launch.indirect->offset));
    } else {
      glDispatchCompute(x, y, z);
    }
  }

  void bind(const Use& use) {
    Memory& bound = memory(use.memory);
    if (use.slot.uniforms) return use.slot.uniforms->set(bound.read());
    if (!is_texture(use.resource)) return bind_buffer(use);
    check_guards(use.memory);  // the texture is about to replace the buffer
    const Texture& texture = Texture::of(bound, use.image.shape, context_);
    if (use.resource.kind == Kind::image)
      return texture.bind_image(*use.slot.unit, use.resource.format, use.image.level.value_or(0), use.resource.written);
    // A base level would also hide the other levels from the images of the same launch.
    const Texture& sampled = use.image.level ? *levels_.emplace_back(texture.copy_of_level(*use.image.level)) : texture;
    samplers_.push_back(sampled.bind_sampler(*use.slot.unit, use.image.sampler, use.resource.is_shadow));
  }

  void bind_buffer(const Use& use) {
    Memory& bound = memory(use.memory);
    if (use.range && use.slot.layout) throw Unsupported("glparity binds no range to a `shared` or `packed` block");
    if (use.range)
      return GuardedBuffer::of(bound, context_).bind(buffer_target(use.resource), *use.slot.unit, *use.range);
    if (use.resource.kind == Kind::storage_block && bound.size() > limits_.storage_block_bytes) {
      require_within(bound.size(), fmt::format("bytes for `{}`", use.resource.name), limits_.storage_block_bytes,
                     "GL_MAX_SHADER_STORAGE_BLOCK_SIZE");
    }
    const bool with_guard = driver::is_bound_with_guard(use.module, use.resource, bound.size(), limits_);
    if (!use.slot.layout)
      return GuardedBuffer::of(bound, context_).bind(buffer_target(use.resource), *use.slot.unit, with_guard);
    std::vector<std::byte> bytes = use.slot.layout->to_device(bound.read());
    auto buffer = std::make_unique<GuardedBuffer>(context_, bytes.size());
    buffer->write(0, bytes);
    buffer->bind(buffer_target(use.resource), *use.slot.unit, with_guard);
    repacked_.push_back({use, std::move(bytes), std::move(buffer)});
  }

  void collect(const std::vector<Use>& uses) {
    for (const Use& use : uses) {
      if (!use.resource.written || use.slot.layout) continue;
      memory(use.memory).mark_device_written();
      written_.emplace(use.memory, use.resource.name);
    }
    for (const auto& [use, before, buffer] : repacked_) {
      if (!use.resource.written) continue;
      std::vector<std::byte> after(before.size());
      buffer->read(0, after);
      use.slot.layout->to_host(before, after, memory(use.memory).write());
      note_stray_store(*buffer, use.memory, use.resource.name);
    }
    repacked_.clear();
    samplers_.clear();
    levels_.clear();
  }

  void check_guards(std::size_t index) {
    auto* const buffer = dynamic_cast<GuardedBuffer*>(memory(index).device_copy());
    const auto written = written_.find(index);
    if (buffer == nullptr || written == written_.end()) return;
    note_stray_store(*buffer, index, written->second);
  }

  void note_stray_store(GuardedBuffer& buffer, std::size_t index, std::string_view name) {
    std::optional<runtime::StrayStore> stray = buffer.take_stray_store(name, index);
    if (!stray_) stray_ = std::move(stray);
  }

  const Job& job_;
  const std::shared_ptr<Context>& context_;
  const Limits& limits_;
  ProgramCache& programs_;
  std::vector<Repacked> repacked_;
  std::vector<Object> samplers_;
  std::vector<std::unique_ptr<Texture>> levels_;  ///< for samplers that see only one
  const Launch* feeding_ = nullptr;               ///< the vertex shader of the next launch
  std::map<std::size_t, std::string> written_;    ///< by memory, the resource that first wrote it
  std::optional<runtime::StrayStore> stray_;
};

}  // namespace

double run_job(const Job& job, const std::shared_ptr<Context>& context, const Limits& limits, ProgramCache& programs,
               bool device_timer) {
  return JobRun(job, context, limits, programs).run(device_timer);
}

}  // namespace glparity::gl
