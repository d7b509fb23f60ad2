#pragma once

#include "harness/numeric/scalar.hpp"

namespace glparity {

struct Bounds {
  double low;
  double high;
};

/// The values that a mediump or lowp number holds on every driver: GLSL ES 3.20, section 4.7.1.
constexpr Bounds guaranteed_range(Scalar type, Precision precision) {
  const bool is_low = precision == Precision::low;
  if (is_float(type)) return is_low ? Bounds{-2, 2} : Bounds{-16384, 16384};
  if (is_signed_integer(type)) return is_low ? Bounds{-256, 255} : Bounds{-32768, 32767};
  return {0, is_low ? 511.0 : 65535.0};
}

}  // namespace glparity
