#include "references/accuracy.hpp"

#include <numbers>

#include "references/op_table.hpp"
#include "references/range_arithmetic.hpp"
#include "references/range_fields.hpp"
#include "references/range_functions.hpp"
#include "references/range_integers.hpp"

namespace glparity::references {

using numeric::Precision;
using numeric::Scalar;

namespace {

using namespace intervals;
using enum Authority;
using C = const RangeCall&;

/// Picks one of three by the precision.
double by(A a, double highp, double mediump, double lowp) {
  return a.precision == Precision::high ? highp : a.precision == Precision::medium ? mediump : lowp;
}

/// A double's bounds are rounded doubles themselves, which takes one more.
double ulps(A a, double count, double exact) {
  return (a.type == Scalar::f64 ? count + 1 : count) * a.format.ulp(exact);
}

double exp_bound(A a, double x, double exact) {
  return ulps(a, by(a, 3 + (2 * std::fabs(x)), 2 + (2 * std::fabs(x)), 2), exact);
}

double log_bound(A a, double x, double exact) {
  return x >= 0.5 && x <= 2 ? by(a, 0x1p-21, 0x1p-7, ulps(a, 2, exact)) : ulps(a, by(a, 3, 2, 2), exact);
}

double sine_bound(A a, double x, double exact) {
  // dEQP has only the 2 ULP here. GLSL has no bound, and NVIDIA is further off near π, as if it reduced x in binary16.
  const double mediump = std::max(ulps(a, 2, exact), 0x1p-10 * std::fabs(x));
  if (std::fabs(x) <= std::numbers::pi) return by(a, 0x1p-11, mediump, ulps(a, 2, exact));
  return by(a, 0x1p-12 * std::fabs(x), 0x1p-10 * std::fabs(x), ulps(a, 2, exact));
}

double arc_bound(A a, double /*x*/, double exact) { return ulps(a, by(a, 4096, 2, 2), exact); }

/// Lets an inherited rule read like its formula.
struct Value {
  Range range;
  A a;

  Value operator+(const Value& y) const { return {add(range, y.range, a), a}; }
  Value operator-() const { return {negate(range), a}; }
  Value operator-(const Value& y) const { return *this + -y; }
  Value operator*(const Value& y) const { return {&y == this ? square(range, a) : multiply(range, y.range, a), a}; }
  Value operator/(const Value& y) const { return {divide(range, y.range, a), a}; }
  [[nodiscard]] Value number(double x) const { return {given(x, 0), a}; }
};

Value exp(const Value& x) { return {exponential(Op::exp, x.range, x.a), x.a}; }
Value log(const Value& x) { return {logarithm(Op::log, x.range, x.a), x.a}; }
Value sqrt(const Value& x) { return {intervals::sqrt(x.range, x.a), x.a}; }

Value tan(const Value& x) {
  return Value{sine(Op::sin, x.range, x.a), x.a} * (x.number(1) / Value{sine(Op::cos, x.range, x.a), x.a});
}
Value sinh(const Value& x) { return (exp(x) - exp(-x)) / x.number(2); }
Value cosh(const Value& x) { return (exp(x) + exp(-x)) / x.number(2); }
Value tanh(const Value& x) { return sinh(x) / cosh(x); }
Value asinh(const Value& x) { return log(x + sqrt((x * x) + x.number(1))); }
Value atanh(const Value& x) { return x.number(0.5) * log((x.number(1) + x) / (x.number(1) - x)); }
Value acosh(const Value& x) {
  const Value one = x.number(1);
  return log(x + sqrt({join(((x + one) * (x - one)).range, ((x * x) - one).range, x.a.type), x.a}));
}

template <Value (*formula)(const Value&)>
Range inherited(C c) {
  const Range result = formula({c.x[0], c.arithmetic}).range;
  return result.anything ? result : fresh(result.low, result.high);
}

Range product(C c) {
  return c.same_operands ? square(c.x[0], c.arithmetic, c.precise) : multiply(c.x[0], c.x[1], c.arithmetic, c.precise);
}

constexpr std::string_view rounded = "correctly rounded, in any mode and any grouping";
constexpr std::string_view exact = "exact";

// GLSL ES 3.20 and GLSL 4.60, section 4.7.1; for dEQP, its tests of the precision of builtins.
// clang-format off
constexpr auto rules = std::to_array<Accuracy>({
    {Op::add, "+", specification, rounded, "", [](C c) { return add(c.x[0], c.x[1], c.arithmetic, c.precise); }},
    {Op::subtract, "-", specification, rounded, "", [](C c) { return add(c.x[0], negate(c.x[1]), c.arithmetic, c.precise); }},
    {Op::multiply, "*", specification, rounded, "", product},
    {Op::divide, "/", specification, "2.5 ULP for a divisor of 2^-126 to 2^126", "2.5 ULP for one of 2^-13 to 2^12; lowp: none",
     [](C c) { return divide(c.x[0], c.x[1], c.arithmetic); }, [](A a, double, double r) { return ulps(a, 2.5, r); }},
    {Op::fma, "fma", specification, "a · b + c, fused or not", "",
     [](C c) { return add(product(c), c.x[2], c.arithmetic, c.precise); }},
    {Op::negate, "unary -", specification, exact, "", [](C c) { return negate(c.x[0]); }},
    {Op::abs, "abs", specification, exact, "", [](C c) { return absolute(c.x[0]); }},
    {Op::min, "min", specification, exact, "", extremum},
    {Op::max, "max", specification, exact, "", extremum},
    {Op::floor, "floor", specification, exact, "", whole_number},
    {Op::ceil, "ceil", specification, exact, "", whole_number},
    {Op::trunc, "trunc", specification, exact, "", whole_number},
    {Op::round, "round", specification, "exact; a tie goes either way", "", whole_number},
    {Op::round_even, "roundEven", specification, exact, "", whole_number},
    {Op::fract, "fract", specification, "x - floor(x)", "", [](C c) { return fract(c.x[0], c.arithmetic); }},
    {Op::inverse_sqrt, "inversesqrt", specification, "2 ULP", "",
     [](C c) { return inverse_sqrt(c.x[0], c.arithmetic); }, [](A a, double, double r) { return ulps(a, 2, r); }},
    {Op::sqrt, "sqrt", specification, "1 / inversesqrt(x); as our policy 0 at 0", "",
     [](C c) { return intervals::sqrt(c.x[0], c.arithmetic); }},
    {Op::exp, "exp", specification, "3 + 2 · abs(x) ULP; as our policy 0 at -inf", "2 + 2 · abs(x) ULP; lowp: 2 ULP",
     [](C c) { return exponential(c.op, c.x[0], c.arithmetic); }, exp_bound},
    {Op::exp2, "exp2", specification, "3 + 2 · abs(x) ULP; as our policy 0 at -inf", "2 + 2 · abs(x) ULP; lowp: 2 ULP",
     [](C c) { return exponential(c.op, c.x[0], c.arithmetic); }, exp_bound},
    {Op::log, "log", specification, "2^-21 absolute on [0.5, 2], else 3 ULP", "2^-7 absolute on [0.5, 2], else 2 ULP",
     [](C c) { return logarithm(c.op, c.x[0], c.arithmetic); }, log_bound},
    {Op::log2, "log2", specification, "2^-21 absolute on [0.5, 2], else 3 ULP", "2^-7 absolute on [0.5, 2], else 2 ULP",
     [](C c) { return logarithm(c.op, c.x[0], c.arithmetic); }, log_bound},
    {Op::pow, "pow", specification, "exp2(y · log2(x)); as our policy 0 at x = 0", "",
     [](C c) { return intervals::pow(c.x[0], c.x[1], c.arithmetic); }},
    {Op::sin, "sin", deqp, "2^-11 absolute up to π, beyond it 2^-12 · abs(x)", "2^-10 · abs(x), or up to π 2 ULP if that is more",
     [](C c) { return sine(c.op, c.x[0], c.arithmetic); }, sine_bound},
    {Op::cos, "cos", deqp, "2^-11 absolute up to π, beyond it 2^-12 · abs(x)", "2^-10 · abs(x), or up to π 2 ULP if that is more",
     [](C c) { return sine(c.op, c.x[0], c.arithmetic); }, sine_bound},
    {Op::tan, "tan", deqp, "sin(x) · (1 / cos(x))", "", inherited<tan>},
    {Op::asin, "asin", deqp, "2^-11 absolute", "2^-8 absolute",
     [](C c) { return monotonic(c.op, [](double x) { return std::asin(x); }, c.x[0], c.arithmetic, -1, 1); },
     [](A a, double, double) { return by(a, 0x1p-11, 0x1p-8, 0x1p-8); }},
    {Op::acos, "acos", deqp, "4096 ULP", "2 ULP",
     [](C c) { return monotonic(c.op, [](double x) { return std::acos(x); }, c.x[0], c.arithmetic, -1, 1); }, arc_bound},
    {Op::atan, "atan(x)", deqp, "4096 ULP", "2 ULP",
     [](C c) { return monotonic(c.op, [](double x) { return std::atan(x); }, c.x[0], c.arithmetic); }, arc_bound},
    {Op::atan2, "atan(y, x)", deqp, "4096 ULP", "2 ULP", [](C c) { return intervals::atan2(c.x[0], c.x[1], c.arithmetic); }, arc_bound},
    {Op::sinh, "sinh", deqp, "(exp(x) - exp(-x)) / 2", "", inherited<sinh>},
    {Op::cosh, "cosh", deqp, "(exp(x) + exp(-x)) / 2", "", inherited<cosh>},
    {Op::tanh, "tanh", deqp, "sinh(x) / cosh(x)", "", inherited<tanh>},
    {Op::asinh, "asinh", deqp, "log(x + sqrt(x · x + 1))", "", inherited<asinh>},
    {Op::acosh, "acosh", deqp, "log(x + sqrt(x · x - 1)), or with (x + 1) · (x - 1)", "", inherited<acosh>},
    {Op::atanh, "atanh", deqp, "0.5 · log((1 + x) / (1 - x))", "", inherited<atanh>},
    {Op::ldexp, "ldexp", specification, "exact; may be 0 for an exponent below -126", "", intervals::ldexp},
    {Op::significand, "frexp", specification, exact, "", frexp_part},
    {Op::exponent, "frexp's exponent", specification, exact, "", frexp_part},
    {Op::is_nan, "isnan", specification, "exact, but false if the driver has no NaN", "", [](C) { return fresh(0, 0, 0); }},
    {Op::is_inf, "isinf", specification, exact, "",
     [](C c) { return fresh(c.x[0].least() == infinity ? 1 : 0, c.x[0].magnitude() == infinity ? 1 : 0, 0); }},
    {Op::convert, "conversions", specification, "correctly rounded; to an integer, without the fraction", "", intervals::convert},
    {Op::to_half, "packHalf2x16", policy, "either neighbour; a subnormal half may be 0", "", [](C c) { return intervals::to_half(c.x[0]); }},
    {Op::from_half, "unpackHalf2x16", specification, "exact; a subnormal half may be 0", "", [](C c) { return intervals::from_half(c.x[0]); }},
});
// clang-format on

Range without_authority(C call) {
  if (call.op == Op::select) {
    return call.x[0].is_point() ? call.x[call.x[0].low != 0 ? 1 : 2] : join(call.x[1], call.x[2], call.result_type);
  }
  if (call.op == Op::bitcast) return bitcast_range(call.x[0], call.operand_type, call.result_type);
  if (numeric::is_float(call.operand_type) && info_of(call.op).is_homogeneous()) {
    return std::ranges::any_of(call.x, &Range::anything) ? any_value() : accuracy_of(call.op)->range(call);
  }
  RangeCall plain = call;
  for (Range& x : plain.x) {
    x = as_integer(x, call.operand_type);
    // An undefined integer is still some integer, so a mask or a clamp bounds it.
    if (x.anything && !numeric::is_float(call.operand_type) && size_of(call.operand_type) == 4)
      x = type_range(call.operand_type);
  }
  if (info_of(call.op).is(OpInfo::comparison)) {
    const bool is_blurred =
        !numeric::is_float(call.operand_type) && std::min(plain.x[0].magnitude(), plain.x[1].magnitude()) >= 0x1p53;
    return is_blurred ? fresh(0, 1, 0) : comparison(call.op, plain.x[0], plain.x[1]);
  }
  if (std::ranges::any_of(plain.x, &Range::anything)) {
    return call.result_type == Scalar::boolean ? fresh(0, 1, 0) : any_value();
  }
  const bool on_floats = numeric::is_float(call.operand_type) || numeric::is_float(call.result_type);
  if (on_floats || (call.op == Op::convert && call.result_type == Scalar::boolean))
    return accuracy_of(call.op)->range(plain);
  return integer_operation(plain);
}

}  // namespace

std::span<const Accuracy> accuracy_rules() { return rules; }

const Accuracy* accuracy_of(Op op) {
  static constexpr auto by_op = [] {
    std::array<const Accuracy*, op_count> found{};
    for (const Accuracy& rule : rules) found.at(static_cast<std::size_t>(rule.op)) = &rule;
    return found;
  }();
  return by_op[static_cast<std::size_t>(op)];
}

Authority authority_of(Op op, const Arithmetic& arithmetic) {
  const Accuracy* const rule = accuracy_of(op);
  if (rule == nullptr) return specification;
  if (arithmetic.type == Scalar::f64) return policy;
  return std::max(rule->authority, arithmetic.precision == Precision::high ? specification : deqp);
}

[[gnu::flatten]] Range range_of(const RangeCall& call) {
  Range result = without_authority(call);
  if (call.op == Op::select && call.x[0].is_point()) return result;
  const bool on_floats = numeric::is_float(call.operand_type) || numeric::is_float(call.result_type);
  result.authority = on_floats ? authority_of(call.op, call.arithmetic) : specification;
  for (const Range& x : call.x) result.authority = std::max(result.authority, x.authority);
  return result;
}

}  // namespace glparity::references
