#include "harness/backends/gl/texels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <numeric>

#include "harness/numeric/float_format.hpp"

namespace glparity::gl {

using shader::ImageFormat;

namespace {

static_assert(std::endian::native == std::endian::little, "a texel is packed as one little-endian integer");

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
  };
  return formats.at(name);
}

bool is_signed(const ImageFormat& format) { return format.encoding == snorm || format.encoding == signed_integer; }

GLenum pixel_type(const ImageFormat& format) {
  switch (format.bits[0]) {
    case 8:
      return is_signed(format) ? GL_BYTE : GL_UNSIGNED_BYTE;
    case 10:
      return GL_UNSIGNED_INT_2_10_10_10_REV;
    case 11:
      return GL_UNSIGNED_INT_10F_11F_11F_REV;
    case 16:
      if (format.encoding == floating) return GL_HALF_FLOAT;
      return is_signed(format) ? GL_SHORT : GL_UNSIGNED_SHORT;
    default:
      if (format.encoding == floating) return GL_FLOAT;
      return is_signed(format) ? GL_INT : GL_UNSIGNED_INT;
  }
}

std::uint32_t low_bits(std::uint64_t value, int bits) { return static_cast<std::uint32_t>(value) & ((1U << bits) - 1); }

/// The floats of 10 and 11 bits are a binary16 without its sign and its last digits (OpenGL 4.6, section 2.3.4.3).
std::uint32_t narrow(const ImageFormat& format, std::uint32_t word, int bits) {
  if (format.encoding != floating) return low_bits(word, bits);
  const auto value = std::bit_cast<float>(word);
  if (bits == 16) return numeric::to_half(value);
  if (std::isnan(value)) return low_bits(~0U, bits);
  return value <= 0 ? 0 : numeric::to_half(value) >> (15 - bits);
}

std::uint32_t widen(const ImageFormat& format, std::uint32_t code, int bits) {
  if (format.encoding == floating) {
    return std::bit_cast<std::uint32_t>(
        numeric::from_half(static_cast<std::uint16_t>(bits == 16 ? code : code << (15 - bits))));
  }
  return is_signed(format) ? static_cast<std::int32_t>(code << (32 - bits)) >> (32 - bits) : code;
}

}  // namespace

TexelFormat texel_format(const ImageFormat& format) {
  constexpr std::array<GLenum, 4> normalised{GL_RED, GL_RG, GL_RGB, GL_RGBA};
  constexpr std::array<GLenum, 4> integer{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER};
  const bool is_integer = format.encoding == signed_integer || format.encoding == unsigned_integer;
  return {internal_format(format.name), (is_integer ? integer : normalised)[format.channels - 1], pixel_type(format)};
}

std::size_t texel_bytes(const ImageFormat& format) {
  return std::accumulate(format.bits.begin(), format.bits.end(), std::size_t{0}) / 8;
}

std::vector<std::byte> pack_texels(const ImageFormat& format, std::span<const std::byte> host) {
  if (format.bits[0] == 32) return {host.begin(), host.end()};
  const std::size_t size = texel_bytes(format);
  std::vector<std::byte> packed(host.size() / 4 / format.channels * size);
  const std::byte* from = host.data();
  for (std::size_t at = 0; at < packed.size(); at += size) {
    std::uint64_t texel = 0;
    for (std::uint32_t channel = 0, shift = 0; channel < format.channels; shift += format.bits[channel++], from += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, from, 4);
      texel |= std::uint64_t{narrow(format, word, format.bits[channel])} << shift;
    }
    std::memcpy(&packed[at], &texel, size);
  }
  return packed;
}

void unpack_texels(const ImageFormat& format, std::span<const std::byte> packed, std::span<std::byte> host) {
  if (format.bits[0] == 32) {
    std::ranges::copy(packed, host.begin());
    return;
  }
  const std::size_t size = texel_bytes(format);
  std::byte* to = host.data();
  for (std::size_t at = 0; at < packed.size(); at += size) {
    std::uint64_t texel = 0;
    std::memcpy(&texel, &packed[at], size);
    for (std::uint32_t channel = 0; channel < format.channels; texel >>= format.bits[channel++], to += 4) {
      const std::uint32_t word = widen(format, low_bits(texel, format.bits[channel]), format.bits[channel]);
      std::memcpy(to, &word, 4);
    }
  }
}

}  // namespace glparity::gl
