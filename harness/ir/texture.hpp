#pragma once

#include <cstdint>

#include "harness/ir/code_builder.hpp"
#include "harness/shader/image.hpp"

namespace glparity::ir {

/// Writes the image and texture functions for one bound image as loads, stores and arithmetic.
///
/// Coordinates have one term for each axis, and then one for the layer. Texels have four components.
class Texture {
 public:
  /// Nothing is accessed where `enabled` is false.
  Texture(CodeBuilder& builder, const shader::ImageView& view, std::uint32_t space, references::Term enabled);

  [[nodiscard]] references::Terms size(references::Term level) const;
  [[nodiscard]] references::Term levels() const { return integer(view_.shape.levels); }

  /// Outside an image, loads give 0 and stores do nothing.
  [[nodiscard]] references::Terms load(const references::Terms& position) const;
  void store(const references::Terms& position, const references::Terms& texel) const;
  [[nodiscard]] references::Term atomic(const references::Terms& position, Atomic atomic, references::Op op,
                                        references::Term data, references::Term expected) const;

  /// `texelFetch`, which is undefined outside the texture.
  [[nodiscard]] references::Terms fetch(const references::Terms& position, references::Term level) const;
  /// `offset` is in texels, and may be empty.
  [[nodiscard]] references::Terms sample(const references::Terms& coordinates, references::Term lod,
                                         const references::Terms& offset) const;
  [[nodiscard]] references::Terms gather(const references::Terms& coordinates, std::size_t component,
                                         const references::Terms& offset) const;

 private:
  [[nodiscard]] references::Term integer(std::int64_t value) const;
  [[nodiscard]] references::Term contains(const references::Terms& position, references::Term level) const;
  [[nodiscard]] Address address_of(std::uint32_t channel) const;
  [[nodiscard]] references::Term texel_index(const references::Terms& position, references::Term level) const;
  [[nodiscard]] references::Terms read(const references::Terms& position, references::Term level,
                                       references::Term enabled) const;
  [[nodiscard]] references::Terms read_wrapped(references::Terms position, references::Term level) const;
  [[nodiscard]] references::Terms in_texels(const references::Terms& coordinates, references::Term level) const;
  [[nodiscard]] references::Terms filter(references::Terms position, const references::Terms& offset,
                                         references::Term level, std::size_t axis) const;
  [[nodiscard]] references::Term with_filter_error(references::Term value, std::size_t channel) const;

  CodeBuilder& builder_;
  const shader::ImageView& view_;
  const shader::ImageFormat& format_;
  std::size_t spatial_;
  std::uint32_t space_;
  references::Term enabled_;
};

}  // namespace glparity::ir
