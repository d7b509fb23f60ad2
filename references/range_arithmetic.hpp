#pragma once

#include "references/regrouping.hpp"

/// Sums, products and roundings of floats. regrouping.hpp has the model.
namespace glparity::ranges {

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

/// `[low, high]` rounded outward, with overflow to the largest value or to infinity, and subnormals flushed.
Range rounded_outward(double low, double high, const Arithmetic& arithmetic);

/// A float held at the arithmetic's precision. Anything, if it may not fit.
Range narrow_float(const Range& x, const Arithmetic& arithmetic);

}  // namespace glparity::ranges
