#include "references/range_arithmetic.hpp"

#include <array>

namespace glparity::references::intervals {
namespace {

/// Bounds of an exact result that was rounded to `nearest`, leaving `rest`.
std::array<double, 2> around(double nearest, double rest) {
  return {rest < 0 ? std::nextafter(nearest, -infinity) : nearest,
          rest > 0 ? std::nextafter(nearest, infinity) : nearest};
}

std::array<double, 2> exact_sum(double a, double b) {
  const double sum = a + b;
  const double part = sum - a;
  return around(sum, (a - (sum - part)) + (b - part));
}

std::array<double, 2> exact_product(double a, double b) { return around(a * b, std::fma(a, b, -(a * b))); }

Range representable(Range x, const Arithmetic& arithmetic) {
  finite::make_representable(x.low, x.high, arithmetic);
  return x;
}

/// An operation on finite operands may overflow to the largest value as well; one on an infinity may not.
Range finished(double low, double high, bool is_infinite, const Arithmetic& arithmetic) {
  if (std::isnan(low) || std::isnan(high)) return any_value();
  Range result = is_infinite ? fresh(low, high) : rounded_outward(low, high, arithmetic);
  if (result.is_point()) result.grain = grain_of(result.low);
  return result;
}

bool is_infinite(const Range& x) { return x.least() == infinity; }

/// Terms of one sign keep it.
Range widened(Range x, double error) {
  x.low = !x.mixed && x.low >= 0 ? std::max(x.low - error, 0.0) : x.low - error;
  x.high = !x.mixed && x.high <= 0 ? std::min(x.high + error, 0.0) : x.high + error;
  x.size = std::max(x.size, x.magnitude());
  x.big = std::max(x.big, x.magnitude());
  x.small = std::min(x.small, x.least());
  x.grain = Range::no_grain;
  return x;
}

}  // namespace

Range cancelled(Range sum, const Range& shared, const Range& slope, const Range& other_slope,
                const Arithmetic& arithmetic) {
  using regrouping::bounded;
  const auto narrower =
      finite::cancelled(bounded(sum), bounded(shared), bounded(slope), bounded(other_slope), arithmetic);
  sum.low = narrower.low;
  sum.high = narrower.high;
  return sum;
}

bool breaks_when_expanded(const Range& sum, const Range& factor, const Arithmetic& arithmetic) {
  if (sum.additions == 0) return false;
  // The size then says nothing of a finite term, which may overflow towards the other infinity.
  if (std::isinf(sum.size)) return sum.mixed && factor.magnitude() > 1;
  return factor.magnitude() == infinity || (sum.mixed && sum.size * factor.magnitude() > arithmetic.max);
}

Range expanded(Range product, const Range& x, const Range& y, const Arithmetic& arithmetic) {
  const double size = x.size * y.size;
  if (product.anything || std::isinf(product.magnitude()) || size == 0) return product;
  if (size > arithmetic.max) return any_value();
  const int grain = x.grain + y.grain;
  if (grain >= arithmetic.min_grain && size <= std::ldexp(2.0, grain + arithmetic.format.fraction_bits)) return product;
  // The four products together round once at that size, and so does each of the three sums.
  product.mixed = product.mixed || x.mixed || y.mixed;
  product.size = std::max(product.size, size);
  return widened(product, 4 * size * arithmetic.unit);
}

Range factored(const Range& sum, const Range& cofactors, double scale, const Arithmetic& arithmetic) {
  if (sum.anything || std::isinf(sum.magnitude())) return sum;
  if (cofactors.anything || cofactors.magnitude() > arithmetic.max) return any_value();
  const bool may_vanish =
      cofactors.mixed && cofactors.least() < arithmetic.min_normal && cofactors.grain < arithmetic.min_grain;
  return may_vanish ? widened(sum, arithmetic.min_normal * scale) : sum;
}

Range careful_add(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise) {
  if (x.anything || y.anything || std::isnan(x.low + y.high) || std::isnan(x.high + y.low)) return any_value();
  const bool infinite = is_infinite(x) || is_infinite(y);
  const bool is_pair = precise || infinite || x.additions + y.additions == 0;
  const bool one_sign = !x.mixed && !y.mixed && (std::min(x.low, y.low) >= 0 || std::max(x.high, y.high) <= 0);
  const double size = x.size + y.size;
  if (!is_pair && !one_sign && size > arithmetic.max) return any_value();  // some grouping overflows

  const Range a = precise ? representable(x, arithmetic) : x;
  const Range b = precise ? representable(y, arithmetic) : y;
  const double error = precise || std::isinf(size) ? 0 : size * (x.additions + y.additions + 1) * arithmetic.unit;
  Range sum = finished(exact_sum(a.low, b.low)[0] - error, exact_sum(a.high, b.high)[1] + error, infinite, arithmetic);
  if (precise || sum.anything) return sum;
  sum.size = std::max(sum.size, size);
  sum.additions = x.additions + y.additions + 1;
  sum.mixed = !one_sign;
  return sum;
}

Range careful_multiply(const Range& x, const Range& y, const Arithmetic& arithmetic, bool precise) {
  const auto is_nan = [](const Range& a, const Range& b) { return a.magnitude() == infinity && b.contains(0); };
  if (x.anything || y.anything || is_nan(x, y) || is_nan(y, x)) return any_value();
  if (!precise && (breaks_when_expanded(x, y, arithmetic) || breaks_when_expanded(y, x, arithmetic)))
    return any_value();
  const Range a = precise ? representable(x, arithmetic) : x;
  const Range b = precise ? representable(y, arithmetic) : y;
  double low = infinity;
  double high = -infinity;
  for (const double p : {a.low, a.high}) {
    for (const double q : {b.low, b.high}) {
      const auto [below, above] = exact_product(p, q);
      low = std::min(low, below);
      high = std::max(high, above);
    }
  }
  const bool infinite = is_infinite(x) || is_infinite(y);
  if (precise || infinite) return finished(low, high, infinite, arithmetic);

  // Mesa gives infinity for `(a * 2^64) * 2^64` at a = 2^-100.
  const auto is_single = [](const Range& factor) { return factor.big <= std::max(factor.magnitude(), 1.0); };
  const double big = x.big * y.big;
  if (big > arithmetic.max && !(is_single(x) && is_single(y))) return any_value();
  const double size = std::max(x.size * y.magnitude(), x.magnitude() * y.size);
  const double lost = x.small * y.small < arithmetic.min_normal ? std::min(arithmetic.min_normal * big, size) : 0;
  const double error = std::isinf(size) ? 0 : (size * arithmetic.unit) + lost;
  const bool mixed = x.mixed || y.mixed;
  Range product = finished(!mixed && low >= 0 ? std::max(low - error, 0.0) : low - error,
                           !mixed && high <= 0 ? std::min(high + error, 0.0) : high + error, false, arithmetic);
  if (product.anything) return product;
  product.size = std::max(product.size, size);
  product.big = std::max(product.big, big);
  product.small = std::min(product.small, x.small * y.small);
  product.mixed = mixed;
  return product;
}

Range narrow_float(const Range& x, const Arithmetic& arithmetic) {
  // Unlike mediump, a float16_t holds the infinities.
  if (arithmetic.precision == numeric::Precision::half && !x.anything && std::isinf(x.magnitude())) {
    if (x.low == x.high) return x;
    Range rest = narrow_float(fresh(std::max(x.low, -arithmetic.max), std::min(x.high, arithmetic.max)), arithmetic);
    if (rest.anything) return rest;
    return join(x, rest, arithmetic.type);
  }
  // A constant that is too large for it, as where a maximum starts at -FLT_MAX, becomes the largest value or infinity.
  if (arithmetic.precision == numeric::Precision::half && !x.anything && !x.computed && x.low == x.high &&
      x.magnitude() > arithmetic.max) {
    Range beyond = x.low > 0 ? fresh(arithmetic.max, infinity) : fresh(-infinity, -arithmetic.max);
    beyond.authority = Authority::policy;
    return beyond;
  }
  const auto narrowed = finite::narrow(regrouping::bounded(x), x.held <= arithmetic.precision, arithmetic);
  if (x.anything || narrowed.anything) return any_value();
  Range result = x;
  if (narrowed.is_rounded) {
    result = regrouping::to_range(narrowed.range);
    result.origin = x.origin;
    result.authority =
        std::max(x.authority, arithmetic.precision == numeric::Precision::half ? Authority::vulkan : Authority::deqp);
  }
  result.held = std::min(x.held, arithmetic.precision);
  return result;
}

}  // namespace glparity::references::intervals
