#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "harness/numeric/scalar.hpp"

namespace glparity::numeric {

/// A binary floating-point format, as data.
struct FloatFormat {
  int min_exponent;
  int max_exponent;
  int fraction_bits;

  /// The gap between neighbouring values at the exact result `x`; at a power of two, the smaller gap.
  [[nodiscard]] double ulp(double x) const {
    // One less in the bits lowers the exponent of a power of two, and of nothing else.
    const std::uint64_t below = std::max<std::uint64_t>(std::bit_cast<std::uint64_t>(std::fabs(x)), 1) - 1;
    const int exponent = std::isfinite(x) ? std::max(static_cast<int>(below >> 52) - 1023, min_exponent) : max_exponent;
    const auto power_of_two = [](int n) { return std::bit_cast<double>(static_cast<std::uint64_t>(n + 1023) << 52); };
    return power_of_two(exponent) * power_of_two(-fraction_bits);
  }
  [[nodiscard]] double max() const;
  [[nodiscard]] double min_normal() const;
};

inline constexpr FloatFormat binary16{-14, 15, 10};
inline constexpr FloatFormat binary32{-126, 127, 23};
inline constexpr FloatFormat binary64{-1022, 1023, 52};

constexpr const FloatFormat& format_of(Scalar type) {
  return type == Scalar::f64 ? binary64 : type == Scalar::f16 ? binary16 : binary32;
}

/// The neighbour of `x` among the floats of that type.
double next_toward(Scalar type, double x, double target);

// These three only select, so that a loop over one becomes vector code.

/// Rounds to the nearest binary16, ties to even.
inline std::uint16_t to_half(float value) {
  const float size = std::fabs(value);
  const auto bits = std::bit_cast<std::uint32_t>(size);
  // A carry out of the fraction lands in the exponent field.
  const std::uint32_t normal = ((bits + 0xfff + ((bits >> 13) & 1)) >> 13) - ((127 - 15) << 10);
  // Beside a half, a float has just the bits of a subnormal binary16 left, so the sum rounds to one.
  const std::uint32_t subnormal = std::bit_cast<std::uint32_t>(size + 0.5F) & 0x7ff;
  const std::uint32_t magnitude = size < 0x1p-14F ? subnormal : std::min(normal, 0x7c00U);
  const std::uint32_t sign = (std::bit_cast<std::uint32_t>(value) >> 16) & 0x8000;
  return static_cast<std::uint16_t>(std::isnan(value) ? 0x7e00 : sign | magnitude);
}

inline float from_half(std::uint16_t bits) {
  const std::int32_t rest = bits & 0x7fff;
  const float finite =
      rest < 0x400 ? static_cast<float>(rest) * 0x1p-24F : std::bit_cast<float>((rest + ((127 - 15) << 10)) << 13);
  const float beyond = rest == 0x7c00 ? INFINITY : NAN;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(rest < 0x7c00 ? finite : beyond) | ((bits & 0x8000U) << 16));
}

/// `from_half(to_half(value))`
inline float nearest_half(float value) {
  const float size = std::fabs(value);
  const auto bits = std::bit_cast<std::uint32_t>(size);
  const auto normal = std::bit_cast<float>((bits + 0xfff + ((bits >> 13) & 1)) & ~0x1fffU);
  // Floats from 0.5 to 1 have the step of the subnormal halves.
  const float finite = size < 0x1p-14F ? (size + 0.5F) - 0.5F : normal;
  return std::isnan(value) ? NAN : std::copysign(size >= 65520 ? INFINITY : finite, value);
}

}  // namespace glparity::numeric
