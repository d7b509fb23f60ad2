#pragma once

#include <string_view>
#include "harness/numeric/scalar.hpp"

namespace glparity::references {

struct Bounds {
  double low;
  double high;
};

/// The values that a mediump or lowp number holds on every driver: GLSL ES 3.20, section 4.7.1.
constexpr Bounds guaranteed_range(numeric::Scalar type, numeric::Precision precision) {
  const bool is_low = precision == numeric::Precision::low;
  if (numeric::is_float(type)) return is_low ? Bounds{-2, 2} : Bounds{-16384, 16384};
  if (numeric::is_signed_integer(type)) return is_low ? Bounds{-256, 255} : Bounds{-32768, 32767};
  return {0, is_low ? 511.0 : 65535.0};
}

/// Beyond this exp(2x) is infinite, and with it the usual formula for `tanh`.
inline constexpr double tanh_overflow = 44.36;
inline constexpr std::string_view tanh_advice =
    "its formulas with exp(2x) overflow from 45 up, and give NaN on real GPUs. Clamp the argument to [-10, 10], beyond "
    "which the result is 1 or -1 anyway";

}  // namespace glparity::references
