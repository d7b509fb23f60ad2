#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "harness/backends/gl/buffer.hpp"
#include "harness/backends/gl/context.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/shader/image.hpp"

namespace glparity::gl {

/// A memory as a GL texture, for images and samplers.
class Texture : public runtime::DeviceCopy {
 public:
  /// Throws Unsupported if the context lacks the format, the dimension or the size.
  Texture(const std::shared_ptr<Context>& context, const shader::ImageShape& shape);

  /// The up-to-date copy of `memory` in `context`; made and uploaded only if need be.
  static Texture& of(runtime::Memory& memory, const shader::ImageShape& shape, const std::shared_ptr<Context>& context);

  /// `format` is the one that the kernel declares, if any.
  void bind_image(GLuint unit, const shader::ImageFormat* format, std::uint32_t level, bool is_written) const;
  /// To the framebuffer that is bound for drawing.
  void attach(GLuint location, std::uint32_t level) const;
  [[nodiscard]] std::unique_ptr<Texture> copy_of_level(std::uint32_t level) const;
  /// Returns the sampler object, which must outlive the dispatch.
  [[nodiscard]] Object bind_sampler(GLuint unit, const shader::SamplerState& state, bool is_shadow) const;

  void download(std::span<std::byte> host) override;

 private:
  void select() const;
  /// The targets through which its images are reached: the six faces of a cube, or else its own.
  [[nodiscard]] std::vector<GLenum> faces() const;
  void allocate();
  void upload(std::span<const std::byte> host);
  void read_level_through_framebuffer(GLint level, std::span<std::byte> packed) const;

  Object object_;
  shader::ImageShape shape_;
  GLenum target_;
  std::optional<GuardedBuffer> storage_;  ///< of a buffer texture
};

}  // namespace glparity::gl
