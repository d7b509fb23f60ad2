#include "harness/numeric/float_format.hpp"

#include <algorithm>
#include <cmath>

namespace glparity::numeric {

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

}  // namespace glparity::numeric
