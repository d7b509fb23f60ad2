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

constexpr const FloatFormat& format_of(Scalar type) { return type == Scalar::f64 ? binary64 : binary32; }

/// Rounds to the nearest binary16, ties to even.
std::uint16_t to_half(float value);
float from_half(std::uint16_t bits);

}  // namespace glparity::numeric
