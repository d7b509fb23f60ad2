#include "harness/judge/reach.hpp"
#include <cmath>

namespace glparity::judge {

using numeric::Number;

bool is_reachable(const model::KnownValue& reference, const ranges::Allowed& allowed, const model::Tolerance& tolerance,
                  const Leeway& leeway) {
  if (!reference.defined || allowed.anything) return true;
  const Number number = reference.number;
  const numeric::Scalar type = allowed.low.type;
  const double value = number.to_double();
  const Number nearest = number.type == type ? number : Number::from_double(type, value);
  if (allowed.admits(nearest) && (numeric::is_float(type) || nearest.to_double() == value)) return true;
  if (reference.other_neighbour && allowed.admits(Number::of(*reference.other_neighbour))) return true;
  if (reference.slack > 0) {
    // Rounding the decimal to its type has moved it by up to half a gap.
    const double slack = reference.slack + (numeric::format_of(type).ulp(value) / 2);
    if (value + slack >= allowed.low.to_double() && value - slack <= allowed.high.to_double()) return true;
  }
  return meets(tolerance, allowed.low, number, leeway) || meets(tolerance, allowed.high, number, leeway);
}

bool fails_as_not_finite(Number actual, std::optional<Number> plain, double expected, bool is_strict) {
  return (is_strict && misses_finite(actual, expected)) ||
         (plain && std::isnan(plain->to_double()) && misses_finite(*plain, expected));
}

}  // namespace glparity::judge
