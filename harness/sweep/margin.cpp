#include "harness/sweep/margin.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <stdexcept>

#include "references/error_bound.hpp"
#include "references/inherited.hpp"

namespace glparity::sweeps {

using references::highp_float;
using references::Op;

namespace {

/// One step of a formula. Its radius is the larger of the step's own bound and of what an operand's radius becomes,
/// each at its least: the rule allows their sum.
struct Step {
  enum class Kind : std::uint8_t {
    bounded,
    unknown,
    holds_zero,  ///< and nothing else is known
    overflows,   ///< each range reaches infinity, or is anything
    anything,
  };

  double first = 0;  ///< the exact values at the two ends
  double last = 0;
  double bulge = 0;  ///< how far beyond those the values between may be
  double radius = 0;
  Kind kind = Kind::bounded;

  [[nodiscard]] double low() const { return std::min(first, last) - bulge; }
  [[nodiscard]] double high() const { return std::max(first, last) + bulge; }
  [[nodiscard]] double least() const { return std::max({low(), -high(), 0.0}); }
  [[nodiscard]] double largest() const { return std::max(-low(), high()); }

  [[nodiscard]] Step checked() const {
    if (largest() + radius < highp_float.max) return *this;
    return {.kind = low() > highp_float.max ? Kind::overflows : Kind::unknown};
  }
  /// For operands that are not both bounded.
  [[nodiscard]] Step unbounded(const Step& y) const {
    return {.kind = kind == Kind::anything || y.kind == Kind::anything ? Kind::anything : Kind::unknown};
  }
  [[nodiscard]] bool is_bounded_with(const Step& y) const { return kind == Kind::bounded && y.kind == Kind::bounded; }

  /// On one side of zero, every sum in the formulas only rises or only falls.
  Step operator+(const Step& y) const {
    if (kind == Kind::overflows && y.kind == Kind::bounded && y.largest() <= 1) return *this;
    if (!is_bounded_with(y)) return unbounded(y);
    return Step{first + y.first, last + y.last, bulge + y.bulge, radius + y.radius}.checked();
  }
  Step operator-() const { return kind == Kind::bounded ? Step{-first, -last, bulge, radius} : unbounded(*this); }
  Step operator-(const Step& y) const { return *this + -y; }

  /// The values of a product or quotient lie between those at the corners.
  template <class Function>
  [[nodiscard]] Step combined(const Step& y, Function function, double new_radius) const {
    const auto [lowest, highest] = std::minmax(
        {function(low(), y.low()), function(low(), y.high()), function(high(), y.low()), function(high(), y.high())});
    Step result{function(first, y.first), function(last, y.last), 0, new_radius};
    // Without a sine in it, it only rises or only falls too.
    if (bulge != 0 || y.bulge != 0) result.bulge = std::max(result.low() - lowest, highest - result.high());
    return result.checked();
  }
  Step operator*(const Step& y) const {
    if (!is_bounded_with(y)) return unbounded(y);
    return combined(y, std::multiplies{}, std::max(least() * y.radius, y.least() * radius));
  }
  Step operator/(const Step& y) const {
    if (y.kind == Kind::holds_zero) return {.kind = Kind::anything};
    if (!is_bounded_with(y) || y.least() == 0) return unbounded(y);
    const double smallest = least() / y.largest();
    const double own =
        smallest > 2 * highp_float.min_normal ? references::divide_bound.at(highp_float, 0, smallest) : 0;
    return combined(y, std::divides{},
                    std::max({own, radius / y.largest(), smallest * y.radius / (y.largest() + y.radius)}));
  }
  [[nodiscard]] static Step number(double x) { return {x, x}; }
  /// Two ways to write the same value.
  [[nodiscard]] Step either(const Step& y) const {
    if (kind != Kind::bounded) return kind == Kind::unknown ? y : *this;
    return y.kind == Kind::bounded && y.radius > radius ? y : *this;
  }

  /// Each piece of a bound grows with the argument and the result.
  [[nodiscard]] double least_bound(const references::ErrorBounds& bounds, const Step& result) const {
    return std::min(bounds.at(highp_float, least(), result.least()), bounds.at(highp_float, largest(), result.least()));
  }
  [[nodiscard]] Step sine(double (*function)(double)) const {
    // It leaves the line between its ends by at most an eighth of the square of their distance.
    const double span = last - first;
    Step result{function(first), function(last), span * span / 8};
    if (result.bulge > 1) result = {0, 0, 1};
    const double bound = least_bound(references::sine_bound, result);
    if (bound >= std::min(result.largest(), 1.0) && bound > 0x1p-8) return {.kind = Kind::holds_zero};
    result.radius = std::clamp(1 - result.largest(), 0.0, bound);
    return result;
  }
  [[nodiscard]] Step apply(Op op) const {
    if (kind == Kind::overflows && op == Op::sqrt) return {.kind = Kind::anything};
    if (kind != Kind::bounded) return unbounded(*this);
    if (op == Op::sin || op == Op::cos)
      return sine(op == Op::sin ? +[](double x) { return std::sin(x); } : +[](double x) { return std::cos(x); });
    if (op == Op::exp) {
      Step result{std::exp(first), std::exp(last)};
      result.radius = std::min(least_bound(references::exp_bound, result), result.least());
      return result.checked();
    }
    if (op == Op::log && high() <= radius / 2) return {.kind = Kind::anything};
    if (!(low() > 0)) return {.kind = Kind::unknown};
    if (op == Op::log) {
      Step result{std::log(first), std::log(last)};
      result.radius = std::max(least_bound(references::log_bound, result), radius / (high() + radius));
      return result;
    }
    if (op != Op::sqrt) throw std::logic_error("no margin is known for this step of a formula");
    // It is one divided by the inverse root.
    Step result{std::sqrt(first), std::sqrt(last)};
    result.radius = std::max(references::divide_bound.at(highp_float, 0, result.least()),
                             radius / (2 * std::sqrt(high() + radius)));
    return result;
  }
};

}  // namespace

bool has_margin(Op op) { return references::inherited::formula_of<Step>(op) != nullptr; }

Margin margin_of(Op op, double first, double last) {
  const Step result = references::inherited::formula_of<Step>(op)({first, last});
  // A little less, for the rounding of these doubles.
  return {result.kind == Step::Kind::bounded ? result.radius * (1 - 0x1p-10) : 0, result.kind == Step::Kind::anything};
}

}  // namespace glparity::sweeps
