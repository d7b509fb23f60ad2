#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "harness/backends/driver/guards.hpp"
#include "harness/backends/gl/context.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/shader/module.hpp"

namespace glparity::gl {

class GuardedBuffer final : public driver::Guarded {
 public:
  GuardedBuffer(std::shared_ptr<Context> context, std::size_t size);

  /// The up-to-date copy of `memory` in `context`; made and uploaded only if need be.
  static GuardedBuffer& of(runtime::Memory& memory, const std::shared_ptr<Context>& context);
  /// The same if it is there already, else null.
  static GuardedBuffer* resident(const runtime::Memory& memory, const Context& context);

  [[nodiscard]] GLuint name() const { return object_.name(); }
  /// Drivers drop stores outside the range that is bound, so only `with_guard` lets those reach the rear guard.
  void bind(GLenum target, GLuint unit, bool with_guard = false) const;
  /// Throws Unsupported if the driver cannot start there.
  void bind(GLenum target, GLuint unit, const shader::ByteRange& range) const;

  void write(std::int64_t offset, std::span<const std::byte> bytes) override;
  void read(std::int64_t offset, std::span<std::byte> bytes) const override;
  void copy_from(const GuardedBuffer& source, std::int64_t source_offset, std::int64_t offset, std::int64_t size);
  void download(std::span<std::byte> host) override;

 private:
  Object object_;
};

}  // namespace glparity::gl
