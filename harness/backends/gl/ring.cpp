#include "harness/backends/gl/ring.hpp"

#include <optional>
#include <vector>

#include "harness/base/errors.hpp"

namespace glparity::gl {
namespace {

class Ring final : public runtime::Stream {
 public:
  Ring(const std::shared_ptr<Context>& context, ProgramCache& programs, const runtime::StreamShape& shape)
      : context_(context),
        held_(*context),
        program_(programs.get({shape.launch().module})),
        groups_(shape.launch().groups),
        bytes_(static_cast<GLsizeiptr>(shape.bytes)),
        persistent_(context->has(context->es() ? "GL_EXT_buffer_storage" : "GL_ARB_buffer_storage")) {
    // A GPU writes to its own memory far faster than across the bus, which its copy engine then fills.
    if (context->hardware()) {
      glBindBuffer(GL_COPY_READ_BUFFER, on_device_.emplace(context, Object::Kind::buffer).name());
      glBufferData(GL_COPY_READ_BUFFER, bytes_, nullptr, GL_DYNAMIC_COPY);
    }
    for (std::size_t i = 0; i < shape.slots; ++i) allocate(slots_.emplace_back(Slot{{context, Object::Kind::buffer}}));
    context->check("allocating a ring of buffers");
  }

  ~Ring() override {
    const Current current(*context_, std::nothrow);
    if (!current) return;
    for (const Slot& slot : slots_) glDeleteSync(slot.fence);
  }

  void submit(std::size_t index, std::span<const std::byte> uniforms) override {
    const Current current(*context_);
    Slot& slot = slots_[index];
    glBindBuffer(GL_COPY_WRITE_BUFFER, slot.buffer.name());
    if (!persistent_ && slot.mapped != nullptr) glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    glUseProgram(program_->name());
    for (std::size_t i = 0; i < program_->slots().size(); ++i) {
      const Program::Slot& resource = program_->slots()[i];
      if (resource.uniforms) resource.uniforms->set(uniforms);
      if (!program_->module().resources[i].written) continue;
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, resource.unit.value(),
                       (on_device_ ? *on_device_ : slot.buffer).name());
    }
    glDispatchCompute(groups_[0], groups_[1], groups_[2]);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    if (on_device_) {
      glBindBuffer(GL_COPY_READ_BUFFER, on_device_->name());
      glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, bytes_);
    }
    glDeleteSync(slot.fence);
    slot.fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
  }

  std::span<const std::byte> wait(std::size_t index) override {
    const Current current(*context_);
    Slot& slot = slots_[index];
    constexpr GLuint64 second = 1'000'000'000;
    while (glClientWaitSync(slot.fence, 0, second) == GL_TIMEOUT_EXPIRED) context_->check("waiting for a kernel");
    if (!persistent_) {
      glBindBuffer(GL_COPY_WRITE_BUFFER, slot.buffer.name());
      slot.mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, bytes_, GL_MAP_READ_BIT);
    }
    context_->check("running a kernel");
    if (slot.mapped == nullptr) throw DriverError(context_->renderer() + " did not map a buffer");
    return {static_cast<const std::byte*>(slot.mapped), static_cast<std::size_t>(bytes_)};
  }

 private:
  struct Slot {
    Object buffer;
    const void* mapped = nullptr;
    GLsync fence = nullptr;
  };

  void allocate(Slot& slot) const {
    glBindBuffer(GL_COPY_WRITE_BUFFER, slot.buffer.name());
    if (!persistent_) return glBufferData(GL_COPY_WRITE_BUFFER, bytes_, nullptr, GL_STREAM_READ);
    constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    (context_->es() ? glBufferStorageEXT : glBufferStorage)(GL_COPY_WRITE_BUFFER, bytes_, nullptr,
                                                            access | GL_CLIENT_STORAGE_BIT);
    slot.mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, bytes_, access);
  }

  std::shared_ptr<Context> context_;
  /// Switching contexts costs more than a run, so this one stays current unless a later stream takes over.
  Current held_;
  std::shared_ptr<const Program> program_;
  std::array<std::uint32_t, 3> groups_;
  GLsizeiptr bytes_;
  bool persistent_;
  std::optional<Object> on_device_;
  std::vector<Slot> slots_;
};

}  // namespace

std::unique_ptr<runtime::Stream> open_ring(const std::shared_ptr<Context>& context, ProgramCache& programs,
                                           const runtime::StreamShape& shape) {
  return std::make_unique<Ring>(context, programs, shape);
}

}  // namespace glparity::gl
