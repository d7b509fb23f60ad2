#pragma once

#include "references/finite_rules.hpp"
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

/// See finite::cancelled.
Range cancelled(Range sum, const Range& shared, const Range& slope, const Range& other_slope,
                const Arithmetic& arithmetic);

// GLSL ES 3.20, section 5.12, lets a compiler expand and factor. Drivers do so in desktop GLSL too.

/// Whether `sum * factor`, multiplied term by term, may overflow or give NaN where it does not as written. NVIDIA
/// makes `k - x * k` of `(1.0 - x) * k`.
bool breaks_when_expanded(const Range& sum, const Range& factor, const Arithmetic& arithmetic);

/// The range of the product of the sums `x` and `y`, if it may also be computed as the sum of their terms' products.
Range expanded(Range product, const Range& x, const Range& y, const Arithmetic& arithmetic);

/// The range of a sum like `a * k + b * k`, if it may also be computed from the `cofactors`, `a + b`. `scale` bounds
/// `k`.
Range factored(const Range& sum, const Range& cofactors, double scale, const Arithmetic& arithmetic);

inline Range rounded_outward(double low, double high, const Arithmetic& arithmetic) {
  return finite::to_range(finite::rounded_outward(low, high, arithmetic));
}

/// A float held at the arithmetic's precision. Anything, if it may not fit.
Range narrow_float(const Range& x, const Arithmetic& arithmetic);

}  // namespace glparity::references::intervals
