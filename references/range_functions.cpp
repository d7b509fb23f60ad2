#include "references/range_functions.hpp"

#include <numbers>
#include <stdexcept>

#include "references/range_arithmetic.hpp"
#include "references/range_fields.hpp"

// The commonest rules are flattened, which drops the unused parts of the ranges between their steps.
namespace glparity::references::intervals {

using numeric::Precision;
using regrouping::bounded;
using std::numbers::pi;

[[gnu::flatten]] Range divide(const Range& x, const Range& y, A a) {
  if (x.anything || y.anything) return any_value();
  // A sum may be divided term by term, which by 0 gives infinities of both signs, or 0 / 0.
  if (y.is_point() && y.low == 0 && !y.computed && !x.contains(0) && x.additions == 0)
    return fresh(x.low / y.low, x.low / y.low);
  if (y.least() == infinity && x.magnitude() < infinity) return fresh(0, 0, Range::any_grain);
  if (!finite::is_divisor(bounded(y), a)) return any_value();
  if (x.least() == infinity) return fresh(x.low / y.low, x.low / y.low);
  return finite::to_range(finite::divide(bounded(x), bounded(y), a));
}

Range monotonic(Op op, double (*function)(double), const Range& x, A a, double lowest, double highest) {
  if (x.low < lowest || x.high > highest) return any_value();
  return finite::to_range(finite::monotonic(*accuracy_of(op)->bound, function, x.low, x.high, a));
}

[[gnu::flatten]] Range inverse_sqrt(const Range& x, A a) {
  return x.low <= 0 ? any_value() : finite::to_range(finite::inverse_sqrt(bounded(x), a));
}

[[gnu::flatten]] Range sqrt(const Range& x, A a) { return finite::to_range(finite::sqrt(bounded(x), a)); }

[[gnu::flatten]] Range exponential(Op op, const Range& x, A a) {
  return finite::to_range(op == Op::exp ? finite::exponential<Op::exp>(bounded(x), a)
                                        : finite::exponential<Op::exp2>(bounded(x), a));
}

[[gnu::flatten]] Range logarithm(Op op, const Range& x, A a) {
  if (x.least() == infinity) return x;
  return finite::to_range(op == Op::log ? finite::logarithm<Op::log>(bounded(x), a)
                                        : finite::logarithm<Op::log2>(bounded(x), a));
}

[[gnu::flatten]] Range pow(const Range& x, const Range& y, A a) {
  using Bounded = regrouping::Bounded<double>;
  return finite::to_range(finite::pow(bounded(x), bounded(y), a, [&a](const Bounded& p, const Bounded& q) {
    const Range product = multiply(regrouping::to_range(p), regrouping::to_range(q), a);
    return finite::Outcome<double>{bounded(product), product.anything};
  }));
}

[[gnu::flatten]] Range sine(Op op, const Range& x, A a) {
  return finite::to_range(op == Op::sin ? finite::sine<Op::sin>(bounded(x), a) : finite::sine<Op::cos>(bounded(x), a));
}

Range atan2(const Range& y, const Range& x, A a) {
  if (std::isinf(x.magnitude()) || std::isinf(y.magnitude()) || (x.contains(0) && y.contains(0))) return any_value();
  auto [low, high] = std::minmax(
      {std::atan2(y.low, x.low), std::atan2(y.low, x.high), std::atan2(y.high, x.low), std::atan2(y.high, x.high)});
  if (y.contains(0) && x.low < 0) {  // the sign of zero picks the side of the cut
    low = -pi;
    high = pi;
  }
  return rounded_outward(low - finite::error_at_end(arc_bound, a, 0.0, low, high),
                         high + finite::error_at_end(arc_bound, a, 0.0, high, low), a);
}

Range absolute(const Range& x) {
  Range result = regrouping::to_range(finite::absolute(bounded(x)));
  result.held = x.held;
  return result;
}

Range extremum(const RangeCall& call) {
  const Range& x = call.x[0];
  const Range& y = call.x[1];
  const auto found = call.op == Op::min ? finite::extremum<Op::min>(bounded(x), bounded(y))
                                        : finite::extremum<Op::max>(bounded(x), bounded(y));
  Range result = regrouping::to_range(found.range);
  if (!found.is_fresh)
    result.held = std::max(found.keeps_x ? x.held : Precision::low, found.keeps_y ? y.held : Precision::low);
  return result;
}

Range whole_number(const RangeCall& call) {
  const regrouping::Bounded<double> x = bounded(call.x[0]);
  if (call.op == Op::floor) return regrouping::to_range(finite::whole_number<Op::floor>(x));
  if (call.op == Op::ceil) return regrouping::to_range(finite::whole_number<Op::ceil>(x));
  if (call.op == Op::trunc) return regrouping::to_range(finite::whole_number<Op::trunc>(x));
  if (call.op == Op::round) return regrouping::to_range(finite::whole_number<Op::round>(x));
  if (call.op == Op::round_even) return regrouping::to_range(finite::whole_number<Op::round_even>(x));
  throw std::logic_error("this operation does not round to a whole number");
}

Range fract(const Range& x, A a) { return finite::to_range(finite::fract(bounded(x), a)); }

Range ldexp(const RangeCall& call) {
  const Range& x = call.x[0];
  const Range& exponent = call.x[1];
  const auto scaled = [](double v, double e) {
    return std::ldexp(v, static_cast<int>(std::clamp(e, -4000.0, 4000.0)));
  };
  const auto [low, high] = std::minmax({scaled(x.low, exponent.low), scaled(x.low, exponent.high),
                                        scaled(x.high, exponent.low), scaled(x.high, exponent.high)});
  if (x.least() == infinity) return exponent.low < call.arithmetic.min_grain ? any_value() : x;
  // It is a product with a power of two, which may come before a factor that makes its operand smaller.
  const double big = scaled(x.big, std::max(exponent.high, 0.0));
  if (x.big > std::max(x.magnitude(), 1.0) && big > call.arithmetic.max) return any_value();
  const bool may_vanish = exponent.low < call.arithmetic.min_grain;
  Range result =
      rounded_outward(may_vanish ? std::min(low, 0.0) : low, may_vanish ? std::max(high, 0.0) : high, call.arithmetic);
  if (result.is_point()) result.grain = grain_of(result.low);
  result.big = std::max(result.big, std::min(big, call.arithmetic.max));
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
    const std::uint16_t nearest =
        numeric::to_half(static_cast<float>(std::min(std::fabs(magnitude), 1e6)));  // it may be -0
    const double value = numeric::from_half(nearest);
    return double(nearest) + (up && value < magnitude ? 1 : 0) - (!up && value > magnitude ? 1 : 0);
  };
  const double least = bits(x.least(), false);
  const double most = bits(x.magnitude(), true);
  if (least >= 0x400) return x.low > 0 ? fresh(least, most, 0) : fresh(0x8000 + least, 0x8000 + most, 0);
  const bool is_positive = x.low > 0 || (x.low == 0 && !std::signbit(x.low) && !x.computed);
  if (is_positive) return fresh(0, most, 0);
  Range either_sign = fresh(0, half_sign + most, 0);
  either_sign.fields = Fields::half_floats;
  return either_sign;
}

Range from_half(const Range& bits) {
  const auto value = [](double code) { return double{numeric::from_half(static_cast<std::uint16_t>(code))}; };
  const bool has_either_sign = bits.fields == Fields::half_floats && bits.low < half_sign && bits.high >= half_sign;
  // The codes of infinity and NaN lie between the positive and the negative ones.
  if (bits.high > 0xfc00 || (bits.high > 0x7c00 && bits.low < half_sign && !has_either_sign)) return any_value();
  const auto [low, high] = std::minmax({value(has_either_sign ? bits.high - half_sign : bits.low), value(bits.high)});
  Range result = fresh(low, high, low == high ? grain_of(low) : std::int16_t{-24});
  allow_flush(result, numeric::binary16.min_normal());
  return result;
}

Range convert(const RangeCall& call) {
  const Range& x = call.x[0];
  if (call.result_type == numeric::Scalar::boolean) return fresh(x.contains(0) ? 0 : 1, x.magnitude() > 0 ? 1 : 0, 0);
  if (!numeric::is_float(call.result_type)) {
    const Range limits = type_range(call.result_type);
    return finite::to_range(finite::to_integer(bounded(x), limits.low, limits.high));
  }
  if (x.least() == infinity) return x;
  // A 64-bit integer was rounded on its way into the range.
  const double slack = !numeric::is_float(call.operand_type) && x.magnitude() >= 0x1p53 ? x.magnitude() * 0x1p-52 : 0;
  const double quantum = numeric::is_float(call.operand_type) ? 0 : 1;
  return finite::to_range(finite::to_float(x.low - slack, x.high + slack, quantum, call.arithmetic));
}

}  // namespace glparity::references::intervals
