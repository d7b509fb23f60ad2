#include "harness/backends/driver/texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "harness/numeric/float_format.hpp"

namespace glparity::driver {

using shader::ImageFormat;
using enum ImageFormat::Encoding;

namespace {

static_assert(std::endian::native == std::endian::little, "a texel is packed as one little-endian integer");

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

bool is_signed(const ImageFormat& format) { return format.encoding == snorm || format.encoding == signed_integer; }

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

}  // namespace glparity::driver
