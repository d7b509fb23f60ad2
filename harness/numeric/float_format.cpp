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

}  // namespace glparity::numeric
