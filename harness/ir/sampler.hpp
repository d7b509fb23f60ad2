#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "harness/ir/texture.hpp"

namespace glparity::ir {

/// Writes one lookup of a sampler as loads and arithmetic, with the errors that drivers have.
class Sampler {
 public:
  /// How the coordinates change from one pixel to the next.
  struct Gradients {
    references::Terms along_x;
    references::Terms along_y;
  };

  /// `offset` is in texels, and may be empty. `reference` is that of a shadow sampler. `texture` must outlive it.
  Sampler(const Texture& texture, const references::Terms& coordinates, references::Terms offset,
          std::optional<references::Term> reference);

  /// Whether the level of detail can change the result.
  [[nodiscard]] bool has_levels() const { return view_.level_count() > 1; }
  /// How many of the coordinates have gradients: all but the layer.
  [[nodiscard]] std::size_t axes() const { return face_ ? 3 : spatial_; }

  /// A shadow sampler gives one value, and any other four.
  [[nodiscard]] references::Terms sample(references::Term lod) const;
  [[nodiscard]] references::Terms sample(const Gradients& gradients, references::Term bias) const;
  /// `textureQueryLod`.
  [[nodiscard]] references::Terms query_lod(const Gradients& gradients) const;
  [[nodiscard]] references::Terms gather(std::size_t component) const;

 private:
  struct Lod {
    references::Term ideal;
    references::Term low;
    references::Term high;
  };

  [[nodiscard]] Lod lod_of(const Gradients& gradients) const;
  [[nodiscard]] references::Terms in_texels_per_pixel(const references::Terms& gradient) const;
  [[nodiscard]] references::Terms in_texels(references::Term level) const;
  /// Adds each texel that it reads to `taps`.
  [[nodiscard]] references::Terms filter(references::Terms position, references::Term level, std::size_t axis,
                                         std::vector<references::Terms>& taps) const;
  [[nodiscard]] references::Term nearest_to(references::Term u) const;
  [[nodiscard]] references::Term from_nearest(references::Term u) const;
  [[nodiscard]] references::Terms sample_level(references::Term level) const;
  /// Wrapped, and compared with the reference.
  [[nodiscard]] references::Terms texel_at(const references::Terms& position, references::Term level) const;
  [[nodiscard]] references::Terms read_wrapped(references::Terms position, references::Term level) const;
  [[nodiscard]] references::Terms read_seamless(const references::Terms& position, references::Term level) const;
  [[nodiscard]] references::Terms compared(references::Terms texel) const;
  [[nodiscard]] references::Term with_filter_error(references::Term value, std::size_t channel) const;

  const Texture& texture_;
  CodeBuilder& builder_;
  const shader::ImageView& view_;
  const shader::ImageFormat& format_;
  std::size_t spatial_;
  references::Terms coordinates_;  ///< on the face, if it is a cube
  references::Terms offset_;
  std::optional<references::Term> reference_;
  std::optional<references::Term> layer_;
  std::optional<references::Term> face_;
  references::Terms on_face_;  ///< the direction, as `onto_face` gives it
};

}  // namespace glparity::ir
