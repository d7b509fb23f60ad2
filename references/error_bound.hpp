#pragma once

#include <bit>
#include <numbers>

#include "references/range.hpp"

namespace glparity::references {

/// The error that an operation may have at an argument `x`: the larger of so many ULP and an absolute error.
struct ErrorBound {
  double ulps = 0;
  double ulps_per_x = 0;  ///< further ones, times abs(x)
  double absolute = 0;
  double absolute_per_x = 0;
};

/// One bound for `from <= abs(x) <= to`, and another for the rest.
struct PiecewiseBound {
  ErrorBound outside;
  double from = infinity;
  double to = 0;
  ErrorBound inside;
};

/// Those of one operation. They are data, so that the simulated drivers can apply them to many lanes at once.
struct ErrorBounds {
  PiecewiseBound highp;
  PiecewiseBound mediump;
  PiecewiseBound lowp;
  PiecewiseBound half;  ///< Vulkan's for `float16_t`

  [[nodiscard]] const PiecewiseBound& of(numeric::Precision precision) const {
    if (precision == numeric::Precision::half) return half;
    return precision == numeric::Precision::high ? highp : precision == numeric::Precision::medium ? mediump : lowp;
  }

  /// The absolute error allowed at argument `x` around the `exact` result, before rounding outward.
  [[nodiscard]] double at(const Arithmetic& arithmetic, double x, double exact) const {
    return in_lanes(arithmetic, x, exact);
  }

  /// The same for a double or a vector of them.
  template <class T>
  [[nodiscard]] T in_lanes(const Arithmetic& arithmetic, T x, T exact) const {
    using lanewise::all;
    const PiecewiseBound& pieces = of(arithmetic.precision);
    const numeric::FloatFormat& format = arithmetic.format;
    // One less in the bits lowers the exponent of a power of two, and of nothing else: that takes the smaller gap.
    const T normal = lanewise::greater(lanewise::abs(exact), all<T>(power_of_two(format.min_exponent + 1)));
    const T ulp =
        lanewise::binade_of(std::bit_cast<T>(lanewise::bits_of(normal) - 1)) * power_of_two(-format.fraction_bits);
    const T size = lanewise::abs(x);
    const auto linear = [size](double fixed, double slope) {
      return slope == 0 ? all<T>(fixed) : fixed + (slope * size);
    };
    const auto error = [&](const ErrorBound& bound) {
      // A double's bounds are rounded doubles themselves, which takes one more.
      const T ulps = linear(bound.ulps, bound.ulps_per_x) + (arithmetic.type == numeric::Scalar::f64 ? 1.0 : 0.0);
      return lanewise::greater(linear(bound.absolute, bound.absolute_per_x), ulps * ulp);
    };
    if (pieces.from > pieces.to) return error(pieces.outside);
    return size >= pieces.from && size <= pieces.to ? error(pieces.inside) : error(pieces.outside);
  }
};

constexpr PiecewiseBound ulps(double count, double per_x = 0) { return {{.ulps = count, .ulps_per_x = per_x}}; }
constexpr PiecewiseBound absolute_error(double error) { return {{.absolute = error}}; }

// GLSL ES 3.20 and GLSL 4.60, section 4.7.1, dEQP, and Vulkan 1.4, appendix "Vulkan Environment for SPIR-V".
// The table in accuracy.cpp says which is whose.
inline constexpr ErrorBounds divide_bound{ulps(2.5), ulps(2.5), ulps(2.5), ulps(2.5)};
inline constexpr ErrorBounds inverse_sqrt_bound{ulps(2), ulps(2), ulps(2), ulps(2)};
inline constexpr ErrorBounds exp_bound{ulps(3, 2), ulps(2, 2), ulps(2), ulps(1, 2)};
inline constexpr ErrorBounds log_bound{{{.ulps = 3}, 0.5, 2, {.absolute = 0x1p-21}},
                                       {{.ulps = 2}, 0.5, 2, {.absolute = 0x1p-7}},
                                       ulps(2),
                                       {{.ulps = 3}, 0.5, 2, {.absolute = 0x1p-7}}};
// At mediump dEQP has only the 2 ULP up to π. GLSL has no bound, and NVIDIA is further off near π, as if it reduced x
// in binary16.
inline constexpr ErrorBounds sine_bound{
    {{.absolute_per_x = 0x1p-12}, 0, std::numbers::pi, {.absolute = 0x1p-11}},
    {{.absolute_per_x = 0x1p-10}, 0, std::numbers::pi, {.ulps = 2, .absolute_per_x = 0x1p-10}},
    ulps(2),
    // Vulkan has no bound beyond π, so that piece only tells the simulated drivers what to do.
    {{.absolute_per_x = 0x1p-8}, 0, std::numbers::pi, {.absolute = 0x1p-7}}};
inline constexpr ErrorBounds asin_bound{absolute_error(0x1p-11), absolute_error(0x1p-8), absolute_error(0x1p-8),
                                        ulps(5)};
inline constexpr ErrorBounds arc_bound{ulps(4096), ulps(2), ulps(2), ulps(5)};

}  // namespace glparity::references
