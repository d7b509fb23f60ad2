#include "harness/backends/gl/texels.hpp"

#include <array>
#include <cstdint>
#include <map>

namespace glparity::gl {

using shader::ImageFormat;

namespace {

using enum ImageFormat::Encoding;

GLenum internal_format(std::string_view name) {
  static const std::map<std::string_view, GLenum> formats{
      {"rgba32f", GL_RGBA32F},
      {"rg32f", GL_RG32F},
      {"r32f", GL_R32F},
      {"rgba16f", GL_RGBA16F},
      {"rg16f", GL_RG16F},
      {"r16f", GL_R16F},
      {"rgba16", GL_RGBA16},
      {"rg16", GL_RG16},
      {"r16", GL_R16},
      {"rgba8", GL_RGBA8},
      {"rg8", GL_RG8},
      {"r8", GL_R8},
      {"rgba16_snorm", GL_RGBA16_SNORM},
      {"rg16_snorm", GL_RG16_SNORM},
      {"r16_snorm", GL_R16_SNORM},
      {"rgba8_snorm", GL_RGBA8_SNORM},
      {"rg8_snorm", GL_RG8_SNORM},
      {"r8_snorm", GL_R8_SNORM},
      {"rgba32i", GL_RGBA32I},
      {"rg32i", GL_RG32I},
      {"r32i", GL_R32I},
      {"rgba16i", GL_RGBA16I},
      {"rg16i", GL_RG16I},
      {"r16i", GL_R16I},
      {"rgba8i", GL_RGBA8I},
      {"rg8i", GL_RG8I},
      {"r8i", GL_R8I},
      {"rgba32ui", GL_RGBA32UI},
      {"rg32ui", GL_RG32UI},
      {"r32ui", GL_R32UI},
      {"rgba16ui", GL_RGBA16UI},
      {"rg16ui", GL_RG16UI},
      {"r16ui", GL_R16UI},
      {"rgba8ui", GL_RGBA8UI},
      {"rg8ui", GL_RG8UI},
      {"r8ui", GL_R8UI},
      {"r11f_g11f_b10f", GL_R11F_G11F_B10F},
      {"rgb10_a2", GL_RGB10_A2},
      {"rgb10_a2ui", GL_RGB10_A2UI},
      {"srgb8_alpha8", GL_SRGB8_ALPHA8},
      {"depth16", GL_DEPTH_COMPONENT16},
      {"depth32f", GL_DEPTH_COMPONENT32F},
  };
  return formats.at(name);
}

GLenum pixel_type(const ImageFormat& format) {
  switch (format.bits[0]) {
    case 8:
      return driver::is_signed(format) ? GL_BYTE : GL_UNSIGNED_BYTE;
    case 10:
      return GL_UNSIGNED_INT_2_10_10_10_REV;
    case 11:
      return GL_UNSIGNED_INT_10F_11F_11F_REV;
    case 16:
      if (format.encoding == floating) return GL_HALF_FLOAT;
      return driver::is_signed(format) ? GL_SHORT : GL_UNSIGNED_SHORT;
    default:
      if (format.encoding == floating) return GL_FLOAT;
      return driver::is_signed(format) ? GL_INT : GL_UNSIGNED_INT;
  }
}

}  // namespace

TexelFormat texel_format(const ImageFormat& format) {
  if (format.content == ImageFormat::Content::depth)
    return {internal_format(format.name), GL_DEPTH_COMPONENT, pixel_type(format)};
  constexpr std::array<GLenum, 4> normalised{GL_RED, GL_RG, GL_RGB, GL_RGBA};
  constexpr std::array<GLenum, 4> integer{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER};
  const bool is_integer = format.encoding == signed_integer || format.encoding == unsigned_integer;
  return {internal_format(format.name), (is_integer ? integer : normalised)[format.channels - 1], pixel_type(format)};
}

}  // namespace glparity::gl
