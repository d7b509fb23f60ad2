#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "harness/numeric/float_format.hpp"
#include "harness/numeric/scalar.hpp"
#include "references/authority.hpp"
#include "references/lanewise.hpp"

namespace glparity::references {

/// A packed word has a range for each of its fields, and the bits of a float have the range of that float.
///
/// `half_floats` are halves that hold binary16. One whose bounds lie on both sides of the sign bit has either sign,
/// and at most the magnitude of its upper bound. To take them for plain halves is safe, only wider.
enum class Fields : std::uint8_t { whole, bytes, halves, half_floats, float_bits };

inline constexpr std::uint32_t half_sign = 0x8000;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// For the exponent of a normal double.
constexpr double power_of_two(int exponent) { return std::bit_cast<double>(std::uint64_t(exponent + 1023) << 52); }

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
  Rules rules = Rules::glsl;

  /// Neither 0 nor a normal number of the format.
  template <class T>
  [[nodiscard]] lanewise::Truth<T> is_unusual(T x) const {
    return !(lanewise::abs(x) <= max) || (lanewise::abs(x) < min_normal && x != 0);
  }
  /// `round_down` to a binary32, for an `x` that is not unusual.
  template <class T>
  [[nodiscard]] static T cut_down(T x) {
    constexpr std::uint64_t extra_bits = (std::uint64_t{1} << 29) - 1;
    const auto bits = lanewise::bits_of(x);
    return std::bit_cast<T>((bits + ((0 - (bits >> 63)) & extra_bits)) & ~extra_bits);
  }

  /// The nearest value of the format on that side of `x`, for a double or a vector of them. At highp, past the largest
  /// comes infinity.
  template <class T>
  [[nodiscard]] T round_down(T x) const {
    using lanewise::all;
    if (type == numeric::Scalar::f64) return x;
    if (precision == numeric::Precision::high && !lanewise::any(is_unusual(x))) return cut_down(x);
    const T binade =
        lanewise::clamped(lanewise::binade_of(x), all<T>(power_of_two(format.min_exponent)), all<T>(0x1p200));
    const T step = binade * power_of_two(-format.fraction_bits);
    const T nearest = (x + (step * lanewise::rounder)) - (step * lanewise::rounder);
    const T below = lanewise::with_sign_of(nearest > x ? nearest - step : nearest, x);
    if (precision != numeric::Precision::high) return below;
    return x < -max ? all<T>(-infinity) : x < infinity ? lanewise::lesser(below, all<T>(max)) : x;
  }
  template <class T>
  [[nodiscard]] T round_up(T x) const {
    return -round_down(-x);
  }
};

inline constexpr Arithmetic highp_float{numeric::binary32,
                                        0x1p-23,
                                        std::numeric_limits<float>::min(),
                                        std::numeric_limits<float>::max(),
                                        -126,
                                        numeric::Scalar::f32,
                                        numeric::Precision::high};

/// mediump and lowp are dEQP's formats. Double's unit is doubled, as its bounds are themselves rounded doubles.
/// Vulkan has rules of its own only for floats of 32 and of 16 bits.
const Arithmetic& arithmetic_of(numeric::Scalar type, numeric::Precision precision, Rules rules = Rules::glsl);

}  // namespace glparity::references
