#pragma once

#include <cstdint>
#include <string>

#include "harness/model/plan.hpp"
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

Deviation deviation(numeric::Number actual, numeric::Number expected);

/// `exact` compares bits, also those of zeros and NaNs. A tolerance that is not set accepts only a deviation of 0.
bool meets(const model::Tolerance& tolerance, numeric::Number actual, numeric::Number expected);

/// A key that sorts the numbers of one type by value. Neighbours differ by 1, both zeros are equal, and NaN is last.
std::uint64_t ordinal(numeric::Number number);

/// As a case file spells it: "ulp = 2 or abs = 1e-06".
std::string describe(const model::Tolerance& tolerance);
/// "3 ULP, 3.6e-07 absolute".
std::string describe_error(numeric::Number actual, numeric::Number expected);

}  // namespace glparity::judge
