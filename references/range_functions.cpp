#include "references/range_functions.hpp"

#include <numbers>
#include <stdexcept>

#include "references/range_arithmetic.hpp"
#include "references/range_fields.hpp"

// The commonest rules are flattened, which drops the unused parts of the ranges between their steps.
namespace glparity::references::intervals {

using numeric::Precision;

namespace {

using std::numbers::pi;

double bound(Op op, A a, double x, double exact) { return std::isinf(exact) ? 0 : accuracy_of(op)->bound(a, x, exact); }

Range cut(const Range& x, double lowest, double highest) {
  return x.anything ? any_value() : fresh(std::clamp(x.low, lowest, highest), std::clamp(x.high, lowest, highest));
}

double round_half_down(double x) { return x - std::floor(x) <= 0.5 ? std::floor(x) : std::ceil(x); }

}  // namespace

[[gnu::flatten]] Range divide(const Range& x, const Range& y, A a) {
  if (x.anything || y.anything) return any_value();
  if (y.is_point() && y.low == 0 && !y.computed && !x.contains(0)) return fresh(x.low / y.low, x.low / y.low);
  if (y.least() == infinity && x.magnitude() < infinity) return fresh(0, 0, Range::any_grain);
  const double most = a.precision == Precision::high ? 1 / a.min_normal : a.max / 4;
  if (a.precision == Precision::low || y.least() < a.min_normal || y.magnitude() > most) return any_value();
  if (x.size == 0) return fresh(0, 0, Range::any_grain);

  const auto [low, high] = std::minmax({x.low / y.low, x.low / y.high, x.high / y.low, x.high / y.high});
  if (x.least() == infinity) return fresh(low, high);
  const double size = x.size / y.least();
  const double big = x.big * std::max(1 / y.small, 1.0);
  const double small = x.small / y.big;
  // A numerator that is itself a sum or product may be regrouped around the division.
  const bool is_single = x.size == x.magnitude() && x.grain != Range::no_grain && y.grain != Range::no_grain;
  if (!is_single && big > a.max && std::max(-low, high) <= a.max) return any_value();
  const double regrouped =
      is_single || std::isinf(size) ? 0 : (size + (2.5 * (size - (x.magnitude() / y.least())))) * a.unit;
  const double lost = !is_single && small < a.min_normal ? std::min(a.min_normal * big, size) : 0;
  const Range rounded = rounded_outward(low - bound(Op::divide, a, 0, low) - regrouped - lost,
                                        high + bound(Op::divide, a, 0, high) + regrouped + lost, a);
  if (rounded.anything) return any_value();
  const Range quotient = cut(rounded, !x.mixed && low >= 0 ? 0 : -infinity, !x.mixed && high <= 0 ? 0 : infinity);
  return {.low = quotient.low,
          .high = quotient.high,
          .size = std::max(quotient.size, size),
          .big = std::max(quotient.big, big),
          .small = std::min(quotient.small, small),
          .grain = Range::no_grain,
          .mixed = x.mixed,
          .computed = true};
}

Range monotonic(Op op, double (*function)(double), const Range& x, A a, double lowest, double highest) {
  if (x.anything || x.low < lowest || x.high > highest) return any_value();
  const double first = function(x.low);
  const double second = x.is_point() ? first : function(x.high);
  const double first_error = bound(op, a, x.low, first);
  const double second_error = x.is_point() ? first_error : bound(op, a, x.high, second);
  return rounded_outward(std::min(first - first_error, second - second_error),
                         std::max(first + first_error, second + second_error), a);
}

[[gnu::flatten]] Range inverse_sqrt(const Range& x, A a) {
  return cut(
      monotonic(
          Op::inverse_sqrt, [](double v) { return 1 / std::sqrt(v); }, x, a, std::numeric_limits<double>::denorm_min()),
      0, infinity);
}

[[gnu::flatten]] Range sqrt(const Range& x, A a) {
  if (x.anything || x.low < 0 || x.high == infinity) return any_value();
  if (x.high == 0) return fresh(0, 0, Range::any_grain);
  // lowp has no division with a bound, and no room for the inverse root.
  const Arithmetic& inner = a.precision == Precision::low ? arithmetic_of(a.type, Precision::medium) : a;
  const Range positive = fresh(std::max(x.low, inner.min_normal), std::max(x.high, inner.min_normal));
  Range inverse = inverse_sqrt(positive, inner);
  inverse.grain = 0;
  const Range root = divide(given(1, 0), inverse, inner);
  return root.anything ? root : rounded_outward(x.low < inner.min_normal ? 0 : root.low, root.high, a);
}

[[gnu::flatten]] Range exponential(Op op, const Range& x, A a) {
  if (x.anything) return x;
  if (x.high == -infinity) return fresh(0, 0, Range::any_grain);
  // Beyond these the result has long been 0 or infinite, and only the bound would grow.
  const Range near = cut(x, -200, 200);
  const auto function = op == Op::exp ? +[](double v) { return std::exp(v); } : +[](double v) { return std::exp2(v); };
  return cut(monotonic(op, function, near, a), 0, infinity);
}

[[gnu::flatten]] Range logarithm(Op op, const Range& x, A a) {
  const auto function = op == Op::log ? +[](double v) { return std::log(v); } : +[](double v) { return std::log2(v); };
  Range result = x.least() == infinity ? x : monotonic(op, function, x, a, std::numeric_limits<double>::denorm_min());
  for (const double edge : {0.5, 2.0}) {  // where the bound changes its kind
    if (x.contains(edge)) result = join(result, monotonic(op, function, fresh(edge, edge), a), a.type);
  }
  return result;
}

[[gnu::flatten]] Range pow(const Range& x, const Range& y, A a) {
  if (x.low < 0 || (x.low == 0 && y.low <= 0)) return any_value();
  if (x.high == 0) return fresh(0, 0, Range::any_grain);
  const Range positive = x.low == 0 ? fresh(std::min(x.high, a.min_normal), x.high) : x;
  const Range power = exponential(Op::exp2, multiply(y, logarithm(Op::log2, positive, a), a), a);
  return x.low == 0 && !power.anything ? fresh(0, power.high) : power;
}

[[gnu::flatten]] Range sine(Op op, const Range& x, A a) {
  if (x.anything || x.magnitude() == infinity) return any_value();
  const auto function = [op](double v) { return op == Op::sin ? std::sin(v) : std::cos(v); };
  const double first = function(x.low);
  const double second = x.is_point() ? first : function(x.high);
  const auto reaches = [&x](double phase) {
    return std::ceil((x.low - phase) / (2 * pi)) <= (x.high - phase) / (2 * pi);
  };
  const double peak = op == Op::sin ? pi / 2 : 0;
  const double low = !x.is_point() && reaches(peak + pi) ? -1 : std::min(first, second);
  const double high = !x.is_point() && reaches(peak) ? 1 : std::max(first, second);
  const double error = bound(op, a, x.magnitude(), std::max(-low, high));
  return rounded_outward(std::max(low - error, -1.0), std::min(high + error, 1.0), a);
}

Range atan2(const Range& y, const Range& x, A a) {
  if (std::isinf(x.magnitude()) || std::isinf(y.magnitude()) || (x.contains(0) && y.contains(0))) return any_value();
  auto [low, high] = std::minmax(
      {std::atan2(y.low, x.low), std::atan2(y.low, x.high), std::atan2(y.high, x.low), std::atan2(y.high, x.high)});
  if (y.contains(0) && x.low < 0) {  // the sign of zero picks the side of the cut
    low = -pi;
    high = pi;
  }
  return rounded_outward(low - bound(Op::atan2, a, 0, low), high + bound(Op::atan2, a, 0, high), a);
}

Range absolute(const Range& x) {
  Range result = x;
  result.low = x.least();
  result.high = x.magnitude();
  result.mixed = false;
  result.computed = true;
  return result;
}

/// Mesa turns `min(a + b, a + c)` into `a + min(b, c)`, so the history of the operands goes on.
Range extremum(const RangeCall& call) {
  const Range& x = call.x[0];
  const Range& y = call.x[1];
  const bool is_min = call.op == Op::min;
  const bool x_wins = is_min ? x.high < y.low : x.low > y.high;
  const bool y_wins = is_min ? y.high < x.low : y.low > x.high;
  // The loser's terms count only if it is a sum too: `min(x, 1e30)` must not make x's error that of 1e30.
  Range result = x_wins && y.additions == 0 ? x : y_wins && x.additions == 0 ? y : join(x, y, call.result_type);
  result.low = is_min ? std::min(x.low, y.low) : std::max(x.low, y.low);
  result.high = is_min ? std::min(x.high, y.high) : std::max(x.high, y.high);
  const bool keeps_sign = is_min ? (x.high <= 0 && !x.mixed) || (y.high <= 0 && !y.mixed)
                                 : (x.low >= 0 && !x.mixed) || (y.low >= 0 && !y.mixed);
  result.mixed = result.mixed && !keeps_sign;
  result.computed = true;
  if (result.is_point() && (x_wins ? x : y).additions == 0 && x_wins != y_wins) {
    return fresh(result.low, result.high, grain_of(result.low));
  }
  return result;
}

Range whole_number(const RangeCall& call) {
  const auto round = [&call](double v, bool is_low) {
    if (call.op == Op::round && std::isfinite(v)) return is_low ? round_half_down(v) : -round_half_down(-v);
    if (call.op == Op::round || call.op == Op::round_even) return std::nearbyint(v);
    if (call.op == Op::floor) return std::floor(v);
    if (call.op == Op::ceil) return std::ceil(v);
    if (call.op == Op::trunc) return std::trunc(v);
    throw std::logic_error("this operation does not round to a whole number");
  };
  const double low = round(call.x[0].low, true);
  const double high = round(call.x[0].high, false);
  return fresh(low, high, low == high ? grain_of(low) : std::int16_t{0});
}

Range fract(const Range& x, A a) {
  if (x.magnitude() == infinity) return any_value();
  const double whole = std::floor(x.low);
  if (whole != std::floor(x.high)) return fresh(0, 1);
  return cut(careful_add(x, given(-whole, 0), a, true), 0, 1);
}

Range ldexp(const RangeCall& call) {
  const Range& x = call.x[0];
  const Range& exponent = call.x[1];
  const auto scaled = [](double v, double e) {
    return std::ldexp(v, static_cast<int>(std::clamp(e, -4000.0, 4000.0)));
  };
  const auto [low, high] = std::minmax({scaled(x.low, exponent.low), scaled(x.low, exponent.high),
                                        scaled(x.high, exponent.low), scaled(x.high, exponent.high)});
  if (x.least() == infinity) return exponent.low < call.arithmetic.min_grain ? any_value() : x;
  const bool may_vanish = exponent.low < call.arithmetic.min_grain;
  Range result =
      rounded_outward(may_vanish ? std::min(low, 0.0) : low, may_vanish ? std::max(high, 0.0) : high, call.arithmetic);
  if (result.is_point()) result.grain = grain_of(result.low);
  return result;
}

Range frexp_part(const RangeCall& call) {
  const Range& x = call.x[0];
  if (x.magnitude() == infinity) return any_value();
  int least = 0;
  int most = 0;
  std::frexp(x.least(), &least);
  std::frexp(x.magnitude(), &most);
  const bool straddles_zero = x.contains(0) && !x.is_point();
  if (call.op == Op::exponent) return straddles_zero ? fresh(-1074, std::max(most, 0), 0) : fresh(least, most, 0);
  if (straddles_zero) return fresh(x.low < 0 ? -1 : 0, x.high > 0 ? 1 : 0);
  if (least != most) return x.low > 0 ? fresh(0.5, 1) : fresh(-1, -0.5);
  const double low = std::ldexp(x.low, -most);
  return fresh(low, std::ldexp(x.high, -most), x.is_point() ? grain_of(low) : Range::no_grain);
}

/// Either neighbour will do, and a subnormal half may become a zero of either sign.
Range to_half(const Range& x) {
  const auto bits = [](double magnitude, bool up) {
    const std::uint16_t nearest = numeric::to_half(static_cast<float>(std::min(magnitude, 1e6)));
    const double value = numeric::from_half(nearest);
    return double(nearest) + (up && value < magnitude ? 1 : 0) - (!up && value > magnitude ? 1 : 0);
  };
  const double least = bits(x.least(), false);
  const double most = bits(x.magnitude(), true);
  if (least >= 0x400) return x.low > 0 ? fresh(least, most, 0) : fresh(0x8000 + least, 0x8000 + most, 0);
  const bool is_positive =
      x.low > 0 || (x.low == 0 && !std::signbit(x.low) && (!x.computed || (x.high > 0 && !x.mixed)));
  return fresh(0, is_positive ? most : 0x8000 + most, 0);
}

Range from_half(const Range& bits) {
  const auto value = [](double code) { return double{numeric::from_half(static_cast<std::uint16_t>(code))}; };
  // The codes of infinity and NaN lie between the positive and the negative ones.
  if (bits.high > 0xfc00 || (bits.high > 0x7c00 && bits.low < 0x8000)) return any_value();
  const auto [low, high] = std::minmax({value(bits.low), value(bits.high)});
  Range result = fresh(low, high, low == high ? grain_of(low) : std::int16_t{-24});
  allow_flush(result, numeric::binary16.min_normal());
  return result;
}

Range convert(const RangeCall& call) {
  const Range& x = call.x[0];
  if (call.result_type == numeric::Scalar::boolean) return fresh(x.contains(0) ? 0 : 1, x.magnitude() > 0 ? 1 : 0, 0);
  if (!numeric::is_float(call.result_type)) {
    const Range whole = fresh(std::trunc(x.low) + 0.0, std::trunc(x.high) + 0.0, 0);
    const Range limits = type_range(call.result_type);
    const bool is_unknown = !x.is_point() && whole.magnitude() >= 0x1p53;
    return whole.low < limits.low || whole.high > limits.high || is_unknown ? any_value() : whole;
  }
  if (x.least() == infinity) return x;
  // A 64-bit integer was rounded on its way into the range.
  const double slack = !numeric::is_float(call.operand_type) && x.magnitude() >= 0x1p53 ? x.magnitude() * 0x1p-52 : 0;
  Range result = rounded_outward(x.low - slack, x.high + slack, call.arithmetic);
  result.grain = result.is_point()                      ? grain_of(result.low)
                 : numeric::is_float(call.operand_type) ? Range::no_grain
                                                        : std::int16_t{0};
  return result;
}

}  // namespace glparity::references::intervals
