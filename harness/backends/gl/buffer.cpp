#include "harness/backends/gl/buffer.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "harness/base/errors.hpp"

namespace glparity::gl {
namespace {

/// Not Memory::unwritten_word, so that a stray copy of an unwritten element shows too. As a float it is a NaN.
constexpr std::uint32_t guard_word = 0x7ffbadd5;
using Guard = std::array<std::uint32_t, GuardedBuffer::guard_bytes / 4>;

void read_mapped(Context& context, GLenum target, std::int64_t offset, std::span<std::byte> bytes) {
  const void* const mapped = glMapBufferRange(target, offset, std::ssize(bytes), GL_MAP_READ_BIT);
  if (mapped != nullptr) std::memcpy(bytes.data(), mapped, bytes.size());
  const bool intact = mapped != nullptr && glUnmapBuffer(target) == GL_TRUE;
  context.check("reading a buffer");
  if (!intact) throw DriverError(context.renderer() + " lost the contents of a buffer");
}

}  // namespace

GuardedBuffer::GuardedBuffer(std::shared_ptr<Context> context, std::size_t size)
    : object_(std::move(context), Object::Kind::buffer), size_(static_cast<std::int64_t>(size)) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferData(GL_COPY_WRITE_BUFFER, size_ + (2 * guard_bytes), nullptr, GL_DYNAMIC_COPY);
  object_.context()->check("allocating a buffer");
  write_guards();
}

GuardedBuffer& GuardedBuffer::of(runtime::Memory& memory, const std::shared_ptr<Context>& context) {
  auto* copy = dynamic_cast<GuardedBuffer*>(memory.device_copy());
  if (copy == nullptr || copy->object_.context() != context) {
    auto made = std::make_unique<GuardedBuffer>(context, memory.size());
    copy = made.get();
    memory.attach(std::move(made));
  }
  if (memory.device_is_stale()) {
    copy->write(0, memory.read());
    memory.mark_uploaded();
  }
  return *copy;
}

GuardedBuffer* GuardedBuffer::resident(const runtime::Memory& memory, const Context& context) {
  auto* const copy = dynamic_cast<GuardedBuffer*>(memory.device_copy());
  return copy != nullptr && copy->object_.context().get() == &context && !memory.device_is_stale() ? copy : nullptr;
}

void GuardedBuffer::bind(GLenum target, GLuint unit, bool with_guard) const {
  // GL refuses an empty range. One byte of the guard holds no element either, so `length()` is still 0.
  glBindBufferRange(target, unit, name(), guard_bytes,
                    with_guard ? size_ + guard_bytes : std::max<std::int64_t>(size_, 1));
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

std::optional<std::int64_t> GuardedBuffer::take_stray_store() {
  for (const std::int64_t start : {size_, -guard_bytes}) {
    Guard guard{};
    read(start, std::as_writable_bytes(std::span(guard)));
    const auto* const changed = std::ranges::find_if(guard, [](std::uint32_t word) { return word != guard_word; });
    if (changed == guard.end()) continue;
    write_guards();
    return start + (4 * (changed - guard.begin()));
  }
  return std::nullopt;
}

void GuardedBuffer::write_guards() {
  Guard guard{};
  guard.fill(guard_word);
  for (const std::int64_t start : {size_, -guard_bytes}) write(start, std::as_bytes(std::span(guard)));
}

}  // namespace glparity::gl
