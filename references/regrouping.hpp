#pragma once

#include "references/lanewise.hpp"
#include "references/range.hpp"

/// Sums and products of finite floats, which drivers may regroup, fuse and round in any mode.
///
/// Rounding each result outward is not enough: with a = -c, Mesa computes `(c + a) + 1.7` as `c + (a + 1.7)`. So each
/// operation widens by what a rounding could cost anywhere in its sum, which `size` bounds.
///
/// Most of a range run is spent here, so `T` is a double or a vector of them.
namespace glparity::references::regrouping {

using lanewise::greater;
using lanewise::lesser;

/// Has its owner copied a member at a time. GCC copies a plain structure of vectors through the stack, in halves of
/// them, and that takes longer than most rules.
struct Memberwise {
  Memberwise() = default;
  Memberwise(const Memberwise& /*other*/) {}  // NOLINT(modernize-use-equals-default)
  Memberwise& operator=(const Memberwise& /*other*/) {
    return *this;
  }  // NOLINT(modernize-use-equals-default,cert-oop54-cpp)
};

/// The parts of a Range that these rules need.
template <class T>
struct Bounded {
  T low, high, size, big, small, additions;
  T quantum;  ///< 2^grain: 0 if unknown, and infinity for zero
  T mixed;    ///< 0 or 1
  [[no_unique_address]] Memberwise memberwise;
};

inline Bounded<double> bounded(const Range& x) {
  const double quantum = x.grain > 1023 ? infinity : x.grain < -1022 ? 0 : power_of_two(x.grain);
  return {x.low, x.high, x.size, x.big, x.small, x.additions, quantum, x.mixed ? 1.0 : 0.0};
}

inline Range to_range(const Bounded<double>& x) {
  const auto exponent = static_cast<std::int16_t>((std::bit_cast<std::uint64_t>(x.quantum) >> 52) - 1023);
  return {.low = x.low,
          .high = x.high,
          .size = x.size,
          .big = x.big,
          .small = x.small,
          .additions = static_cast<float>(x.additions),
          .grain = exponent > 1023    ? Range::any_grain
                   : exponent < -1022 ? Range::no_grain
                                      : exponent,
          .mixed = x.mixed != 0,
          .computed = true};
}

template <class T>
T magnitude(const Bounded<T>& x) {
  return greater(-x.low, x.high);
}
template <class T>
T least(const Bounded<T>& x) {
  return greater(greater(x.low, -x.high), T{});
}

/// For a value that starts a product of its own; see `fresh`.
template <class T>
void start_product(Bounded<T>& x) {
  const T one = T{} + 1;
  x.big = greater(x.size, one);
  x.small = x.quantum >= 1 ? one : lesser(least(x), one);
}

/// Any subnormal may become 0.
template <class T>
void flush(Bounded<T>& x, double min_normal) {
  x.low = x.low < min_normal ? lesser(x.low, T{}) : x.low;
  x.high = x.high > -min_normal ? greater(x.high, T{}) : x.high;
}

/// Whether every multiple of the quantum up to the size is a normal number of the format, so that no order rounds.
template <class T>
auto is_exact(const Bounded<T>& x, const Arithmetic& arithmetic) {
  const auto steps = static_cast<double>(std::uint64_t{2} << arithmetic.format.fraction_bits);
  return (x.size == 0) | ((x.quantum >= arithmetic.min_normal) & (x.size <= x.quantum * steps));
}

/// Widens by `error` unless `exact`. Terms of one sign keep it, however they are rounded.
template <class T, class Condition>
void widen(Bounded<T>& x, Condition exact, T error, const Arithmetic& arithmetic) {
  if (arithmetic.precision == numeric::Precision::low) error += arithmetic.unit;  // fixed point
  error = exact ? T{} : error;
  x.quantum = exact ? x.quantum : T{};
  const T low = x.low - error;
  const T high = x.high + error;
  // Mostly no lane comes near 0. The processor guesses that, and need not wait for the rest.
  if (!lanewise::all_at_least(greater(low, -high), lanewise::all<T>(arithmetic.min_normal))) [[unlikely]] {
    x.low = x.mixed == 0 && x.low >= 0 ? greater(low, T{}) : low;
    x.high = x.mixed == 0 && x.high <= 0 ? lesser(high, T{}) : high;
    x.size = greater(magnitude(x), x.size);
    return flush(x, arithmetic.min_normal);
  }
  x.low = low;
  x.high = high;
  x.size = greater(magnitude(x), x.size);
}

/// Whether the result of `add` or `multiply` holds: nothing in it was infinite, or came near overflow.
template <class T>
auto is_regular(const Bounded<T>& x, const Arithmetic& arithmetic) {
  return (x.size < arithmetic.max / 2) & (x.big < arithmetic.max / 2);
}

template <class T>
Bounded<T> negate(Bounded<T> x) {
  const T low = x.low;
  x.low = -x.high;
  x.high = -low;
  return x;
}

template <class T>
Bounded<T> add(const Bounded<T>& x, const Bounded<T>& y, const Arithmetic& arithmetic) {
  Bounded<T> sum{.low = x.low + y.low,
                 .high = x.high + y.high,
                 .size = x.size + y.size,
                 .additions = x.additions + y.additions + 1,
                 .quantum = lesser(x.quantum, y.quantum)};
  sum.mixed = lesser(x.low, y.low) < 0 && greater(x.high, y.high) > 0 ? T{} + 1 : greater(x.mixed, y.mixed);
  // A term that moves to the front of the other operand's sum takes part in all of that sum's roundings.
  const T moved = (x.additions * y.size) + (y.additions * x.size);
  widen(sum, is_exact(sum, arithmetic), ((sum.size + moved) * arithmetic.unit) + (sum.mixed * arithmetic.min_normal),
        arithmetic);
  start_product(sum);
  return sum;
}

template <class T>
Bounded<T> multiply(const Bounded<T>& x, const Bounded<T>& y, const Arithmetic& arithmetic) {
  const T a = x.low * y.low;
  const T b = x.low * y.high;
  const T c = x.high * y.low;
  const T d = x.high * y.high;
  Bounded<T> product{.low = lesser(lesser(a, b), lesser(c, d)),
                     .high = greater(greater(a, b), greater(c, d)),
                     // Multiplying the sizes would blow up in any recurrence.
                     .size = greater(x.size * magnitude(y), magnitude(x) * y.size),
                     .big = x.big * y.big,
                     .small = x.small * y.small,
                     .additions = lesser(x.additions + y.additions, T{} + 1),
                     .mixed = greater(x.mixed, y.mixed)};
  if (arithmetic.type == numeric::Scalar::f64) {
    // The bounds are doubles too, and underflow along with the product.
    product.size += x.size != 0 && y.size != 0 ? T{} + (2 * std::numeric_limits<double>::denorm_min()) : T{};
  }
  product.quantum = product.size == 0 ? T{} + infinity : x.quantum * y.quantum;
  // What underflows in some grouping is lost, and then scaled by the large factors.
  const T lost =
      product.small < arithmetic.min_normal ? lesser(arithmetic.min_normal * product.big, product.size) : T{};
  // Multiplied out, a sum may lose a term that underflows. In fixed point that is an ordinary rounding.
  const T flushed = product.additions * (arithmetic.precision == numeric::Precision::low ? 0 : arithmetic.min_normal);
  // A factor that is a power of two rounds nothing, except in fixed point.
  const double scaling = arithmetic.precision == numeric::Precision::low ? -1 : 1;
  const auto only_scales =
      ((x.low == x.high) & (x.size * scaling == x.quantum)) | ((y.low == y.high) & (y.size * scaling == y.quantum));
  const auto keeps_terms = (flushed <= product.size * arithmetic.unit) | (product.size == 0);
  widen(product, lost == 0 && ((only_scales & keeps_terms) || is_exact(product, arithmetic)),
        (product.size * arithmetic.unit) + lost + flushed, arithmetic);
  return product;
}

/// What to multiply by itself for `x * x`: that is never negative, unless it is the `expanded` square of a sum.
template <class T>
Bounded<T> root_of_square(const Bounded<T>& x) {
  Bounded<T> factor{.low = least(x), .high = magnitude(x), .size = magnitude(x), .quantum = x.quantum};
  start_product(factor);
  factor.big = x.additions == 0 ? x.big : factor.big;
  factor.small = x.additions == 0 ? x.small : factor.small;
  return factor;
}

}  // namespace glparity::references::regrouping
