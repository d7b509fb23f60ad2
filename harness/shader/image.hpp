#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "harness/shader/type.hpp"

namespace glparity::shader {

/// An image format of GLSL's layout qualifiers.
///
/// On the host every channel of a texel is one 32-bit word, whatever its width on a device: a float for the float
/// formats, and the integer code (0 to 255 for `rgba8`) for all others. So each channel is judged like any scalar.
struct ImageFormat {
  enum class Encoding : std::uint8_t { floating, unorm, snorm, signed_integer, unsigned_integer };
  /// Only samplers and draws take the last two.
  enum class Content : std::uint8_t { plain, srgb, depth };

  std::string_view name;  ///< "rgba8"
  Encoding encoding;
  std::uint32_t channels;
  std::array<std::uint8_t, 4> bits;
  Content content = Content::plain;

  /// The type of a channel on the host.
  [[nodiscard]] numeric::Scalar host_scalar() const;
};

/// Those that an image uniform may have.
std::span<const ImageFormat> image_formats();
/// Those, and all others.
std::span<const ImageFormat> texture_formats();
/// Null if there is no format of that name.
const ImageFormat* find_image_format(std::string_view name);

enum class ImageDimension : std::uint8_t { d1, d2, d3, d1_array, d2_array, buffer, rectangle, cube, cube_array };

/// How the bytes of a memory form an image: level after level, in each x fastest, then y, then z. The layers of an
/// array are the axis after its last, and keep their number on every level. A cube is six layers: +x, -x, +y, -y, +z
/// and -z.
struct ImageShape {
  const ImageFormat* format = nullptr;
  ImageDimension dimension = ImageDimension::d2;
  std::array<std::uint32_t, 3> extent{1, 1, 1};
  std::uint32_t levels = 1;

  [[nodiscard]] std::array<std::uint32_t, 3> extent_at(std::uint32_t level) const;
  /// The texels in all levels before `level`; with `levels`, in the whole image.
  [[nodiscard]] std::uint64_t texels_before(std::uint32_t level) const;
  /// All texels as one array on the host, without padding.
  [[nodiscard]] Type host_type() const;

  friend bool operator==(const ImageShape&, const ImageShape&) = default;
};

/// Axes that are filtered and shrink from level to level: 2 for `d2` and `d2_array`.
std::uint32_t spatial_axes(ImageDimension dimension);
bool is_layered(ImageDimension dimension);
bool is_cube(ImageDimension dimension);

struct SamplerState {
  enum class Filter : std::uint8_t { nearest, linear };
  enum class Wrap : std::uint8_t { clamp_to_edge, clamp_to_border, repeat, mirrored_repeat };
  /// Of a shadow sampler's reference to a texel.
  enum class Compare : std::uint8_t { less_equal, less, greater_equal, greater, equal, not_equal, always, never };

  Filter filter = Filter::nearest;        ///< within a level, for minification and magnification
  Filter level_filter = Filter::nearest;  ///< between levels
  std::array<Wrap, 3> wrap{};
  std::array<float, 4> border{};
  Compare compare = Compare::less_equal;

  friend bool operator==(const SamplerState&, const SamplerState&) = default;
};

/// What an image or sampler uniform sees of its memory.
struct ImageView {
  ImageShape shape;
  SamplerState sampler;
  std::optional<std::uint32_t> level;  ///< if set, it sees only this one, as its level 0

  [[nodiscard]] std::uint32_t level_count() const { return level ? 1 : shape.levels; }

  friend bool operator==(const ImageView&, const ImageView&) = default;
};

}  // namespace glparity::shader
