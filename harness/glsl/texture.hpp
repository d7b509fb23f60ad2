#pragma once

#include <cstdint>

#include "harness/glsl/code_builder.hpp"
#include "harness/glsl/image.hpp"

namespace glparity {

/// Writes the image and texture functions for one bound image as loads, stores and arithmetic.
///
/// Coordinates have one term for each axis, and then one for the layer. Texels have four components.
class Texture {
 public:
  /// Nothing is accessed where `enabled` is false.
  Texture(CodeBuilder& builder, const ImageView& view, std::uint32_t space, Term enabled);

  [[nodiscard]] Terms size(Term level) const;
  [[nodiscard]] Term levels() const { return integer(view_.shape.levels); }

  /// Outside an image, loads give 0 and stores do nothing.
  [[nodiscard]] Terms load(const Terms& position) const;
  void store(const Terms& position, const Terms& texel) const;
  [[nodiscard]] Term atomic(const Terms& position, Atomic atomic, Op op, Term data, Term expected) const;

  /// `texelFetch`, which is undefined outside the texture.
  [[nodiscard]] Terms fetch(const Terms& position, Term level) const;
  /// `offset` is in texels, and may be empty.
  [[nodiscard]] Terms sample(const Terms& coordinates, Term lod, const Terms& offset) const;
  [[nodiscard]] Terms gather(const Terms& coordinates, std::size_t component, const Terms& offset) const;

 private:
  [[nodiscard]] Term integer(std::int64_t value) const;
  [[nodiscard]] Term contains(const Terms& position, Term level) const;
  [[nodiscard]] Instruction access(Instruction::Kind kind, std::uint32_t channel) const;
  [[nodiscard]] Term texel_index(const Terms& position, Term level) const;
  [[nodiscard]] Terms read(const Terms& position, Term level, Term enabled) const;
  [[nodiscard]] Terms read_wrapped(Terms position, Term level) const;
  [[nodiscard]] Terms in_texels(const Terms& coordinates, Term level) const;
  [[nodiscard]] Terms filter(Terms position, const Terms& offset, Term level, std::size_t axis) const;
  [[nodiscard]] Term with_filter_error(Term value, std::size_t channel) const;

  CodeBuilder& builder_;
  const ImageView& view_;
  const ImageFormat& format_;
  std::size_t spatial_;
  std::uint32_t space_;
  Term enabled_;
};

}  // namespace glparity
