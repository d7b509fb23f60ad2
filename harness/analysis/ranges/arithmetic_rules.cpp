#include "harness/analysis/ranges/arithmetic_rules.hpp"

#include <stdexcept>

#include "references/accuracy.hpp"
#include "references/op_table.hpp"
#include "references/range_arithmetic.hpp"
#include "references/range_integers.hpp"

namespace glparity::ranges {

using exec::Chunks;
using exec::Operation;
using numeric::is_float;
using numeric::Scalar;
using references::Op;
using references::OpInfo;
using references::Range;

namespace {

RangeColumn::Operator column_operator(Op op, bool same_operands) {
  using Operator = RangeColumn::Operator;
  if (op == Op::add) return Operator::add;
  if (op == Op::subtract) return Operator::subtract;
  if (op == Op::multiply) return same_operands ? Operator::square : Operator::multiply;
  throw std::logic_error("no such operation on columns of ranges");
}

bool has_same_operands(const Operation& operation) {
  return operation.instruction->operands[0] == operation.instruction->operands[1];
}

}  // namespace

void ArithmeticRules::compute(const ir::Compute& compute, const Operation& operation, Chunks lanes) {
  RangeRegisters& ranges = context_.ranges;
  const exec::Program& program = context_.plain.program();
  const Op op = compute.op;
  const OpInfo& info = references::info_of(op);
  const Scalar type = program.operand_type(operation, info.typed_operand());
  const Scalar result_type = operation.instruction->type;
  // These give the plain value if their operands are certain.
  const bool is_exact = op == Op::select || op == Op::bitcast || (!is_float(type) && !is_float(result_type));
  if (is_exact && ranges.has_plain_operands(operation)) return ranges.evaluate_plain(operation, lanes);
  if (is_float(type) && info.is(OpInfo::comparison)) return compare_floats(op, operation, lanes);

  references::RangeCall call{op,
                             type,
                             result_type,
                             references::arithmetic_of(is_float(result_type) ? result_type : type, compute.precision),
                             compute.precise,
                             has_same_operands(operation)};
  const std::size_t arity = info.arity();
  std::array<bool, 3> varies{};
  for (std::size_t i = 0; i < arity; ++i) {
    varies[i] = !ranges.is_uniform(operation.operands[i]);
    if (!varies[i]) call.x[i] = ranges.operand(operation, i, 0);
  }
  const ir::Site& site = program.site_of(operation);
  const references::Authority authority = site.authority;
  const bool rounds = is_float(type) && info.is(OpInfo::rounds);
  // A fraction that could be any is noise, however the width of its argument came about.
  const bool is_fraction = op == Op::fract || site.subject.kind == ir::Subject::Kind::sawtooth;
  const auto rule = [&](std::uint32_t lane) __attribute__((flatten)) {
    bool is_certain = is_exact && op != Op::select;
    std::uint32_t inherited = 0;
    for (std::size_t i = 0; i < arity; ++i) {
      if (varies[i]) new (&call.x[i]) Range(ranges.operand(operation, i, lane));  // in place: see references::fresh
      const Range& x = call.x[i];
      is_certain = is_certain && (!x.computed || (x.is_point() && (!is_float(type) || x.low != 0)));
      if (inherited == 0) inherited = x.origin;
    }
    Range result = is_certain ? given(context_.plain.result(operation, lane)) : references::range_of(call);
    if (is_certain || (op == Op::select && call.x[0].is_point())) return result;
    result.authority = std::max(result.authority, authority);
    if (rounds) result.held = compute.precision;
    if (!result.anything && is_fraction) inherited = 0;
    context_.trace_origin(result, inherited, operation);
    return result;
  };
  const bool suits_vectors =
      is_float(type) && info.is(OpInfo::regroupable) && !compute.precise && (varies[0] || varies[1]);
  if (!suits_vectors) return ranges.evaluate(operation, lanes, rule);
  exec::for_each_lane(combine_in_vectors(compute, operation, lanes),
                      [&](std::uint32_t lane) { ranges.column(operation.result).set(lane, rule(lane)); });
}

Chunks ArithmeticRules::combine_in_vectors(const ir::Compute& compute, const Operation& operation, Chunks lanes) {
  RangeRegisters& ranges = context_.ranges;
  const exec::Program& program = context_.plain.program();
  const references::Arithmetic& arithmetic = references::arithmetic_of(operation.instruction->type, compute.precision);
  const bool same_operands = has_same_operands(operation);
  const RangeColumn::Combination combination{
      column_operator(compute.op, same_operands), arithmetic,
      std::max(references::authority_of(compute.op, arithmetic), program.site_of(operation).authority),
      context_.origin_at(operation), program.instruction_set};
  context_.plain.execute(operation, lanes);
  const RangeColumn& x = ranges.operand_column(operation, 0, lanes);
  const RangeColumn& y = same_operands ? x : ranges.operand_column(operation, 1, lanes);
  ranges.make_varying(operation.result).combine(combination, x, y, lanes, irregular_);
  return irregular_;
}

/// Mostly the ranges lie apart, and the plain answer is the only one.
void ArithmeticRules::compare_floats(Op op, const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  const RangeColumn& x = ranges.operand_column(operation, 0, lanes);
  const RangeColumn& y = ranges.operand_column(operation, 1, lanes);
  bool apart = true;
  exec::for_each_lane(lanes,
                      [&](std::uint32_t lane) { apart &= x.high(lane) < y.low(lane) || y.high(lane) < x.low(lane); });
  if (apart) return ranges.evaluate_plain(operation, lanes);
  ranges.evaluate(operation, lanes, [&](std::uint32_t lane) {
    const Range a = ranges.operand(operation, 0, lane);
    const Range b = ranges.operand(operation, 1, lane);
    Range result = references::intervals::comparison(op, a, b);
    result.authority = std::max(a.authority, b.authority);
    context_.trace_origin(result, a.origin != 0 ? a.origin : b.origin, operation);
    return result;
  });
}

void ArithmeticRules::cancel(const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  const std::uint32_t sum = operation.operands[0];
  if (ranges.is_plain(sum) || ranges.is_plain(operation.operands[1])) return;
  const references::Arithmetic& arithmetic =
      references::arithmetic_of(operation.instruction->type, numeric::Precision::high);
  const auto rule = [&](std::uint32_t lane) {
    const auto operand = [&](std::size_t i) { return ranges.operand(operation, i, lane); };
    Range result = references::intervals::cancelled(operand(0), operand(1), operand(2), operand(3), arithmetic);
    context_.trace_origin(result, result.origin, operation);
    // On a speculative path the plain value may be no conforming one, and must stay inside.
    const bool loses_plain =
        context_.paths.is_speculative(lane) && excludes(result, context_.plain.operand(operation, 0, lane));
    return loses_plain ? operand(0) : result;
  };
  if (ranges.is_uniform(sum)) return ranges.make_uniform(sum, rule(exec::first_lane(lanes)));
  exec::for_each_lane(lanes, [&](std::uint32_t lane) { ranges.column(sum).set(lane, rule(lane)); });
}

}  // namespace glparity::ranges
