#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "references/error_bound.hpp"
#include "references/op.hpp"
#include "references/regrouping.hpp"
#include "references/series.hpp"

/// The range rules of the common float operations other than sums and products, for a `T` that is a double or a vector
/// of them. No operand may be anything. range_functions.hpp applies them to a Range, after its few special cases.
namespace glparity::references::finite {

using lanewise::all;
using lanewise::greater;
using lanewise::lesser;
using lanewise::Truth;
using regrouping::Bounded;
using regrouping::least;
using regrouping::magnitude;

template <class T>
struct Outcome {
  Bounded<T> range;
  Truth<T> anything{};  ///< GLSL promises nothing, and `range` means nothing
};

inline Range to_range(const Outcome<double>& x) { return x.anything ? any_value() : regrouping::to_range(x.range); }

template <class T>
Bounded<T> select(Truth<T> holds, const Bounded<T>& a, const Bounded<T>& b) {
  return {holds ? a.low : b.low,         holds ? a.high : b.high,   holds ? a.size : b.size,
          holds ? a.big : b.big,         holds ? a.small : b.small, holds ? a.additions : b.additions,
          holds ? a.quantum : b.quantum, holds ? a.mixed : b.mixed};
}

template <class T>
T straddles_zero(T low, T high) {
  return low < 0 && high > 0 ? all<T>(1) : T{};
}

/// See references::fresh.
template <class T>
Bounded<T> fresh(T low, T high, T quantum = T{}) {
  Bounded<T> x{.low = low, .high = high, .size = greater(high, -low), .quantum = quantum};
  x.mixed = straddles_zero(low, high);
  regrouping::start_product(x);
  return x;
}

template <class T>
Bounded<T> zero() {
  return fresh(T{}, T{}, all<T>(infinity));
}

/// See references::any_value.
template <class T>
Bounded<T> unbounded() {
  Bounded<T> x = fresh(all<T>(-infinity), all<T>(infinity));
  x.small = all<T>(1);
  return x;
}

/// The value of the lowest bit that is set.
template <class T>
T quantum_of(T x) {
  const T size = lanewise::abs(x);
  // Clearing the lowest bit of the fraction takes away the quantum. A power of two has no such bit.
  const auto bits = lanewise::bits_of(size);
  const T lowest_bit = size - std::bit_cast<T>(bits & (bits - 1));
  return x == 0 ? all<T>(infinity) : (bits << 12) == 0 ? size : lowest_bit;
}

template <class T>
Bounded<T> point(T x) {
  return fresh(x, x, quantum_of(x));
}

template <class T>
Bounded<T> cut(const Bounded<T>& x, T lowest, T highest) {
  return fresh(lanewise::clamped(x.low, lowest, highest), lanewise::clamped(x.high, lowest, highest));
}

template <class T>
Outcome<T> not_negative(const Outcome<T>& x) {
  return {cut(x.range, T{}, all<T>(infinity)), x.anything};
}

/// `[low, high]` rounded outward, with overflow to the largest value or to infinity, and subnormals flushed.
template <class T>
Outcome<T> rounded_outward(T low, T high, const Arithmetic& a) {
  const bool is_highp_float = a.type == numeric::Scalar::f32 && a.precision == numeric::Precision::high;
  if (is_highp_float && !lanewise::any(a.is_unusual(low) || a.is_unusual(high)))
    return {fresh(Arithmetic::cut_down(low), -Arithmetic::cut_down(-high))};
  Truth<T> anything = lanewise::is_nan(low) || lanewise::is_nan(high);
  if (a.precision != numeric::Precision::high) anything = anything || greater(high, -low) > a.max;
  const T below = lesser(all<T>(a.max), a.round_down(low));
  const T above = greater(all<T>(-a.max), a.round_up(high));
  return {fresh(below < a.min_normal ? lesser(T{}, below) : below, above > -a.min_normal ? greater(T{}, above) : above),
          anything};
}

/// The bounds that are values of the format: what a `precise` operation can be given.
template <class T>
void make_representable(T& low, T& high, const Arithmetic& a) {
  if (a.precision != numeric::Precision::high) return;
  const T above = a.round_up(low);
  const T below = a.round_down(high);
  low = above <= below ? above : low;
  high = above <= below ? below : high;
}

template <class T>
T error_at(const ErrorBounds& bounds, const Arithmetic& a, T x, T exact) {
  return lanewise::abs(exact) == infinity ? T{} : bounds.in_lanes(a, x, exact);
}

/// The error at one `end` of exact results that reach to `other`. Past a power of two a ULP doubles, so that a result
/// from just inside may land further out than that of the end.
template <class T>
T error_at_end(const ErrorBounds& bounds, const Arithmetic& a, T x, T end, T other) {
  const T error = error_at(bounds, a, x, end);
  const T inside = lanewise::clamped(other, end - error, end + error);
  const Truth<T> is_past = lanewise::binade_of(lanewise::abs(inside)) >= lanewise::abs(end) && inside != end;
  return lanewise::any(is_past) ? greater(error, error_at(bounds, a, x, inside)) : error;
}

/// The smallest range that holds both.
template <class T>
Bounded<T> join(const Bounded<T>& x, const Bounded<T>& y) {
  const T low = lesser(y.low, x.low);
  const T high = greater(y.high, x.high);
  return {low,
          high,
          greater(y.size, x.size),
          greater(y.big, x.big),
          lesser(y.small, x.small),
          greater(y.additions, x.additions),
          lesser(y.quantum, x.quantum),
          greater(greater(x.mixed, y.mixed), straddles_zero(low, high))};
}

/// Whether GLSL bounds the error of a division by `y`.
template <class T>
Truth<T> is_divisor(const Bounded<T>& y, const Arithmetic& a) {
  if (a.precision == numeric::Precision::low) return Truth<T>{};
  const double most = a.precision >= numeric::Precision::half ? 1 / a.min_normal : a.max / 4;
  return least(y) >= a.min_normal && magnitude(y) <= most;
}

/// Neither operand may be surely infinite.
template <class T>
Outcome<T> divide(const Bounded<T>& x, const Bounded<T>& y, const Arithmetic& a) {
  const T nearest = least(y);
  const T furthest = magnitude(y);
  const T lowest = y.low > 0 ? x.low : -x.high;
  const T highest = y.low > 0 ? x.high : -x.low;
  const T low = lowest / (lowest < 0 ? nearest : furthest);
  const T high = highest / (highest > 0 ? nearest : furthest);
  const T largest = greater(-low, high);
  const T size = x.size / nearest;
  const T big = x.big * greater(1 / y.small, all<T>(1));
  const T small = x.small / y.big;
  // A numerator that is itself a sum or product may be regrouped around the division.
  const Truth<T> is_single = x.size == magnitude(x) && x.quantum != 0 && y.quantum != 0;
  Truth<T> overflows = x.additions > 0 && x.mixed != 0 && size > a.max;
  T lower = low - error_at_end(divide_bound, a, T{}, low, high);
  T upper = high + error_at_end(divide_bound, a, T{}, high, low);
  if (lanewise::any(!is_single)) {
    overflows = overflows || (!is_single && big > a.max && largest <= a.max);
    const T regrouped = is_single || size == infinity ? T{} : (size + (2.5 * (size - largest))) * a.unit;
    const T lost = !is_single && small < a.min_normal ? lesser(size, a.min_normal * big) : T{};
    lower = lower - regrouped - lost;
    upper = upper + regrouped + lost;
  }
  const Outcome<T> rounded = rounded_outward(lower, upper, a);
  Bounded<T> quotient = cut(rounded.range, x.mixed == 0 && low >= 0 ? T{} : all<T>(-infinity),
                            x.mixed == 0 && high <= 0 ? T{} : all<T>(infinity));
  quotient.size = greater(size, quotient.size);
  quotient.big = greater(big, quotient.big);
  quotient.small = lesser(small, quotient.small);
  quotient.mixed = x.mixed;
  if (lanewise::any(x.size == 0)) quotient = select(x.size == 0, zero<T>(), quotient);
  return {quotient, !is_divisor(y, a) || (x.size != 0 && (overflows || rounded.anything))};
}

/// A function of one argument that only rises or only falls on `[low, high]`.
template <class T, class Function>
Outcome<T> monotonic(const ErrorBounds& bounds, Function function, T low, T high, const Arithmetic& a) {
  const T first = function(low);
  const T second = lanewise::any(low != high) ? function(high) : first;
  const T first_error = error_at_end(bounds, a, low, first, second);
  const T second_error = error_at_end(bounds, a, high, second, first);
  return rounded_outward(lesser(second - second_error, first - first_error),
                         greater(second + second_error, first + first_error), a);
}

template <class T>
Outcome<T> inverse_sqrt(const Bounded<T>& x, const Arithmetic& a) {
  const auto function = [](T v) { return 1 / lanewise::sqrt(v); };
  const Outcome<T> result = not_negative(monotonic(inverse_sqrt_bound, function, x.low, x.high, a));
  return {result.range, result.anything || x.low <= 0};
}

template <class T>
Outcome<T> sqrt(const Bounded<T>& x, const Arithmetic& a) {
  // lowp has no division with a bound, and no room for the inverse root.
  const Arithmetic& inner =
      a.precision == numeric::Precision::low ? arithmetic_of(a.type, numeric::Precision::medium) : a;
  const T normal = all<T>(inner.min_normal);
  Outcome<T> inverse = inverse_sqrt(fresh(greater(normal, x.low), greater(normal, x.high)), inner);
  inverse.range.quantum = all<T>(1);
  const Outcome<T> root = divide(fresh(all<T>(1), all<T>(1), all<T>(1)), inverse.range, inner);
  const Outcome<T> rounded = rounded_outward(x.low < normal ? T{} : root.range.low, root.range.high, a);
  return {select(x.high == 0, zero<T>(), rounded.range),
          x.low < 0 || x.high == infinity || (x.high != 0 && (inverse.anything || root.anything || rounded.anything))};
}

template <Op op, class T>
Outcome<T> exponential(const Bounded<T>& x, const Arithmetic& a) {
  // Beyond these the result has long been 0 or infinite, and only the bound would grow.
  const Bounded<T> near = cut(x, all<T>(-200), all<T>(200));
  const auto function = [](T v) { return op == Op::exp ? series::exp(v) : series::exp2(v); };
  const Outcome<T> power = not_negative(monotonic(exp_bound, function, near.low, near.high, a));
  return {select(x.high == -infinity, zero<T>(), power.range), power.anything};
}

template <Op op, class T>
Outcome<T> logarithm(const Bounded<T>& x, const Arithmetic& a) {
  const auto function = [](T v) { return v < infinity ? (op == Op::log ? series::log(v) : series::log2(v)) : v; };
  Outcome<T> result = monotonic(log_bound, function, x.low, x.high, a);
  for (const double edge : {0.5, 2.0}) {  // where the bound changes its kind
    const Truth<T> is_inside = x.low <= edge && edge <= x.high;
    if (!lanewise::any(is_inside)) continue;
    const Bounded<T> there = monotonic(log_bound, function, all<T>(edge), all<T>(edge), a).range;
    result.range = select(is_inside, join(result.range, there), result.range);
  }
  // Drivers make a product of it, with `log2` as one factor.
  if constexpr (op == Op::log) result.range.big = greater(magnitude(result.range) * std::numbers::log2e, all<T>(1));
  const Truth<T> is_infinite = least(x) == infinity;
  return {select(is_infinite, x, result.range),
          !is_infinite && (result.anything || x.low < std::numeric_limits<double>::min())};
}

/// `multiply` gives the Outcome of a product.
template <class T, class Multiply>
Outcome<T> pow(const Bounded<T>& x, const Bounded<T>& y, const Arithmetic& a, Multiply multiply) {
  const Bounded<T> positive = select(x.low == 0, fresh(lesser(all<T>(a.min_normal), x.high), x.high), x);
  const Outcome<T> doublings = logarithm<Op::log2>(positive, a);
  const Outcome<T> exponent = multiply(y, doublings.range);
  const Outcome<T> power = exponential<Op::exp2>(exponent.range, a);
  const Bounded<T> from_zero = select(x.high == 0, zero<T>(), fresh(T{}, power.range.high));
  return {select(x.low == 0, from_zero, power.range),
          x.low < 0 || (x.low == 0 && y.low <= 0) ||
              (x.high != 0 && (doublings.anything || exponent.anything || power.anything))};
}

template <Op op, class T>
Outcome<T> sine(const Bounded<T>& x, const Arithmetic& a) {
  using std::numbers::pi;
  const auto function = [](T v) {
    const T near = op == Op::sin ? series::sin(v) : series::cos(v);
    const Truth<T> is_far = lanewise::abs(v) > series::largest_angle;
    if (!lanewise::any(is_far)) return near;
    return is_far ? lanewise::each([](double far) { return op == Op::sin ? std::sin(far) : std::cos(far); }, v) : near;
  };
  T low = function(x.low);
  T high = low;
  if (lanewise::any(x.low != x.high)) {
    const auto reaches = [&x](double phase) {
      return x.low != x.high && lanewise::ceil((x.low - phase) / (2 * pi)) <= (x.high - phase) / (2 * pi);
    };
    const double peak = op == Op::sin ? pi / 2 : 0;
    const T second = function(x.high);
    low = reaches(peak + pi) ? all<T>(-1) : lesser(second, low);
    high = reaches(peak) ? all<T>(1) : greater(second, high);
  }
  const T error = error_at(sine_bound, a, magnitude(x), greater(high, -low));
  const Outcome<T> result = rounded_outward(greater(all<T>(-1), low - error), lesser(all<T>(1), high + error), a);
  return {result.range, result.anything || magnitude(x) == infinity};
}

template <class T>
Bounded<T> absolute(const Bounded<T>& x) {
  Bounded<T> result = x;
  result.low = greater(T{}, greater(-x.high, x.low));
  result.high = greater(x.high, -x.low);
  result.mixed = T{};
  return result;
}

template <class T>
struct Extremum {
  Bounded<T> range;
  Truth<T> keeps_x;  ///< it may go on with the history of that operand
  Truth<T> keeps_y;
  Truth<T> is_fresh;  ///< and so has no history after all
};

/// Mesa turns `min(a + b, a + c)` into `a + min(b, c)`, so the history of the operands goes on.
template <Op op, class T>
Extremum<T> extremum(const Bounded<T>& x, const Bounded<T>& y) {
  constexpr bool is_min = op == Op::min;
  const Truth<T> x_wins = is_min ? x.high < y.low : x.low > y.high;
  const Truth<T> y_wins = is_min ? y.high < x.low : y.low > x.high;
  // The loser's terms count only if it is a sum too: `min(x, 1e30)` must not make x's error that of 1e30.
  const Truth<T> only_x = x_wins && y.additions == 0;
  const Truth<T> only_y = y_wins && x.additions == 0;
  Bounded<T> result = select(only_x, x, select(only_y, y, join(x, y)));
  result.low = is_min ? lesser(y.low, x.low) : greater(y.low, x.low);
  result.high = is_min ? lesser(y.high, x.high) : greater(y.high, x.high);
  const auto keeps_sign = [](const Bounded<T>& v) { return (is_min ? v.high <= 0 : v.low >= 0) && v.mixed == 0; };
  result.mixed = keeps_sign(x) || keeps_sign(y) ? T{} : result.mixed;
  const Truth<T> is_fresh = result.low == result.high && ((x_wins && x.additions == 0) || (y_wins && y.additions == 0));
  return {select(is_fresh, fresh(result.low, result.high, quantum_of(result.low)), result), !only_y, !only_x, is_fresh};
}

template <Op op, class T>
Bounded<T> whole_number(const Bounded<T>& x) {
  const auto round = [](T v) {
    if constexpr (op == Op::floor) return lanewise::floor(v);
    if constexpr (op == Op::ceil) return lanewise::ceil(v);
    if constexpr (op == Op::trunc) return lanewise::trunc(v);
    if constexpr (op == Op::round_even) return lanewise::round_even(v);
    if constexpr (op == Op::round) return v - lanewise::floor(v) <= 0.5 ? lanewise::floor(v) : lanewise::ceil(v);
  };
  const T low = round(x.low);
  const T high = op == Op::round ? -round(-x.high) : round(x.high);  // a tie goes either way
  return fresh(low, high, low == high ? quantum_of(low) : all<T>(1));
}

template <class T>
Outcome<T> fract(const Bounded<T>& x, const Arithmetic& a) {
  const T whole = lanewise::floor(x.low);
  T low = x.low;
  T high = x.high;
  make_representable(low, high, a);
  // Just below 0 the difference does not fit a double. `outward` leads to the next double beyond it.
  const auto difference = [whole](T v, double outward) {
    const T nearest = v - whole;
    const auto bits = lanewise::bits_of(nearest);
    return (v - (nearest + whole)) * outward > 0 ? std::bit_cast<T>(outward > 0 ? bits + 1 : bits - 1) : nearest;
  };
  const Bounded<T> rest = cut(rounded_outward(difference(low, -1), difference(high, 1), a).range, T{}, all<T>(1));
  return {select(whole == lanewise::floor(x.high), rest, fresh(T{}, all<T>(1))), magnitude(x) == infinity};
}

/// To an integer type that holds `lowest` to `highest`.
template <class T>
Outcome<T> to_integer(const Bounded<T>& x, double lowest, double highest) {
  const Bounded<T> whole = fresh(lanewise::trunc(x.low) + 0.0, lanewise::trunc(x.high) + 0.0, all<T>(1));
  return {whole, whole.low < lowest || whole.high > highest || (x.low != x.high && whole.size >= 0x1p53)};
}

/// `quantum` is what is known of any value of the operand's type.
template <class T>
Outcome<T> to_float(T low, T high, double quantum, const Arithmetic& a) {
  Outcome<T> result = rounded_outward(low, high, a);
  result.range.quantum = result.range.low == result.range.high ? quantum_of(result.range.low) : all<T>(quantum);
  return result;
}

template <class T>
struct Narrowed : Outcome<T> {
  Truth<T> is_rounded;
};

/// A float held at the arithmetic's precision. Anything, if it may not fit.
template <class T>
Narrowed<T> narrow(const Bounded<T>& x, Truth<T> is_held_already, const Arithmetic& a) {
  Bounded<T> result = rounded_outward(x.low, x.high, a).range;
  const Truth<T> is_rounded = !is_held_already && (result.low != x.low || result.high != x.high);
  result = {result.low,
            result.high,
            greater(result.size, x.size),
            greater(result.big, x.big),
            lesser(result.small, x.small),
            x.additions,
            x.quantum,
            x.mixed};
  return {{select(is_rounded, result, x), magnitude(x) > a.max}, is_rounded};
}

/// The range of a sum whose two terms depend on `shared`, with these slopes. If their signs differ, the terms cannot
/// both be at the top of their ranges. Any of the four may be anything.
template <class T>
Bounded<T> cancelled(Bounded<T> sum, const Bounded<T>& shared, const Bounded<T>& slope, const Bounded<T>& other_slope,
                     const Arithmetic& a) {
  const Truth<T> opposite = (slope.low > 0 && other_slope.high < 0) || (slope.high < 0 && other_slope.low > 0);
  // A compiler that sees the store may fuse a product into one of its uses, so the two agree only up to its rounding.
  const T width = shared.high - shared.low - (2 * a.unit * shared.size) - (2 * a.min_normal);
  // Where a bound was held at 0 to keep a sign, rounding lessens the slope instead.
  constexpr double sure_share = 1 - 0x1p-10;
  const T excess = (lesser(least(other_slope), least(slope)) * width * sure_share) - a.min_normal;
  const Truth<T> applies = opposite && shared.additions == 0 && greater(shared.size, sum.size) < a.max / 2 &&
                           excess > 0 && 2 * excess < sum.high - sum.low;
  Bounded<T> narrower{.low = sum.low + excess, .high = sum.high - excess};
  regrouping::flush(narrower, a.min_normal);
  sum.low = applies ? narrower.low : sum.low;
  sum.high = applies ? narrower.high : sum.high;
  return sum;
}

}  // namespace glparity::references::finite
