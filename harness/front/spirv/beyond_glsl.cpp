#include "harness/front/spirv/beyond_glsl.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <map>

#include "references/builtin_rows.hpp"

namespace glparity::spirv {

using references::Builtin;
using references::Op;
using references::Term;
using references::builtin_rows::each;
using references::builtin_rows::unless;
using enum spv::Op;

namespace {

template <class Formula>
Builtin formula(std::string_view name, Formula of_components) {
  return {name, "fd", Builtin::Shapes::scalar_or_vector, "", each(of_components)};
}

/// A NaN gives way to the other operand.
Term of_numbers(Op op, Term x, Term y) {
  const auto is_nan = [](Term z) { return apply(Op::is_nan, numeric::Scalar::boolean, z); };
  return select(is_nan(x), y, select(is_nan(y), x, apply(op, x, y)));
}

/// A subnormal half becomes a zero of its sign.
Term quantized(Term x) {
  const Term half = apply(Op::from_half, numeric::Scalar::f32, apply(Op::to_half, numeric::Scalar::u32, x));
  return select(apply(Op::abs, half) < 0x1p-14, half * 0, half);
}

template <class Key>
const Builtin* find(const std::map<Key, Builtin>& table, Key key) {
  const auto found = table.find(key);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace

const Builtin* core_beyond_glsl(spv::Op op) {
  static const std::map<spv::Op, Builtin> table{
      {OpFRem, formula("%",
                       [](Term x, Term y) {
                         return unless(equals(y, 0), "for y = 0", {x, y}, x - (y * apply(Op::trunc, x / y)));
                       })},
      {OpFOrdNotEqual, formula("!=", [](Term x, Term y) { return (x < y) | (x > y); })},
      {OpFUnordEqual, formula("==", [](Term x, Term y) { return !((x < y) | (x > y)); })},
      {OpFUnordLessThan, formula("<", [](Term x, Term y) { return !(x >= y); })},
      {OpFUnordLessThanEqual, formula("<=", [](Term x, Term y) { return !(x > y); })},
      {OpFUnordGreaterThan, formula(">", [](Term x, Term y) { return !(x <= y); })},
      {OpFUnordGreaterThanEqual, formula(">=", [](Term x, Term y) { return !(x < y); })},
      {OpQuantizeToF16, formula("OpQuantizeToF16", quantized)}};
  return find(table, op);
}

const Builtin* extended_beyond_glsl(std::uint32_t opcode) {
  static const std::map<std::uint32_t, Builtin> table{
      {GLSLstd450NMin, formula("min", [](Term x, Term y) { return of_numbers(Op::min, x, y); })},
      {GLSLstd450NMax, formula("max", [](Term x, Term y) { return of_numbers(Op::max, x, y); })},
      {GLSLstd450NClamp, formula("clamp", [](Term x, Term low, Term high) {
         return unless(low > high, "for minVal > maxVal", {low, high},
                       of_numbers(Op::min, of_numbers(Op::max, x, low), high));
       })}};
  return find(table, opcode);
}

}  // namespace glparity::spirv
