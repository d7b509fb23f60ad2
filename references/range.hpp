#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "harness/numeric/float_format.hpp"
#include "harness/numeric/scalar.hpp"
#include "references/authority.hpp"

namespace glparity::references {

/// A packed word has a range for each of its fields, and the bits of a float have the range of that float.
enum class Fields : std::uint8_t { whole, bytes, halves, float_bits };

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The values that a conforming driver may have for a scalar, and what it takes to bound their regrouping.
///
/// A float's bounds need not be floats themselves: they are rounded once, when the value is stored. A bool is an
/// integer of 0 or 1. A 64-bit integer beyond 2^53 is either one value, which the caller knows, or anything.
struct Range {
  static constexpr std::int16_t no_grain = -2000;  ///< nothing is known
  static constexpr std::int16_t any_grain = 2000;  ///< of zero

  double low = 0;
  double high = 0;
  double size = 0;   ///< bounds every partial result that regrouping the sum behind this value could form
  double big = 1;    ///< the same for the product behind it: that of its factors above 1
  double small = 1;  ///< and that of its factors below 1
  float additions = 0;
  std::uint32_t origin = 0;  ///< the caller's mark for the operation where the width jumped
  std::int16_t grain = 0;    ///< the value, and each term of its sum, is a multiple of 2^grain
  bool anything = false;     ///< GLSL promises nothing; NaN is possible
  bool mixed = false;        ///< its terms have both signs, so another grouping could change its sign
  bool computed = false;     ///< if not, its bits are those that the plain run has
  Fields fields = Fields::whole;
  Authority authority = Authority::specification;
  numeric::Precision held = numeric::Precision::high;  ///< the range allows for rounding to this already

  [[nodiscard]] bool is_point() const { return low == high && fields != Fields::float_bits; }
  [[nodiscard]] double magnitude() const { return std::max(-low, high); }
  /// The least magnitude.
  [[nodiscard]] double least() const { return std::max({low, -high, 0.0}); }
  [[nodiscard]] bool contains(double x) const { return low <= x && x <= high; }
};

inline Range any_value() {
  return {.low = -infinity,
          .high = infinity,
          .size = infinity,
          .big = infinity,
          .grain = Range::no_grain,
          .anything = true,
          .mixed = true,
          .computed = true};
}

/// A result that no compiler can regroup with what it was made of.
///
/// Copying a Range that was just built stalls the processor, so the hot rules build theirs in place, as this does.
inline Range fresh(double low, double high, std::int16_t grain = Range::no_grain) {
  const double magnitude = std::max(-low, high);
  return {.low = low,
          .high = high,
          .size = magnitude,
          .big = std::max(magnitude, 1.0),
          // A whole number is 0 or at least 1, and neither can underflow.
          .small = grain >= 0 ? 1 : std::min(std::max({low, -high, 0.0}), 1.0),
          .grain = grain,
          .mixed = low < 0 && high > 0,
          .computed = true};
}

/// The exponent of the lowest bit that is set.
inline std::int16_t grain_of(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const int exponent = static_cast<int>((bits >> 52) & 0x7ff) - 1075;
  return x == 0 ? Range::any_grain
                : static_cast<std::int16_t>(exponent + std::countr_zero(bits | (std::uint64_t{1} << 52)));
}

/// Any subnormal may become 0.
inline void allow_flush(Range& range, double min_normal) {
  if (range.low > 0 && range.low < min_normal) range.low = 0;
  if (range.high < 0 && range.high > -min_normal) range.high = 0;
}

/// A value as it is read. `min_normal` is 0 for an integer.
inline Range given(double x, double min_normal) {
  Range range = std::isnan(x) ? any_value() : fresh(x, x, grain_of(x));
  allow_flush(range, min_normal);
  range.computed = false;
  return range;
}

/// Wide enough that, if it stays so, the operation that made it is worth naming.
inline constexpr double wide_share = 1.0 / 64;
inline bool is_wide(const Range& range) {
  return range.anything || range.high - range.low > range.magnitude() * wide_share;
}

/// The nearest binary32 on that side of `x`; past the largest, infinity.
inline double float_below(double x) {
  if (std::fabs(x) >= std::numeric_limits<float>::min() && std::fabs(x) <= std::numeric_limits<float>::max()) {
    constexpr std::uint64_t extra_bits = (std::uint64_t{1} << 29) - 1;
    const auto bits = std::bit_cast<std::uint64_t>(x);
    return std::bit_cast<double>((bits + ((bits >> 63) * extra_bits)) & ~extra_bits);
  }
  const auto nearest = static_cast<float>(x);
  const auto bits = std::bit_cast<std::uint32_t>(nearest);
  const std::uint32_t step = nearest > x ? 1 : 0;
  return std::bit_cast<float>(nearest > 0 ? bits - step : (bits | (step << 31)) + step);
}
inline double float_above(double x) { return -float_below(-x); }

/// The smallest range that holds both.
Range join(const Range& a, const Range& b, numeric::Scalar type);

/// The floats that operations of one type and precision must at least offer.
struct Arithmetic {
  numeric::FloatFormat format;
  double unit;        ///< the relative error of one rounding, in any mode
  double min_normal;  ///< below this a result may be lost altogether
  double max;
  int min_grain;
  numeric::Scalar type;
  numeric::Precision precision;

  /// The nearest value of the format on that side of `x`; past the largest, infinity.
  [[nodiscard]] double round_down(double x) const {
    if (type == numeric::Scalar::f64 || !std::isfinite(x)) return x;
    if (precision == numeric::Precision::high) return float_below(x);
    const double step =
        std::ldexp(1.0, std::max(x == 0 ? 0 : std::ilogb(x), format.min_exponent) - format.fraction_bits);
    return std::floor(x / step) * step;
  }
  [[nodiscard]] double round_up(double x) const { return -round_down(-x); }
};

inline constexpr Arithmetic highp_float{numeric::binary32,
                                        0x1p-23,
                                        std::numeric_limits<float>::min(),
                                        std::numeric_limits<float>::max(),
                                        -126,
                                        numeric::Scalar::f32,
                                        numeric::Precision::high};

/// mediump and lowp are dEQP's formats. Double's unit is doubled, as its bounds are themselves rounded doubles.
const Arithmetic& arithmetic_of(numeric::Scalar type, numeric::Precision precision);

}  // namespace glparity::references
