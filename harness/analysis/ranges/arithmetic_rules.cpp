#include "harness/analysis/ranges/arithmetic_rules.hpp"

#include <algorithm>
#include <array>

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

bool has_same_operands(const Operation& operation) {
  return operation.instruction->operands[0] == operation.instruction->operands[1];
}

}  // namespace

template <class Rule>
void ArithmeticRules::evaluate_some(const Operation& operation, Chunks lanes, const Rule& rule) {
  RangeRegisters& ranges = context_.ranges;
  if (some_lanes_.empty()) return ranges.evaluate_plain(operation, lanes);
  const auto plain_answers = [&](RangeColumn::Block* /*out*/, exec::Mask& left) {
    ranges.set_given(ranges.column(operation.result), operation.result, operation.instruction->type, lanes);
    left = some_lanes_;
    return true;
  };
  ranges.evaluate(operation, lanes, plain_answers, rule, true);
}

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

  references::RangeCall call{
      op,
      type,
      result_type,
      references::arithmetic_of(is_float(result_type) ? result_type : type, compute.precision, program.code.rules),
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
    // A compiler may make `trunc(x)` of `float(int(x))`, so where that `int` is undefined, no integer bounds it.
    if (op == Op::convert && call.x[0].anything && is_float(result_type) && was_a_float(operation))
      result = references::any_value();
    result.authority = std::max(result.authority, authority);
    if (rounds) result.held = compute.precision;
    if (!result.anything && (is_fraction || (op == Op::atan2 && context_.reads_sign_of_zero(operation, lane))))
      inherited = 0;
    context_.trace_origin(result, inherited, operation, lane);
    return result;
  };
  if (is_exact && op != Op::select && !ranges.has_uniform_operands(operation)) {
    const ColumnCall columns = context_.column_call(operation, arity, lanes, call.arithmetic);
    find_doubts({columns.operands.data(), arity}, is_float(type), lanes, some_lanes_, set_);
    if (some_lanes_.empty() || column_kernel(op, type, result_type, call.arithmetic, set_) == nullptr)
      return evaluate_some(operation, lanes, rule);
  }
  // The columns have GLSL's rules for these.
  const bool is_own_rule = call.arithmetic.rules == references::Rules::vulkan &&
                           (op == Op::sin || op == Op::cos || op == Op::tan || op == Op::asin || op == Op::acos);
  const ColumnKernel kernel = is_own_rule ? nullptr : kernel_for(call, operation);
  const bool has_formula = !is_own_rule && ColumnFormulas::has(op);
  if ((kernel == nullptr && !has_formula) || ranges.has_uniform_operands(operation))
    return ranges.evaluate(operation, lanes, rule);

  const bool converts_integers = op == Op::convert && !is_float(type);
  ColumnCall columns =
      context_.column_call(operation, converts_integers ? 0 : arity, lanes, call.arithmetic, is_fraction);
  columns.integers = &context_.plain.registers()[operation.operands[0]];
  columns.same_operands = call.same_operands;
  columns.authority = std::max(references::authority_of(op, call.arithmetic), authority);
  columns.held = rounds ? compute.precision : numeric::Precision::high;
  columns.inherits_origin = !is_fraction;
  columns.absorbing_operands = info.is_homogeneous() ? arity : 0;
  const auto in_columns = [&](RangeColumn::Block* out, exec::Mask& left) {
    return has_formula ? formulas_.apply(op, out, columns, lanes, left) : kernel(out, columns, lanes, left);
  };
  ranges.evaluate(operation, lanes, in_columns, rule, info.is(OpInfo::regroupable) || (is_exact && op != Op::select));
}

[[gnu::noinline]] bool ArithmeticRules::was_a_float(const Operation& operation) {
  const ir::Code& code = context_.plain.program().code;
  if (were_floats_.empty()) {
    were_floats_.resize(code.values.size());
    for (const ir::Block& block : code.blocks) {
      for (const ir::Instruction& step : block.instructions) {
        if (step.is<ir::Require>() && code.sites[step.site].hazard.kind == references::Hazard::Kind::conversion) {
          were_floats_[step.result] = true;
        } else if (step.is<ir::Narrow>()) {
          were_floats_[step.result] = were_floats_[step.operands[0]];
        }
      }
    }
  }
  return were_floats_[operation.instruction->operands[0]];
}

ColumnKernel ArithmeticRules::kernel_for(const references::RangeCall& call, const Operation& operation) const {
  if (call.precise && (call.op == Op::fma || info_of(call.op).is(OpInfo::regroupable))) return nullptr;
  if (call.op == Op::convert && !is_float(call.operand_type) && !context_.ranges.has_plain_operands(operation))
    return nullptr;
  return column_kernel(call.op, call.operand_type, call.result_type, call.arithmetic, set_);
}

/// Mostly the ranges lie apart, and the plain answer is the only one.
void ArithmeticRules::compare_floats(Op op, const Operation& operation, Chunks lanes) {
  RangeRegisters& ranges = context_.ranges;
  find_overlaps(ranges.operand_column(operation, 0, lanes), ranges.operand_column(operation, 1, lanes), lanes,
                some_lanes_, set_);
  if (some_lanes_.empty()) return ranges.evaluate_plain(operation, lanes);
  const auto rule = [&](std::uint32_t lane) {
    const Range a = ranges.operand(operation, 0, lane);
    const Range b = ranges.operand(operation, 1, lane);
    Range result = references::intervals::comparison(op, a, b);
    result.authority = std::max(a.authority, b.authority);
    context_.trace_origin(result, a.origin != 0 ? a.origin : b.origin, operation, lane);
    return result;
  };
  if (ranges.has_uniform_operands(operation)) return ranges.evaluate(operation, lanes, rule);
  const Scalar type = context_.plain.program().operand_type(operation, 0);
  const ColumnCall call =
      context_.column_call(operation, 2, lanes, references::arithmetic_of(type, numeric::Precision::high));
  const auto in_columns = [&](RangeColumn::Block* out, exec::Mask& left) {
    return column_kernel(op, type, Scalar::boolean, call.arithmetic, set_)(out, call, lanes, left);
  };
  ranges.evaluate(operation, lanes, in_columns, rule, true);
}

template <class Rule>
void ArithmeticRules::amend(const Operation& operation, Chunks lanes, Rule rule) const {
  RangeRegisters& ranges = context_.ranges;
  const std::uint32_t amended = operation.operands[0];
  if (ranges.is_uniform(amended)) return ranges.make_uniform(amended, rule(exec::first_lane(lanes)));
  exec::for_each_lane(lanes, [&](std::uint32_t lane) { ranges.column(amended).set(lane, rule(lane)); });
}

void ArithmeticRules::rewrite(const ir::Rewrite& rewrite, const Operation& operation, Chunks lanes) {
  RangeRegisters& ranges = context_.ranges;
  if (ranges.is_plain(operation.operands[0])) return;
  const references::Arithmetic& arithmetic = references::arithmetic_of(operation.instruction->type, rewrite.precision);
  if (rewrite.form != ir::Rewrite::Form::expansion) {
    // Only what overflows or underflows without its factor makes a difference.
    find_unusual(ranges.operand_column(operation, 1, lanes), arithmetic, lanes, some_lanes_, set_);
    if (some_lanes_.empty()) return;
    lanes = some_lanes_;
  }
  amend(operation, lanes, [&](std::uint32_t lane) {
    const Range written = ranges.operand(operation, 0, lane);
    const Range x = ranges.operand(operation, 1, lane);
    const Range y = ranges.operand(operation, 2, lane);
    const double scale = rewrite.form == ir::Rewrite::Form::common_divisor ? 1 / y.least() : y.magnitude();
    Range result = rewrite.form == ir::Rewrite::Form::expansion
                       ? references::intervals::expanded(written, x, y, arithmetic)
                       : references::intervals::factored(written, x, scale, arithmetic);
    result.authority = written.authority;
    context_.trace_origin(result, written.origin, operation, lane);
    return result;
  });
}

void ArithmeticRules::cancel(const Operation& operation, Chunks lanes) {
  RangeRegisters& ranges = context_.ranges;
  const std::uint32_t sum = operation.operands[0];
  if (ranges.is_plain(sum) || ranges.is_plain(operation.operands[1])) return;
  const references::Arithmetic& arithmetic =
      references::arithmetic_of(operation.instruction->type, numeric::Precision::high);
  const auto rule = [&](std::uint32_t lane) {
    const auto operand = [&](std::size_t i) { return ranges.operand(operation, i, lane); };
    Range result = references::intervals::cancelled(operand(0), operand(1), operand(2), operand(3), arithmetic);
    context_.trace_origin(result, result.origin, operation, lane);
    // On a speculative path the plain value may be no conforming one, and must stay inside.
    const bool loses_plain =
        context_.paths.is_speculative(lane) && excludes(result, context_.plain.operand(operation, 0, lane));
    return loses_plain ? operand(0) : result;
  };
  if (ranges.is_uniform(sum)) return amend(operation, lanes, rule);
  amended_.reset(context_.plain.dispatch().batch_lanes);
  some_lanes_.clear();
  column_kernel(ColumnStep::cancel, set_)(amended_.data(), context_.column_call(operation, 4, lanes, arithmetic, true),
                                          lanes, some_lanes_);
  const auto by_itself = [&](std::uint32_t lane) { amended_.set(lane, rule(lane)); };
  exec::for_each_lane(some_lanes_, by_itself);
  context_.paths.for_each_forked(lanes, by_itself);
  ranges.column(sum).blend(amended_, lanes, set_);
}

}  // namespace glparity::ranges
