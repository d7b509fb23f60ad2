#pragma once

#include "references/regrouping.hpp"

/// Sums, products and roundings of floats. regrouping.hpp has the model.
namespace glparity::references::intervals {

/// The cases with infinities, overflow or `precise`, which are rare and slower.
Range careful_add(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise);
Range careful_multiply(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise);

inline Range negate(Range x) {
  const double low = x.low;
  x.low = -x.high;
  x.high = -low;
  x.computed = true;
  return x;
}

inline Range add(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise = false) {
  using namespace regrouping;
  const Bounded<double> sum = regrouping::add(bounded(x), bounded(y), arithmetic);
  return !precise && is_regular(sum, arithmetic) ? to_range(sum) : careful_add(x, y, arithmetic, precise);
}

inline Range multiply(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise = false) {
  using namespace regrouping;
  const Bounded<double> product = regrouping::multiply(bounded(x), bounded(y), arithmetic);
  return !precise && is_regular(product, arithmetic) ? to_range(product) : careful_multiply(x, y, arithmetic, precise);
}

inline Range square(const Range& x, const Arithmetic& arithmetic, bool precise = false) {
  const Range factor = regrouping::to_range(regrouping::root_of_square(regrouping::bounded(x)));
  return x.anything ? x : multiply(factor, factor, arithmetic, precise);
}

/// The range of a sum whose two terms depend on `shared`, with these slopes. If their signs differ, the terms cannot
/// both be at the top of their ranges.
Range cancelled(Range sum, const Range& shared, const Range& slope, const Range& other_slope,
                const Arithmetic& arithmetic);

/// `[low, high]` rounded outward, with overflow to the largest value or to infinity, and subnormals flushed.
inline Range rounded_outward(double low, double high, const Arithmetic& arithmetic) {
  if (std::isnan(low) || std::isnan(high)) return any_value();
  if (arithmetic.precision != numeric::Precision::high && std::max(-low, high) > arithmetic.max) return any_value();
  const double below = std::min(arithmetic.round_down(low), arithmetic.max);
  const double above = std::max(arithmetic.round_up(high), -arithmetic.max);
  return fresh(below < arithmetic.min_normal ? std::min(below, 0.0) : below,
               above > -arithmetic.min_normal ? std::max(above, 0.0) : above);
}

/// A float held at the arithmetic's precision. Anything, if it may not fit.
Range narrow_float(const Range& x, const Arithmetic& arithmetic);

}  // namespace glparity::references::intervals
