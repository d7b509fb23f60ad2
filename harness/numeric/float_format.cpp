#include "harness/numeric/float_format.hpp"

#include <bit>
#include <cmath>

namespace glparity::numeric {

double FloatFormat::max() const { return std::ldexp(2 - std::ldexp(1.0, -fraction_bits), max_exponent); }

double FloatFormat::min_normal() const { return std::ldexp(1.0, min_exponent); }

double next_toward(Scalar type, double x, double target) {
  if (type == Scalar::f64) return std::nextafter(x, target);
  if (type == Scalar::f32) return std::nextafter(static_cast<float>(x), static_cast<float>(target));
  return x == target ? x : x + std::copysign(binary16.ulp(std::nextafter(x, target)), target - x);
}

std::uint16_t to_half(float value) {
  const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  const float magnitude = std::fabs(value);
  if (std::isnan(value)) return 0x7e00;
  if (magnitude >= 65520) return static_cast<std::uint16_t>(sign | 0x7c00);  // the tie between 65504 and 2^16
  const auto bits = std::bit_cast<std::uint32_t>(magnitude);
  // Beside a half, a float has just the bits of a subnormal binary16 left, so the sum rounds to one.
  if (magnitude < 0x1p-14F)
    return static_cast<std::uint16_t>(sign | (std::bit_cast<std::uint32_t>(magnitude + 0.5F) & 0x7ff));
  // A carry out of the fraction lands in the exponent field.
  const std::uint32_t rounded = (bits + 0xfff + ((bits >> 13) & 1)) >> 13;
  return static_cast<std::uint16_t>(sign | (rounded - ((127 - 15) << 10)));
}

float from_half(std::uint16_t bits) {
  const std::uint32_t rest = bits & 0x7fffU;
  const float magnitude = rest < 0x400     ? static_cast<float>(rest) * 0x1p-24F
                          : rest < 0x7c00  ? std::bit_cast<float>((rest + ((127 - 15) << 10)) << 13)
                          : rest == 0x7c00 ? INFINITY
                                           : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace glparity::numeric
