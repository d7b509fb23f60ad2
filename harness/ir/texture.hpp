#pragma once

#include <cstdint>

#include "harness/ir/code_builder.hpp"
#include "harness/shader/image.hpp"

namespace glparity::ir {

/// Writes the functions that address the texels of one bound image as loads, stores and arithmetic.
///
/// Coordinates have one term for each axis, and then one for the layer. Texels have four components.
class Texture {
 public:
  /// Nothing is accessed where `enabled` is false. With `is_measured`, every position is compared by `in_bounds`.
  Texture(CodeBuilder& builder, const shader::ImageView& view, std::uint32_t space, references::Term enabled,
          bool is_measured = false);

  [[nodiscard]] references::Terms size(references::Term level) const;
  /// As GLSL gives it, which does not count the faces of a cube.
  [[nodiscard]] references::Terms declared_size(references::Term level) const;
  [[nodiscard]] references::Term levels() const { return integer(view_.level_count()); }

  /// Outside an image, loads give 0 and stores do nothing.
  [[nodiscard]] references::Terms load(const references::Terms& position) const;
  void store(const references::Terms& position, const references::Terms& texel) const;
  [[nodiscard]] references::Term atomic(const references::Terms& position, Atomic atomic, references::Op op,
                                        references::Term data, references::Term expected) const;

  /// `texelFetch`, which is undefined outside the texture.
  [[nodiscard]] references::Terms fetch(const references::Terms& position, references::Term level) const;
  /// Of a position that is inside wherever `enabled` holds.
  [[nodiscard]] references::Terms read(const references::Terms& position, references::Term level,
                                       references::Term enabled) const;

  [[nodiscard]] CodeBuilder& builder() const { return builder_; }
  [[nodiscard]] const shader::ImageView& view() const { return view_; }
  [[nodiscard]] references::Term integer(std::int64_t value) const;

 private:
  [[nodiscard]] references::Term contains(const references::Terms& position, references::Term level) const;
  [[nodiscard]] Address address_of(std::uint32_t channel) const;
  [[nodiscard]] references::Term texel_index(const references::Terms& position, references::Term level) const;

  CodeBuilder& builder_;
  const shader::ImageView& view_;
  const shader::ImageFormat& format_;
  std::size_t spatial_;
  std::uint32_t space_;
  references::Term enabled_;
  bool is_measured_;
};

}  // namespace glparity::ir
