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

/// The bounds that are values of the format: what a `precise` operation can be given.
Range representable(Range x, const Arithmetic& arithmetic) {
  const double low = arithmetic.round_up(x.low);
  const double high = arithmetic.round_down(x.high);
  if (arithmetic.precision == numeric::Precision::high && low <= high) {
    x.low = low;
    x.high = high;
  }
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

}  // namespace

Range cancelled(Range sum, const Range& shared, const Range& slope, const Range& other_slope,
                const Arithmetic& arithmetic) {
  const bool opposite = (slope.low > 0 && other_slope.high < 0) || (slope.high < 0 && other_slope.low > 0);
  if (!opposite || shared.additions != 0 || !(std::max(sum.size, shared.size) < arithmetic.max / 2)) return sum;
  // A compiler that sees the store may fuse a product into one of its uses, so the two agree only up to its rounding.
  const double width = shared.high - shared.low - (2 * arithmetic.unit * shared.size) - (2 * arithmetic.min_normal);
  // Where a bound was held at 0 to keep a sign, rounding lessens the slope instead.
  constexpr double sure_share = 1 - 0x1p-10;
  const double excess = (std::min(slope.least(), other_slope.least()) * width * sure_share) - arithmetic.min_normal;
  if (!(excess > 0) || 2 * excess >= sum.high - sum.low) return sum;
  sum.low += excess;
  sum.high -= excess;
  allow_flush(sum, arithmetic.min_normal);
  return sum;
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
  if (x.anything || x.magnitude() > arithmetic.max) return any_value();
  if (x.held <= arithmetic.precision) return x;
  Range result = x;
  result.held = arithmetic.precision;
  const Range rounded = rounded_outward(x.low, x.high, arithmetic);
  if (rounded.low == x.low && rounded.high == x.high) return result;
  result.low = rounded.low;
  result.high = rounded.high;
  result.size = std::max(x.size, rounded.size);
  result.big = std::max(x.big, rounded.big);
  result.small = std::min(x.small, rounded.small);
  result.computed = true;
  result.authority = std::max(x.authority, Authority::deqp);
  return result;
}

}  // namespace glparity::references::intervals
