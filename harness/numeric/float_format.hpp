#pragma once

#include <cstdint>

#include "harness/numeric/scalar.hpp"

namespace glparity {

/// A binary floating-point format, as data.
struct FloatFormat {
  int min_exponent;
  int max_exponent;
  int fraction_bits;

  /// The gap between neighbouring values at the exact result `x`; at a power of two, the smaller gap.
  [[nodiscard]] double ulp(double x) const;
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

}  // namespace glparity
