#include "harness/backends/gl/buffer.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "harness/base/errors.hpp"

namespace glparity::gl {
namespace {

void read_mapped(Context& context, GLenum target, std::int64_t offset, std::span<std::byte> bytes) {
  const void* const mapped = glMapBufferRange(target, offset, std::ssize(bytes), GL_MAP_READ_BIT);
  if (mapped != nullptr) std::memcpy(bytes.data(), mapped, bytes.size());
  const bool intact = mapped != nullptr && glUnmapBuffer(target) == GL_TRUE;
  context.check("reading a buffer");
  if (!intact) throw DriverError(context.renderer() + " lost the contents of a buffer");
}

}  // namespace

GuardedBuffer::GuardedBuffer(std::shared_ptr<Context> context, std::size_t size)
    : Guarded(size), object_(std::move(context), Object::Kind::buffer) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferData(GL_COPY_WRITE_BUFFER, this->size() + (2 * guard_bytes), nullptr, GL_DYNAMIC_COPY);
  object_.context()->check("allocating a buffer");
  write_guards();
}

GuardedBuffer& GuardedBuffer::of(runtime::Memory& memory, const std::shared_ptr<Context>& context) {
  return copy_of<GuardedBuffer>(memory, context,
                                [&](const GuardedBuffer& copy) { return copy.object_.context() == context; });
}

GuardedBuffer* GuardedBuffer::resident(const runtime::Memory& memory, const Context& context) {
  auto* const copy = dynamic_cast<GuardedBuffer*>(memory.device_copy());
  return copy != nullptr && copy->object_.context().get() == &context && !memory.device_is_stale() ? copy : nullptr;
}

void GuardedBuffer::bind(GLenum target, GLuint unit, bool with_guard) const {
  // GL refuses an empty range. One byte of the guard holds no element either, so `length()` is still 0.
  glBindBufferRange(target, unit, name(), guard_bytes,
                    with_guard ? size() + guard_bytes : std::max<std::int64_t>(size(), 1));
}

void GuardedBuffer::bind(GLenum target, GLuint unit, const shader::ByteRange& range) const {
  GLint alignment = 4;
  if (target == GL_SHADER_STORAGE_BUFFER) glGetIntegerv(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, &alignment);
  if (target == GL_UNIFORM_BUFFER) glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
  if (range.offset % alignment != 0)
    throw Unsupported("the driver binds such buffers only at multiples of " + std::to_string(alignment) + " bytes");
  glBindBufferRange(target, unit, name(), guard_bytes + static_cast<GLintptr>(range.offset),
                    static_cast<GLsizeiptr>(std::max<std::uint64_t>(range.size, 1)));
}

void GuardedBuffer::write(std::int64_t offset, std::span<const std::byte> bytes) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferSubData(GL_COPY_WRITE_BUFFER, guard_bytes + offset, std::ssize(bytes), bytes.data());
}

void GuardedBuffer::read(std::int64_t offset, std::span<std::byte> bytes) const {
  if (bytes.empty()) return;
  Context& context = *object_.context();
  glBindBuffer(GL_COPY_READ_BUFFER, name());
  if (!context.hardware()) return read_mapped(context, GL_COPY_READ_BUFFER, guard_bytes + offset, bytes);
  // Mapping the buffer itself invites the driver to move it to host memory, where later dispatches would be slow.
  const Object staging(object_.context(), Object::Kind::buffer);
  glBindBuffer(GL_COPY_WRITE_BUFFER, staging.name());
  glBufferData(GL_COPY_WRITE_BUFFER, std::ssize(bytes), nullptr, GL_STREAM_READ);
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, guard_bytes + offset, 0, std::ssize(bytes));
  read_mapped(context, GL_COPY_WRITE_BUFFER, 0, bytes);
}

void GuardedBuffer::copy_from(const GuardedBuffer& source, std::int64_t source_offset, std::int64_t offset,
                              std::int64_t size) {
  glBindBuffer(GL_COPY_READ_BUFFER, source.name());
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, guard_bytes + source_offset, guard_bytes + offset,
                      size);
}

void GuardedBuffer::download(std::span<std::byte> host) {
  const Current current(*object_.context());
  read(0, host);
}

}  // namespace glparity::gl
