#pragma once

#include <cmath>
#include <optional>

#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity::references {

/// Real numbers within `radius` of `middle`: the fast tier before MPFR. It rests on the C library's functions of
/// doubles, which the backend `cpu` does not use.
///
/// The radius holds the rounding errors of one evaluation, or a whole run of inputs. A `middle` that is infinite is a
/// true infinity if the radius is 0, and else a number beyond the doubles.
struct Ball {
  double middle = 0;
  double radius = 0;
  bool whole = false;  ///< only the integers in it are meant, as with a run of large floats

  Ball() = default;
  Ball(double centre, double reach) : middle(centre), radius(reach) {}
  explicit Ball(double value) : middle(value) {}
  explicit Ball(numeric::Number number);

  /// As `Real::rounded`, if that is the same for all of the ball.
  [[nodiscard]] std::optional<numeric::Number> rounded(numeric::Scalar type) const;
  /// True if `middle` is good to about a ten-millionth of a float's ULP.
  [[nodiscard]] bool is_sharp() const {
    return !std::isfinite(middle) || radius <= (0x1p-48 * std::fabs(middle)) + 0x1p-900;
  }
};

/// As `exact` on real numbers. It gives nothing where the operation is not smooth on the balls: across a step, a kink,
/// a pole, the edge of a domain, or a good part of a period.
std::optional<Ball> exact(Op op, const Ball& a, const Ball& b = {}, const Ball& c = {});

}  // namespace glparity::references
