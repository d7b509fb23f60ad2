#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "harness/backends/gl/context.hpp"
#include "harness/runtime/memory.hpp"

namespace glparity::gl {

/// A GL buffer whose bytes lie between two guards. Offsets count from the first byte after the front guard.
class GuardedBuffer : public runtime::DeviceCopy {
 public:
  /// A multiple of every offset alignment that GL allows a driver to ask for.
  static constexpr std::int64_t guard_bytes = 1024;

  GuardedBuffer(std::shared_ptr<Context> context, std::size_t size);

  /// The up-to-date copy of `memory` in `context`; made and uploaded only if need be.
  static GuardedBuffer& of(runtime::Memory& memory, const std::shared_ptr<Context>& context);
  /// The same if it is there already, else null.
  static GuardedBuffer* resident(const runtime::Memory& memory, const Context& context);

  [[nodiscard]] GLuint name() const { return object_.name(); }
  /// Drivers drop stores outside the range that is bound, so only `with_guard` lets those reach the rear guard.
  void bind(GLenum target, GLuint unit, bool with_guard = false) const;

  void write(std::int64_t offset, std::span<const std::byte> bytes);
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void copy_from(const GuardedBuffer& source, std::int64_t source_offset, std::int64_t offset, std::int64_t size);
  void download(std::span<std::byte> host) override;

  /// The offset of a guard word that was changed since the last call, if any.
  std::optional<std::int64_t> take_stray_store();

 private:
  void write_guards();

  Object object_;
  std::int64_t size_;
};

}  // namespace glparity::gl
