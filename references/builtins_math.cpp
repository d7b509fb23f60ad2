#include <numbers>

#include "references/builtin_rows.hpp"

namespace glparity::references::builtin_rows {

using numeric::Scalar;

namespace {

constexpr Builtin::Shapes components = Builtin::Shapes::scalar_or_vector;

Term abs(Term x) { return apply(Op::abs, x); }

/// One operation, undefined where `outside` holds.
auto partial(Op op, std::string_view condition, Term (*outside)(Term)) {
  return each([=](Term x) { return unless(outside(x), condition, {x}, apply(op, x)); });
}

Terms atan(Arguments a) {
  if (a.size() == 1) return unary(Op::atan)(a);
  return each([](Term y, Term x) {
    return unless(equals(y, 0) & equals(x, 0), "when both arguments are 0", {y, x}, apply(Op::atan2, y, x));
  })(a);
}

Term pow(Term x, Term y) {
  return unless((x < 0) | (equals(x, 0) & (y <= 0)), "for x < 0, and for x = 0 with y <= 0", {x, y},
                apply(Op::pow, x, y));
}

Term sign(Term x) { return select(x > 0, x.constant(1), select(x < 0, x.constant(-1), x.constant(0))); }

Builtin sawtooth(Builtin builtin) {
  builtin.is_sawtooth = true;
  return builtin;
}

Term mod(Term x, Term y) { return unless(equals(y, 0), "for y = 0", {x, y}, x - (y * apply(Op::floor, x / y))); }

/// Not x - trunc(x), whose range would allow a rounding error that cannot happen.
Term signed_fraction(Term x) {
  const Term fraction = apply(Op::fract, abs(x));
  return select(x < 0, -fraction, fraction);
}

Term mix(Term x, Term y, Term a) {
  if (a.type == Scalar::boolean) return select(a, y, x);
  return x.algebra->either((x * (1 - a)) + (y * a), x + ((y - x) * a));
}

Term smoothstep(Term edge0, Term edge1, Term x) {
  const Term t = clamp((x - edge0) / (edge1 - edge0), 0, 1);
  return unless(edge0 >= edge1, "for edge0 >= edge1", {edge0, edge1}, t * t * (3 - (t * 2)));
}

Term ldexp(Term x, Term exponent) {
  const Term result = apply(Op::ldexp, x, exponent);
  const Term overflows = is_not_finite(result) & !is_not_finite(x);
  return unless(overflows | (exponent > (x.type == Scalar::f64 ? 1024 : 128)), "when the result or 2^exp overflows",
                {x, exponent}, result);
}

Term frexp_part(Op part, Scalar type, Term x) {
  return unless(is_not_finite(x), "for infinity and NaN", {x}, apply(part, type, x));
}

}  // namespace

std::vector<Builtin> math() {
  using std::numbers::pi;
  const auto beyond_one = [](Term x) { return abs(x) > 1; };
  const auto not_positive = [](Term x) { return x <= 0; };
  return {
      {"radians", "f", components, "(π / 180) · x", each([](Term x) { return x * (x.constant(pi) / 180); })},
      {"degrees", "f", components, "(180 / π) · x", each([](Term x) { return x * (x.constant(180) / pi); })},
      {"sin", "f", components, "", unary(Op::sin)},
      {"cos", "f", components, "", unary(Op::cos)},
      {"tan", "f", components, "", unary(Op::tan)},
      {"asin", "f", components, "", partial(Op::asin, "for |x| > 1", beyond_one)},
      {"acos", "f", components, "", partial(Op::acos, "for |x| > 1", beyond_one)},
      {"atan", "f", components, "", atan},
      {"sinh", "f", components, "", unary(Op::sinh)},
      {"cosh", "f", components, "", unary(Op::cosh)},
      {"tanh", "f", components, "", unary(Op::tanh)},
      {"asinh", "f", components, "", unary(Op::asinh)},
      {"acosh", "f", components, "", partial(Op::acosh, "for x < 1", [](Term x) { return x < 1; })},
      {"atanh", "f", components, "", partial(Op::atanh, "for |x| >= 1", [](Term x) { return abs(x) >= 1; })},
      {"pow", "f", components, "", each(pow)},
      {"exp", "f", components, "", unary(Op::exp)},
      {"log", "f", components, "", partial(Op::log, "for x <= 0", not_positive)},
      {"exp2", "f", components, "", unary(Op::exp2)},
      {"log2", "f", components, "", partial(Op::log2, "for x <= 0", not_positive)},
      {"sqrt", "fd", components, "", partial(Op::sqrt, "for x < 0", [](Term x) { return x < 0; })},
      {"inversesqrt", "fd", components, "", partial(Op::inverse_sqrt, "for x <= 0", not_positive)},
      {"abs", "ilfd", components, "", unary(Op::abs)},
      {"sign", "ilfd", components, "", each(sign)},
      {"floor", "fd", components, "", unary(Op::floor)},
      {"trunc", "fd", components, "", unary(Op::trunc)},
      {"round", "fd", components, "", unary(Op::round)},
      {"roundEven", "fd", components, "", unary(Op::round_even)},
      {"ceil", "fd", components, "", unary(Op::ceil)},
      {"fract", "fd", components, "", unary(Op::fract)},
      sawtooth({"mod", "fd", components, "x - y · floor(x / y)", each(mod)}),
      {"modf", "fd", components, "", both(signed_fraction, [](Term x) { return apply(Op::trunc, x); })},
      {"min", "iulLfd", components, "", binary(Op::min)},
      {"max", "iulLfd", components, "", binary(Op::max)},
      {"clamp", "iulLfd", components, "", each([](Term x, Term low, Term high) {
         return unless(low > high, "for minVal > maxVal", {low, high}, clamp(x, low, high));
       })},
      {"mix", "biulLfd", components, "x · (1 - a) + y · a, or x + (y - x) · a", each(mix)},
      {"step", "fd", components, "",
       each([](Term edge, Term x) { return select(x < edge, x.constant(0), x.constant(1)); })},
      {"smoothstep", "fd", components, "t · t · (3 - 2t), t = clamp((x - edge0) / (edge1 - edge0), 0, 1)",
       each(smoothstep)},
      {"isnan", "fd", components, "", each([](Term x) { return apply(Op::is_nan, Scalar::boolean, x); })},
      {"isinf", "fd", components, "", each([](Term x) { return apply(Op::is_inf, Scalar::boolean, x); })},
      {"fma", "fd", components, "",
       each([](Term a, Term b, Term c) { return a.algebra->apply(Op::fma, a.type, {a, b, c}); })},
      {"frexp", "fd", components, "",
       both([](Term x) { return frexp_part(Op::significand, x.type, x); },
            [](Term x) { return frexp_part(Op::exponent, Scalar::i32, x); }),
       highp},
      {"ldexp", "fd", components, "", each(ldexp), highp},
  };
}

}  // namespace glparity::references::builtin_rows
