#include "harness/numeric/float_format.hpp"

#include <algorithm>
#include <cmath>

namespace glparity {

double FloatFormat::ulp(double x) const {
  // One less in the bits lowers the exponent of a power of two, and of nothing else.
  const std::uint64_t below = std::max<std::uint64_t>(std::bit_cast<std::uint64_t>(std::fabs(x)), 1) - 1;
  const int exponent = std::isfinite(x) ? std::max(static_cast<int>(below >> 52) - 1023, min_exponent) : max_exponent;
  const auto power_of_two = [](int n) { return std::bit_cast<double>(static_cast<std::uint64_t>(n + 1023) << 52); };
  return power_of_two(exponent) * power_of_two(-fraction_bits);
}

double FloatFormat::max() const { return std::ldexp(2 - std::ldexp(1.0, -fraction_bits), max_exponent); }

double FloatFormat::min_normal() const { return std::ldexp(1.0, min_exponent); }

std::uint16_t to_half(float value) {
  const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  const float magnitude = std::fabs(value);
  if (std::isnan(value)) return 0x7e00;
  if (magnitude >= 65520) return static_cast<std::uint16_t>(sign | 0x7c00);  // the tie between 65504 and 2^16
  const int exponent = magnitude < 0x1p-14F ? -14 : std::ilogb(magnitude);
  // The significand includes the hidden bit, so a carry out of it lands in the exponent field.
  const auto significand = static_cast<std::uint32_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return static_cast<std::uint16_t>(sign | ((static_cast<std::uint32_t>(exponent + 14) << 10) + significand));
}

float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 0x1f;
  const int fraction = bits & 0x3ff;
  float magnitude = fraction == 0 ? INFINITY : NAN;
  if (exponent < 31) {
    magnitude = std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction + 1024), std::max(exponent, 1) - 25);
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace glparity
