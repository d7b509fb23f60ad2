#include "harness/shader/image.hpp"

#include <algorithm>

namespace glparity::shader {

using numeric::Scalar;

namespace {

using enum ImageFormat::Encoding;

constexpr std::array formats{
    ImageFormat{"rgba32f", floating, 4, {32, 32, 32, 32}},
    ImageFormat{"rg32f", floating, 2, {32, 32}},
    ImageFormat{"r32f", floating, 1, {32}},
    ImageFormat{"rgba16f", floating, 4, {16, 16, 16, 16}},
    ImageFormat{"rg16f", floating, 2, {16, 16}},
    ImageFormat{"r16f", floating, 1, {16}},
    ImageFormat{"rgba16", unorm, 4, {16, 16, 16, 16}},
    ImageFormat{"rg16", unorm, 2, {16, 16}},
    ImageFormat{"r16", unorm, 1, {16}},
    ImageFormat{"rgba8", unorm, 4, {8, 8, 8, 8}},
    ImageFormat{"rg8", unorm, 2, {8, 8}},
    ImageFormat{"r8", unorm, 1, {8}},
    ImageFormat{"rgba16_snorm", snorm, 4, {16, 16, 16, 16}},
    ImageFormat{"rg16_snorm", snorm, 2, {16, 16}},
    ImageFormat{"r16_snorm", snorm, 1, {16}},
    ImageFormat{"rgba8_snorm", snorm, 4, {8, 8, 8, 8}},
    ImageFormat{"rg8_snorm", snorm, 2, {8, 8}},
    ImageFormat{"r8_snorm", snorm, 1, {8}},
    ImageFormat{"rgba32i", signed_integer, 4, {32, 32, 32, 32}},
    ImageFormat{"rg32i", signed_integer, 2, {32, 32}},
    ImageFormat{"r32i", signed_integer, 1, {32}},
    ImageFormat{"rgba16i", signed_integer, 4, {16, 16, 16, 16}},
    ImageFormat{"rg16i", signed_integer, 2, {16, 16}},
    ImageFormat{"r16i", signed_integer, 1, {16}},
    ImageFormat{"rgba8i", signed_integer, 4, {8, 8, 8, 8}},
    ImageFormat{"rg8i", signed_integer, 2, {8, 8}},
    ImageFormat{"r8i", signed_integer, 1, {8}},
    ImageFormat{"rgba32ui", unsigned_integer, 4, {32, 32, 32, 32}},
    ImageFormat{"rg32ui", unsigned_integer, 2, {32, 32}},
    ImageFormat{"r32ui", unsigned_integer, 1, {32}},
    ImageFormat{"rgba16ui", unsigned_integer, 4, {16, 16, 16, 16}},
    ImageFormat{"rg16ui", unsigned_integer, 2, {16, 16}},
    ImageFormat{"r16ui", unsigned_integer, 1, {16}},
    ImageFormat{"rgba8ui", unsigned_integer, 4, {8, 8, 8, 8}},
    ImageFormat{"rg8ui", unsigned_integer, 2, {8, 8}},
    ImageFormat{"r8ui", unsigned_integer, 1, {8}},
    ImageFormat{"r11f_g11f_b10f", floating, 3, {11, 11, 10}},
    ImageFormat{"rgb10_a2", unorm, 4, {10, 10, 10, 2}},
    ImageFormat{"rgb10_a2ui", unsigned_integer, 4, {10, 10, 10, 2}},
    ImageFormat{"srgb8_alpha8", unorm, 4, {8, 8, 8, 8}, ImageFormat::Content::srgb},
    ImageFormat{"depth16", unorm, 1, {16}, ImageFormat::Content::depth},
    ImageFormat{"depth32f", floating, 1, {32}, ImageFormat::Content::depth},
};

}  // namespace

Scalar ImageFormat::host_scalar() const {
  if (encoding == floating) return Scalar::f32;
  return encoding == snorm || encoding == signed_integer ? Scalar::i32 : Scalar::u32;
}

std::span<const ImageFormat> image_formats() {
  return {formats.begin(), std::ranges::find(formats, ImageFormat::Content::srgb, &ImageFormat::content)};
}

std::span<const ImageFormat> texture_formats() { return formats; }

const ImageFormat* find_image_format(std::string_view name) {
  const auto* const found = std::ranges::find(formats, name, &ImageFormat::name);
  return found == formats.end() ? nullptr : found;
}

std::uint32_t spatial_axes(ImageDimension dimension) {
  if (dimension == ImageDimension::d3) return 3;
  return dimension == ImageDimension::d1 || dimension == ImageDimension::d1_array || dimension == ImageDimension::buffer
             ? 1
             : 2;
}

bool is_layered(ImageDimension dimension) {
  return dimension == ImageDimension::d1_array || dimension == ImageDimension::d2_array || is_cube(dimension);
}

bool is_cube(ImageDimension dimension) {
  return dimension == ImageDimension::cube || dimension == ImageDimension::cube_array;
}

std::array<std::uint32_t, 3> ImageShape::extent_at(std::uint32_t level) const {
  std::array<std::uint32_t, 3> result = extent;
  for (std::uint32_t axis = 0; axis < spatial_axes(dimension); ++axis)
    result[axis] = std::max(extent[axis] >> level, 1U);
  return result;
}

std::uint64_t ImageShape::texels_before(std::uint32_t level) const {
  std::uint64_t texels = 0;
  for (std::uint32_t i = 0; i < level; ++i) {
    const auto [width, height, depth] = extent_at(i);
    texels += std::uint64_t{width} * height * depth;
  }
  return texels;
}

Type ImageShape::host_type() const {
  Type type = array_type(vector_type(format->host_scalar(), format->channels), texels_before(levels), Layout::std430);
  type.stride = type.element().size;
  type.size = type.stride * type.count;
  return type;
}

}  // namespace glparity::shader
