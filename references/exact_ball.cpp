#include "references/exact_ball.hpp"

#include <algorithm>
#include <stdexcept>

#include "references/op_table.hpp"

namespace glparity::references {

using numeric::Number;

namespace {

using Decided = std::optional<Ball>;

/// Covers underflow, and is no subnormal, on which processors are slow.
constexpr double least_error = 0x1p-960;
/// The GNU C library's manual lists at most 2 ULP for each function that is used here.
constexpr double library_error = 0x1p-51;

bool is_point(const Ball& x) { return x.radius == 0; }
bool is_huge(const Ball& x) { return std::isinf(x.middle) && x.radius != 0; }
bool touches_zero(const Ball& x) { return !is_point(x) && std::fabs(x.middle) <= x.radius; }

/// At least one double away from the middle, so that rounding cannot shrink the ball.
double reach(const Ball& x) { return is_point(x) ? 0 : x.radius + (std::fabs(x.middle) * 0x1p-52); }
double low(const Ball& x) { return x.middle - reach(x); }
double high(const Ball& x) { return x.middle + reach(x); }

/// The result of finite operands, which may have overflowed.
Ball finite(double middle, double radius) { return {middle, std::isinf(middle) ? 1 : radius}; }

Ball add(const Ball& a, const Ball& b) {
  const double sum = a.middle + b.middle;
  const double part = sum - a.middle;
  const double lost = (a.middle - (sum - part)) + (b.middle - part);
  return finite(sum, a.radius + b.radius + std::fabs(lost));
}

Ball multiply(const Ball& a, const Ball& b) {
  const double product = a.middle * b.middle;
  const double carried = (std::fabs(a.middle) * b.radius) + ((std::fabs(b.middle) + b.radius) * a.radius);
  const bool is_zero = (a.middle == 0 && is_point(a)) || (b.middle == 0 && is_point(b));
  const double underflow = std::fabs(product) < 0x1p-900 && !is_zero ? least_error : 0;
  return finite(product, carried + std::fabs(std::fma(a.middle, b.middle, -product)) + underflow);
}

Decided divide(const Ball& a, const Ball& b) {
  if (touches_zero(b) || (b.middle == 0 && touches_zero(a))) return std::nullopt;
  const double quotient = a.middle / b.middle;
  if (b.middle == 0) return Ball(quotient);
  const double left = std::fabs(std::fma(-quotient, b.middle, a.middle));
  const double underflow = a.middle != 0 && std::min(std::fabs(quotient), std::fabs(a.middle)) < 0x1p-900 ? 1 : 0;
  return finite(quotient, ((left + a.radius + (std::fabs(quotient) * b.radius)) / (std::fabs(b.middle) - b.radius)) +
                              (underflow * (least_error + (std::fabs(quotient) * 0x1p-52))));
}

/// Any operation but a comparison, in double.
double approximate(Op op, double x, double y) {
  switch (op) {
      // clang-format off
    case Op::floor: return std::floor(x);
    case Op::ceil: return std::ceil(x);
    case Op::trunc: return std::trunc(x);
    case Op::round:
    case Op::round_even: return std::nearbyint(x);
    case Op::exponent: return x == 0 ? 0 : std::logb(x) + 1;
    case Op::sqrt: return std::sqrt(x);
    case Op::inverse_sqrt: return 1 / std::sqrt(x);
    case Op::exp: return std::exp(x);
    case Op::exp2: return std::exp2(x);
    case Op::log: return std::log(x);
    case Op::log2: return std::log2(x);
    case Op::pow: return std::pow(x, y);
    case Op::sin: return std::sin(x);
    case Op::cos: return std::cos(x);
    case Op::tan: return std::tan(x);
    case Op::asin: return std::asin(x);
    case Op::acos: return std::acos(x);
    case Op::atan: return std::atan(x);
    case Op::atan2: return std::atan2(x, y);
    case Op::sinh: return std::sinh(x);
    case Op::cosh: return std::cosh(x);
    case Op::tanh: return std::tanh(x);
    case Op::asinh: return std::asinh(x);
    case Op::acosh: return std::acosh(x);
    case Op::atanh: return std::atanh(x);
    // clang-format on
    default:
      throw std::logic_error("no such operation on balls");
  }
}

/// A function that is constant between its steps.
Decided stepped(Op op, const Ball& x) {
  if (x.whole && op != Op::exponent) return x;
  const double value = approximate(op, low(x), 0);
  if (is_point(x)) return Ball(value);
  return value == approximate(op, high(x), 0) && !(op == Op::exponent && touches_zero(x)) ? Decided(value)
                                                                                          : std::nullopt;
}

/// A function that is furthest from its middle value at a corner: a monotonic or convex one.
Decided smooth(Op op, const Ball& x, const Ball& y) {
  const double middle = approximate(op, x.middle, y.middle);
  const double own = (std::fabs(middle) * library_error) + least_error;
  if (is_point(x) && is_point(y)) {
    const bool is_pole = std::isinf(middle) && (x.middle == 0 || op == Op::atanh);
    const bool is_root = middle == 0 && (x.middle == 0 || x.middle == 1);
    return is_pole || is_root || std::isnan(middle) ? Ball(middle) : finite(middle, own);
  }
  const bool periodic = op == Op::sin || op == Op::cos || op == Op::tan;
  if (periodic && x.radius > 0.25) return std::nullopt;
  if (op == Op::sin || op == Op::cos) return Ball(middle, x.radius + own);
  if ((op == Op::pow || op == Op::atan2) && touches_zero(x)) return std::nullopt;
  double furthest = 0;
  for (int corner = 0; corner < (is_point(y) ? 2 : 4); ++corner) {
    const bool upper = (corner & 1) != 0;
    const double value = approximate(op, upper ? high(x) : low(x), corner < 2 ? low(y) : high(y));
    if (std::fpclassify(value) != std::fpclassify(middle) && !std::isfinite(value + middle)) return std::nullopt;
    if (op == Op::tan && (upper ? value < middle : value > middle)) return std::nullopt;
    furthest = std::max(furthest, std::fabs(value - middle));
  }
  return std::isnan(middle) ? Ball(middle) : finite(middle, furthest + (3 * own));
}

Decided compare(Op op, const Ball& a, const Ball& b) {
  const bool unordered = std::isnan(a.middle) || std::isnan(b.middle);
  if (!unordered && !(is_point(a) && is_point(b)) && low(a) <= high(b) && low(b) <= high(a)) return std::nullopt;
  if (op == Op::min) return b.middle < a.middle ? b : a;
  if (op == Op::max) return a.middle < b.middle ? b : a;
  if (op == Op::less) return Ball(a.middle < b.middle ? 1.0 : 0.0);
  if (op == Op::less_equal) return Ball(a.middle <= b.middle ? 1.0 : 0.0);
  return Ball((a.middle == b.middle) == (op == Op::equal) ? 1.0 : 0.0);
}

Ball with_middle(Ball x, double middle) {
  x.middle = middle;
  return x;
}

/// Infinities are rare and left to MPFR. NaN and overflow fill whole binades, so their plain cases are settled here.
Decided not_finite(Op op, const Ball& a, const Ball& b, const Ball& c) {
  if (std::isnan(a.middle + b.middle + c.middle) && !std::isinf(a.middle) && !std::isinf(b.middle) &&
      !std::isinf(c.middle)) {
    return op == Op::pow ? std::nullopt : Decided(NAN);
  }
  const bool is_modest = std::fabs(a.middle) + a.radius < 0x1p200;
  if (op == Op::divide && is_modest && is_huge(b)) return Ball(0, 0x1p-800);
  if (op == Op::add && is_modest && is_huge(b)) return b;
  if (op == Op::add && is_huge(a) && std::fabs(b.middle) + b.radius < 0x1p200) return a;
  return std::nullopt;
}

Decided scaled(const Ball& x, const Decided& exponent, int sign) {
  if (!exponent || std::fabs(exponent->middle) > 1000) return std::nullopt;
  return multiply(x, Ball(std::ldexp(1.0, sign * static_cast<int>(exponent->middle))));
}

Decided on_finite(Op op, const Ball& a, const Ball& b, const Ball& c) {
  switch (op) {
      // clang-format off
    case Op::add: return add(a, b);
    case Op::subtract: return add(a, with_middle(b, -b.middle));
    case Op::multiply: return multiply(a, b);
    case Op::divide: return divide(a, b);
    case Op::fma: return exact(Op::add, multiply(a, b), c);
    case Op::ldexp: return scaled(a, b, 1);
    case Op::significand: return scaled(a, stepped(Op::exponent, a), -1);
    case Op::floor: case Op::ceil: case Op::trunc: case Op::round: case Op::round_even: case Op::exponent:
      return stepped(op, a);
    // clang-format on
    case Op::fract: {
      const Decided floor = stepped(Op::floor, a);
      if (!floor) return std::nullopt;
      return a.whole ? Ball() : add(a, Ball(-floor->middle));
    }
    case Op::sqrt:
    case Op::inverse_sqrt:
      return smooth(op, a, b);
    default:
      if (!info_of(op).is(OpInfo::elementary)) throw std::logic_error("no such operation on balls");
      return smooth(op, a, b);
  }
}

}  // namespace

Ball::Ball(Number number) : middle(number.to_double()) {
  if (!numeric::is_float(number.type) && std::fabs(middle) >= 0x1p53) radius = std::fabs(middle) * 0x1p-53;
}

std::optional<Number> Ball::rounded(numeric::Scalar type) const {
  const Number first = Number::from_double(type, low(*this));
  if (is_point(*this)) return first;
  return !is_huge(*this) && first == Number::from_double(type, high(*this)) ? std::optional(first) : std::nullopt;
}

Decided exact(Op op, const Ball& a, const Ball& b, const Ball& c) {
  if (op == Op::negate) return with_middle(a, -a.middle);
  if (op == Op::abs) return touches_zero(a) ? std::nullopt : Decided(with_middle(a, std::fabs(a.middle)));
  if (op == Op::is_nan) return Ball(std::isnan(a.middle) ? 1.0 : 0.0);
  if (op == Op::is_inf) return Ball(std::isinf(a.middle) && is_point(a) ? 1.0 : 0.0);
  if (op == Op::min || op == Op::max || info_of(op).is(OpInfo::comparison)) {
    return is_huge(a) || is_huge(b) ? std::nullopt : compare(op, a, b);
  }
  const bool all_finite = std::isfinite(a.middle) && std::isfinite(b.middle) && std::isfinite(c.middle);
  return all_finite ? on_finite(op, a, b, c) : not_finite(op, a, b, c);
}

}  // namespace glparity::references
