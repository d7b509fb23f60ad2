#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "harness/model/plan.hpp"
#include "harness/numeric/float_format.hpp"
#include "harness/numeric/scalar.hpp"

namespace glparity::judge {

/// How far a value is from the expected one.
///
/// Two NaNs, equal infinities and zeros of either sign are 0 apart. A NaN or an infinity is infinitely far from
/// everything else, so no tolerance hides one.
struct Deviation {
  /// Floats of one type: the steps from one to the other. A float and the exact value, given as a double: the distance
  /// in gaps between the floats at the exact value. Integers: the difference.
  double ulp = 0;
  double abs = 0;
  double rel = 0;  ///< `abs` over the magnitude of the expected value

  /// Takes the larger of each measure.
  void include(const Deviation& other);
};

/// A real number as the sum of two doubles, which is enough to measure the error of a double.
struct Exact {
  double value = 0;
  double rest = 0;

  [[nodiscard]] double ulp(const numeric::FloatFormat& format) const {
    const bool is_further_out = rest != 0 && (rest < 0) == (value < 0);
    return format.ulp(is_further_out ? std::nextafter(value, 2 * value) : value);
  }
};

/// Where a sweep reads a tolerance otherwise than a check does. A check has the defaults.
struct Leeway {
  const numeric::FloatFormat* format = nullptr;  ///< whose gaps are the ULP; null: that of the value's type
  bool flushes = false;                          ///< 0 meets a subnormal
  double ulp = 0;                                ///< added to the error of a real number that is only known so well
};

Deviation deviation(numeric::Number actual, numeric::Number expected);
/// `format` measures the ULP of a float, and tells what overflows.
Deviation deviation(numeric::Number actual, Exact exact, const numeric::FloatFormat& format);

/// `exact` compares bits, also those of zeros and NaNs. A tolerance that is not set accepts only a deviation of 0.
bool meets(const model::Tolerance& tolerance, numeric::Number actual, numeric::Number expected,
           const Leeway& leeway = {});
/// The same for a real number, which has no bits: there `exact` asks for the nearest float.
bool meets(const model::Tolerance& tolerance, numeric::Number actual, Exact exact, const Leeway& leeway = {});

/// Whether `value` is a NaN or an infinity, although its type holds `expected`.
bool misses_finite(numeric::Number value, double expected);

/// A key that sorts the numbers of one type by value. Neighbours differ by 1, both zeros are equal, and NaN is last.
std::uint64_t ordinal(numeric::Number number);

/// As a case file spells it: "ulp = 2 or abs = 1e-06".
std::string describe(const model::Tolerance& tolerance);
/// "3 ULP, 3.6e-07 absolute".
std::string describe_error(numeric::Number actual, numeric::Number expected);

}  // namespace glparity::judge
