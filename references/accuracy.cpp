#include "references/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "references/inherited.hpp"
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
  [[nodiscard]] Value either(const Value& y) const { return {join(range, y.range, a.type), a}; }
  [[nodiscard]] Value apply(Op op) const {
    return {range.anything ? range : accuracy_of(op, a.rules)->range({op, a.type, a.type, a, false, false, {range}}),
            a};
  }
};

Range by_formula(C c) {
  const Range result = inherited::formula_of<Value>(c.op)({c.x[0], c.arithmetic}).range;
  if (result.anything) return result;
  Range whole = fresh(result.low, result.high);
  whole.big = std::max(whole.big, result.big);  // the half in `cosh` may be applied after further factors
  return whole;
}

Range product(C c) {
  return c.same_operands ? square(c.x[0], c.arithmetic, c.precise) : multiply(c.x[0], c.x[1], c.arithmetic, c.precise);
}

Range sine_up_to_pi(C c) {
  return c.x[0].magnitude() > std::numbers::pi ? any_value() : sine(c.op, c.x[0], c.arithmetic);
}

Range arc_by_formula(C c) {
  const Value x{c.x[0], c.arithmetic};
  if (x.range.magnitude() > 1) return any_value();
  // At 1 the difference is 0 on any driver that does not make a NaN of a defined result.
  Value rest = x.number(1) - (x * x);
  rest.range.low = std::max(rest.range.low, 0.0);
  const Range root = rest.apply(Op::sqrt).range;
  if (root.anything) return root;
  return c.op == Op::asin ? intervals::atan2(x.range, root, c.arithmetic)
                          : intervals::atan2(root, x.range, c.arithmetic);
}

constexpr std::string_view rounded = "correctly rounded, in any mode and any grouping";
constexpr std::string_view exact = "exact";

// GLSL ES 3.20 and GLSL 4.60, section 4.7.1; for dEQP, its tests of the precision of builtins.
// clang-format off
constexpr auto table = std::to_array<Accuracy>({
    {Op::add, "+", specification, rounded, "", [](C c) { return add(c.x[0], c.x[1], c.arithmetic, c.precise); }},
    {Op::subtract, "-", specification, rounded, "", [](C c) { return add(c.x[0], negate(c.x[1]), c.arithmetic, c.precise); }},
    {Op::multiply, "*", specification, rounded, "", product},
    {Op::divide, "/", specification, "2.5 ULP for a divisor of 2^-126 to 2^126", "2.5 ULP for one of 2^-13 to 2^12; lowp: none",
     [](C c) { return divide(c.x[0], c.x[1], c.arithmetic); }, &divide_bound},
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
     [](C c) { return inverse_sqrt(c.x[0], c.arithmetic); }, &inverse_sqrt_bound},
    {Op::sqrt, "sqrt", specification, "1 / inversesqrt(x); as our policy 0 at 0", "",
     [](C c) { return intervals::sqrt(c.x[0], c.arithmetic); }},
    {Op::exp, "exp", specification, "3 + 2 · abs(x) ULP; as our policy 0 at -inf", "2 + 2 · abs(x) ULP; lowp: 2 ULP",
     [](C c) { return exponential(c.op, c.x[0], c.arithmetic); }, &exp_bound},
    {Op::exp2, "exp2", specification, "3 + 2 · abs(x) ULP; as our policy 0 at -inf", "2 + 2 · abs(x) ULP; lowp: 2 ULP",
     [](C c) { return exponential(c.op, c.x[0], c.arithmetic); }, &exp_bound},
    {Op::log, "log", specification, "2^-21 absolute on [0.5, 2], else 3 ULP", "2^-7 absolute on [0.5, 2], else 2 ULP",
     [](C c) { return logarithm(c.op, c.x[0], c.arithmetic); }, &log_bound},
    {Op::log2, "log2", specification, "2^-21 absolute on [0.5, 2], else 3 ULP", "2^-7 absolute on [0.5, 2], else 2 ULP",
     [](C c) { return logarithm(c.op, c.x[0], c.arithmetic); }, &log_bound},
    {Op::pow, "pow", specification, "exp2(y · log2(x)); as our policy 0 at x = 0", "",
     [](C c) { return intervals::pow(c.x[0], c.x[1], c.arithmetic); }},
    {Op::sin, "sin", deqp, "2^-11 absolute up to π, beyond it 2^-12 · abs(x)", "2^-10 · abs(x), or up to π 2 ULP if that is more",
     [](C c) { return sine(c.op, c.x[0], c.arithmetic); }, &sine_bound},
    {Op::cos, "cos", deqp, "2^-11 absolute up to π, beyond it 2^-12 · abs(x)", "2^-10 · abs(x), or up to π 2 ULP if that is more",
     [](C c) { return sine(c.op, c.x[0], c.arithmetic); }, &sine_bound},
    {Op::tan, "tan", deqp, "sin(x) · (1 / cos(x))", "", by_formula},
    {Op::asin, "asin", deqp, "2^-11 absolute", "2^-8 absolute",
     [](C c) { return monotonic(c.op, [](double x) { return std::asin(x); }, c.x[0], c.arithmetic, -1, 1); }, &asin_bound},
    {Op::acos, "acos", deqp, "4096 ULP", "2 ULP",
     [](C c) { return monotonic(c.op, [](double x) { return std::acos(x); }, c.x[0], c.arithmetic, -1, 1); }, &arc_bound},
    {Op::atan, "atan(x)", deqp, "4096 ULP", "2 ULP",
     [](C c) { return monotonic(c.op, [](double x) { return std::atan(x); }, c.x[0], c.arithmetic); }, &arc_bound},
    {Op::atan2, "atan(y, x)", deqp, "4096 ULP", "2 ULP", [](C c) { return intervals::atan2(c.x[0], c.x[1], c.arithmetic); }, &arc_bound},
    {Op::sinh, "sinh", deqp, "(exp(x) - exp(-x)) / 2", "", by_formula},
    {Op::cosh, "cosh", deqp, "(exp(x) + exp(-x)) / 2", "", by_formula},
    {Op::tanh, "tanh", deqp, "sinh(x) / cosh(x)", "", by_formula},
    {Op::asinh, "asinh", deqp, "log(x + sqrt(x · x + 1))", "", by_formula},
    {Op::acosh, "acosh", deqp, "log(x + sqrt(x · x - 1)), or with (x + 1) · (x - 1)", "", by_formula},
    {Op::atanh, "atanh", deqp, "0.5 · log((1 + x) / (1 - x))", "", by_formula},
    {Op::ldexp, "ldexp", specification, "exact; may be 0 for an exponent below -126", "", intervals::ldexp},
    {Op::significand, "frexp", specification, exact, "", frexp_part},
    {Op::exponent, "frexp's exponent", specification, exact, "", frexp_part},
    {Op::is_nan, "isnan", specification, "exact, but false if the driver has no NaN", "", [](C) { return fresh(0, 0, 0); }},
    {Op::is_inf, "isinf", specification, exact, "",
     [](C c) { return fresh(c.x[0].least() == infinity ? 1 : 0, c.x[0].magnitude() == infinity ? 1 : 0, 0); }},
    {Op::convert, "conversions", specification, "correctly rounded; to an integer, without the fraction", "", intervals::convert},
    {Op::to_half, "packHalf2x16", policy, "either neighbour; a subnormal half may be 0", "", [](C c) { return intervals::to_half(c.x[0]); }},
    {Op::from_half, "unpackHalf2x16", specification, "exact; a subnormal half may be 0", "", [](C c) { return intervals::from_half(c.x[0]); }},

    // Vulkan 1.4, appendix "Vulkan Environment for SPIR-V", "Precision and Operation of SPIR-V Instructions".
    {Op::divide, "/", vulkan, "2.5 ULP for a divisor of 2^-126 to 2^126", "2.5 ULP for one of 2^-14 to 2^14",
     [](C c) { return divide(c.x[0], c.x[1], c.arithmetic); }, &divide_bound, Rules::vulkan},
    {Op::exp, "exp", vulkan, "3 + 2 · abs(x) ULP", "1 + 2 · abs(x) ULP",
     [](C c) { return exponential(c.op, c.x[0], c.arithmetic); }, &exp_bound, Rules::vulkan},
    {Op::exp2, "exp2", vulkan, "3 + 2 · abs(x) ULP", "1 + 2 · abs(x) ULP",
     [](C c) { return exponential(c.op, c.x[0], c.arithmetic); }, &exp_bound, Rules::vulkan},
    {Op::log, "log", vulkan, "2^-21 absolute on [0.5, 2], else 3 ULP", "2^-7 absolute on [0.5, 2], else 3 ULP",
     [](C c) { return logarithm(c.op, c.x[0], c.arithmetic); }, &log_bound, Rules::vulkan},
    {Op::log2, "log2", vulkan, "2^-21 absolute on [0.5, 2], else 3 ULP", "2^-7 absolute on [0.5, 2], else 3 ULP",
     [](C c) { return logarithm(c.op, c.x[0], c.arithmetic); }, &log_bound, Rules::vulkan},
    {Op::sin, "sin", vulkan, "2^-11 absolute up to π, beyond it none", "2^-7 absolute up to π, beyond it none", sine_up_to_pi, &sine_bound, Rules::vulkan},
    {Op::cos, "cos", vulkan, "2^-11 absolute up to π, beyond it none", "2^-7 absolute up to π, beyond it none", sine_up_to_pi, &sine_bound, Rules::vulkan},
    {Op::asin, "asin", vulkan, "atan(x, sqrt(1 - x · x))", "", arc_by_formula, &arc_bound, Rules::vulkan},
    {Op::acos, "acos", vulkan, "atan(sqrt(1 - x · x), x)", "", arc_by_formula, &arc_bound, Rules::vulkan},
    {Op::atan, "atan(x)", vulkan, "4096 ULP", "5 ULP",
     [](C c) { return monotonic(c.op, [](double x) { return std::atan(x); }, c.x[0], c.arithmetic); }, &arc_bound, Rules::vulkan},
    {Op::atan2, "atan(y, x)", vulkan, "4096 ULP", "5 ULP",
     [](C c) { return intervals::atan2(c.x[0], c.x[1], c.arithmetic); }, &arc_bound, Rules::vulkan},
});
// clang-format on

Range without_authority(C call) {
  if (call.op == Op::select) {
    return call.x[0].is_point() ? call.x[call.x[0].low != 0 ? 1 : 2] : join(call.x[1], call.x[2], call.result_type);
  }
  if (call.op == Op::bitcast) return bitcast_range(call.x[0], call.operand_type, call.result_type);
  if (numeric::is_float(call.operand_type) && info_of(call.op).is_homogeneous()) {
    return std::ranges::any_of(call.x, &Range::anything) ? any_value()
                                                         : accuracy_of(call.op, call.arithmetic.rules)->range(call);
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

std::span<const Accuracy> accuracy_rules() { return table; }

const Accuracy* accuracy_of(Op op, Rules rules) {
  static constexpr auto by_op = [] {
    std::array<std::array<const Accuracy*, 2>, op_count> found{};
    for (const Accuracy& rule : table) {
      auto& [of_glsl, of_vulkan] = found.at(static_cast<std::size_t>(rule.op));
      if (rule.rules == Rules::glsl) of_glsl = &rule;
      of_vulkan = &rule;
    }
    return found;
  }();
  return by_op[static_cast<std::size_t>(op)][static_cast<std::size_t>(rules)];
}

Authority authority_of(Op op, const Arithmetic& arithmetic) {
  const Accuracy* const rule = accuracy_of(op);
  if (rule == nullptr) return specification;
  if (arithmetic.rules == Rules::vulkan) return vulkan;
  // Up to π the bound of a narrow sine is wider than dEQP's.
  const bool is_narrow_sine = (op == Op::sin || op == Op::cos) && arithmetic.precision != Precision::high;
  if (arithmetic.type == Scalar::f64 || is_narrow_sine) return policy;
  return std::max(rule->authority, arithmetic.precision == Precision::high ? specification : deqp);
}

[[gnu::flatten]] Range range_of(const RangeCall& call) {
  Range result = without_authority(call);
  if (call.op == Op::select && call.x[0].is_point()) return result;
  const bool on_floats = numeric::is_float(call.operand_type) || numeric::is_float(call.result_type);
  result.authority = on_floats ? authority_of(call.op, call.arithmetic) : specification;

  for (const Range& x : call.x) result.authority = std::max(result.authority, x.authority);
  if (call.arithmetic.rules != Rules::vulkan || !on_floats) return result;
  // A Vulkan driver may assume that there are no infinities. All handle one that is only compared or picked.
  const auto is_infinite = [](const Range& x) { return x.magnitude() == infinity; };
  if (is_infinite(result) && info_of(call.op).is(OpInfo::rounds)) result = any_value();
  if (std::ranges::any_of(call.x, is_infinite)) result.authority = policy;
  return result;
}

}  // namespace glparity::references
