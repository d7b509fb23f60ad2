#pragma once

#include "references/range.hpp"

/// Sums and products of floats, which drivers may regroup, fuse and round in any mode.
///
/// Rounding each result outward is not enough: with a = -c, Mesa computes `(c + a) + 1.7` as `c + (a + 1.7)`. So each
/// operation widens by what a rounding could cost anywhere in its sum, which `size` bounds. These are inline, as most
/// of a range run is spent in them.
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

/// True if every multiple of 2^grain up to `size` is a normal number of the format, so that no order rounds.
inline bool is_exact(double size, int grain, const Arithmetic& arithmetic) {
  const int top = std::clamp(grain + arithmetic.format.fraction_bits + 1, -1022, 1023);
  return size == 0 || (grain >= arithmetic.min_grain && size <= std::bit_cast<double>(std::uint64_t(top + 1023) << 52));
}

/// Terms of one sign keep it, however they are rounded.
inline void widen(Range& range, double error, const Arithmetic& arithmetic) {
  if (arithmetic.precision == Precision::low) error += arithmetic.unit;  // fixed point
  range.low = !range.mixed && range.low >= 0 ? std::max(range.low - error, 0.0) : range.low - error;
  range.high = !range.mixed && range.high <= 0 ? std::min(range.high + error, 0.0) : range.high + error;
  range.size = std::max(range.size, range.magnitude());
  allow_flush(range, arithmetic.min_normal);
}

inline Range add(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise = false) {
  Range sum{.low = x.low + y.low, .high = x.high + y.high, .size = x.size + y.size, .computed = true};
  if (precise || !(sum.size < arithmetic.max / 2)) return careful_add(x, y, arithmetic, precise);
  sum.additions = x.additions + y.additions + 1;
  sum.grain = std::min(x.grain, y.grain);
  sum.mixed = x.mixed || y.mixed || (std::min(x.low, y.low) < 0 && std::max(x.high, y.high) > 0);
  if (!is_exact(sum.size, sum.grain, arithmetic)) {
    // A term that moves to the front of the other operand's sum takes part in all of that sum's roundings.
    const double moved = (x.additions * y.size) + (y.additions * x.size);
    widen(sum, ((sum.size + moved) * arithmetic.unit) + (sum.mixed ? arithmetic.min_normal : 0), arithmetic);
    sum.grain = Range::no_grain;
  }
  sum.big = std::max(sum.size, 1.0);
  sum.small = sum.as_small_factor();
  return sum;
}

inline bool is_power_of_two(const Range& x) {
  return x.low == x.high && x.size == x.magnitude() && (std::bit_cast<std::uint64_t>(x.low) << 12) == 0;
}

inline Range multiply(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise = false) {
  // Multiplying the sizes would blow up in any recurrence.
  Range product{.size = std::max(x.size * y.magnitude(), x.magnitude() * y.size),
                .big = x.big * y.big,
                .small = x.small * y.small,
                .computed = true};
  if (precise || !(product.big < arithmetic.max / 2)) return careful_multiply(x, y, arithmetic, precise);
  const double a = x.low * y.low;
  const double b = x.low * y.high;
  const double c = x.high * y.low;
  const double d = x.high * y.high;
  product.low = std::min(std::min(a, b), std::min(c, d));
  product.high = std::max(std::max(a, b), std::max(c, d));
  product.additions = std::min(x.additions + y.additions, 1.0F);
  product.mixed = x.mixed || y.mixed;
  product.grain = static_cast<std::int16_t>(std::clamp<int>(x.grain + y.grain, Range::no_grain, Range::any_grain));
  // What underflows in some grouping is lost, and then scaled by the large factors.
  const double lost =
      product.small < arithmetic.min_normal ? std::min(arithmetic.min_normal * product.big, product.size) : 0;
  const bool only_scales = arithmetic.precision != Precision::low && (is_power_of_two(x) || is_power_of_two(y));
  if (lost != 0 || !(only_scales || is_exact(product.size, product.grain, arithmetic))) {
    widen(product, (product.size * arithmetic.unit) + lost, arithmetic);
    product.grain = Range::no_grain;
  }
  return product;
}

/// `x * x`, which is never negative.
inline Range square(const Range& x, const Arithmetic& arithmetic, bool precise = false) {
  if (x.anything) return x;
  Range magnitude = fresh(x.least(), x.magnitude(), x.grain);
  if (x.additions == 0) {
    magnitude.big = x.big;
    magnitude.small = x.small;
  }
  return multiply(magnitude, magnitude, arithmetic, precise);
}

/// `[low, high]` rounded outward, with overflow to the largest value or to infinity, and subnormals flushed.
Range rounded_outward(double low, double high, const Arithmetic& arithmetic);

/// A float held at the arithmetic's precision. Anything, if it may not fit.
Range narrow_float(const Range& x, const Arithmetic& arithmetic);

}  // namespace glparity::ranges
