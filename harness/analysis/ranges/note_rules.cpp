#include "harness/analysis/ranges/note_rules.hpp"

#include <fmt/format.h>

#include "harness/ir/simplify.hpp"
#include "references/precision_limits.hpp"
#include "references/range_arithmetic.hpp"
#include "references/range_fields.hpp"

namespace glparity::ranges {

using exec::Chunks;
using exec::Operation;
using ir::Relation;
using numeric::Scalar;
using references::Fields;
using references::Hazard;
using references::Range;

namespace {

Range assumed(Range x, Relation relation, const Range& other, Scalar type) {
  if (x.anything || other.anything || x.fields != Fields::whole || other.fields == Fields::float_bits) return x;
  if (!numeric::is_float(type) && std::max(x.magnitude(), other.magnitude()) >= 0x1p53) return x;
  // The next value up or down. A float above 0 is at least a normal one, or it could not be relied on to compare so.
  const auto next = [type](double bound, double direction) {
    if (!numeric::is_float(type)) return bound + direction;
    return bound == 0 ? direction * format_of(type).min_normal()
                      : std::nextafter(bound, direction * references::infinity);
  };
  double low = x.low;
  double high = x.high;
  using enum Relation;
  if (relation == less) high = std::min(high, next(other.high, -1));
  if (relation == less_equal || relation == equal) high = std::min(high, other.high);
  if (relation == greater) low = std::max(low, next(other.low, 1));
  if (relation == greater_equal || relation == equal) low = std::max(low, other.low);
  if (relation == not_equal && other.is_point() && low == other.low) low = next(low, 1);
  if (relation == not_equal && other.is_point() && high == other.low) high = next(high, -1);
  const bool is_subnormal = numeric::is_float(type) && x.magnitude() < numeric::format_of(type).min_normal();
  if (low > high || is_subnormal || (low == x.low && high == x.high)) return x;
  x.low = low;
  x.high = high;
  x.computed = true;
  if (!numeric::is_float(type)) x.grain = 0;
  return x;
}

Range narrowed(const Range& x, Scalar type, numeric::Precision precision) {
  if (numeric::is_float(type))
    return references::intervals::narrow_float(x, references::arithmetic_of(type, precision));
  const references::Bounds bounds = references::guaranteed_range(type, precision);
  const Range value = references::as_integer(x, type);
  return value.low >= bounds.low && value.high <= bounds.high ? value : references::any_value();
}

}  // namespace

NoteRules::NoteRules(const RuleContext& context, Observations& seen) : context_(context), seen_(seen) {
  const ir::Code& code = context.plain.program().code;
  const std::vector<std::uint32_t> uses = ir::use_counts(code);
  std::vector<const ir::Block*> computed_in(code.values.size());
  is_passing_.resize(code.values.size());
  for (const ir::Block& block : code.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      const ir::Value source = instruction.operands[0];
      if (source != ir::no_value) is_passing_[source] = uses[source] == 1 && computed_in[source] == &block;
      if (instruction.result != ir::no_value) computed_in[instruction.result] = &block;
    }
  }
}

template <class Rule>
auto NoteRules::traced(const Operation& operation, Rule rule) const {
  return [this, &operation, rule](std::uint32_t lane) {
    const Range x = context_.ranges.operand(operation, 0, lane);
    Range result = rule(x, lane);
    context_.trace_origin(result, x.origin, operation, lane);
    return result;
  };
}

template <class Rule>
void NoteRules::derive(const Operation& operation, Chunks lanes, Rule rule) const {
  context_.ranges.evaluate(operation, lanes, traced(operation, rule));
}

template <class Rule>
void NoteRules::derive(const Operation& operation, Chunks lanes, ColumnStep step, std::size_t count,
                       numeric::Precision precision, Rule rule) const {
  const Scalar type = operation.instruction->type;
  if (!numeric::is_float(type) || context_.ranges.has_uniform_operands(operation))
    return derive(operation, lanes, rule);
  const exec::Program& program = context_.plain.program();
  ColumnCall call =
      context_.column_call(operation, count, lanes, references::arithmetic_of(type, precision), count > 1);
  call.authority = program.site_of(operation).authority;
  const auto in_columns = [&](RangeColumn::Block* out, exec::Mask& left) {
    return column_kernel(step, program.instruction_set)(out, call, lanes, left);
  };
  context_.ranges.evaluate(operation, lanes, in_columns, traced(operation, rule));
}

void NoteRules::copy(const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  const std::uint32_t source = operation.operands[0];
  if (ranges.is_plain(source)) return ranges.evaluate_plain(operation, lanes);
  if (ranges.is_uniform(source)) {
    return ranges.evaluate(operation, lanes, [&](std::uint32_t lane) { return ranges.operand(operation, 0, lane); });
  }
  context_.plain.execute(operation, lanes);
  if (is_passing_[operation.instruction->operands[0]]) {
    ranges.swap(operation.result, source);
  } else {
    ranges.make_varying(operation.result).copy(ranges.column(source), lanes, context_.plain.program().instruction_set);
  }
  ranges.keep_all_inside(operation, lanes);
}

void NoteRules::in_bounds(const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  if (ranges.has_plain_operands(operation)) return ranges.evaluate_plain(operation, lanes);
  const Scalar index_type = context_.plain.program().operand_type(operation, 0);
  derive(operation, lanes, [&](const Range& x, std::uint32_t lane) {
    const double length = ranges.operand(operation, 1, lane).low;
    const Range index = references::as_integer(x, index_type);
    const bool must = index.low >= 0 && index.high < length;
    const bool may = index.high >= 0 && index.low < length;
    seen_.may_index_outside |= !must;
    return references::fresh(must ? 1 : 0, may ? 1 : 0, 0);
  });
}

void NoteRules::require(const Operation& operation, Chunks lanes) {
  const std::uint32_t condition = operation.operands[1];
  if (context_.ranges.is_plain(condition)) {
    context_.plain.partition(condition, lanes, holds_);
    if (holds_.no.empty()) return copy(operation, lanes);
  }
  context_.ranges.evaluate(operation, lanes, [&](std::uint32_t lane) { return required(operation, lane); });
}

Range NoteRules::required(const Operation& operation, std::uint32_t lane) {
  const exec::Machine& plain = context_.plain;
  const ir::Site& site = plain.program().site_of(operation);
  const Range value = context_.ranges.operand(operation, 0, lane);
  const Range holds = context_.ranges.operand(operation, 1, lane);
  // A conversion's own rule knows what fits, and lets through the fractions just below 0.
  const bool may_hold = holds.high != 0 && site.hazard.kind == Hazard::Kind::conversion;
  if (holds.low != 0 || may_hold || site.hazard.only_warns()) return value;

  Range result = references::any_value();
  const std::uint32_t here = context_.origin_at(operation);
  const Range argument = operation.instruction->has_operand(2) ? context_.ranges.operand(operation, 2, lane) : holds;
  result.origin = argument.anything && argument.origin != 0 ? argument.origin : here;
  if (result.origin == here) {
    context_.widenings.add(here, true, [&] {
      const std::string_view condition =
          site.hazard.condition.empty() ? "for an index outside it" : site.hazard.condition;
      return Widening{fmt::format("`{}` is undefined {}", site.subject.name, condition), argument.origin};
    });
  }
  const bool is_open = context_.widenings.is_open(value.origin) || context_.widenings.is_open(holds.origin) ||
                       !plain.registers().is_true(operation.operands[1], lane);
  if (is_open && !context_.paths.is_speculative(lane)) {
    context_.widenings.mark_open(result.origin);
  }
  const bool only_in_range = plain.registers().is_true(operation.operands[1], lane) && !argument.anything;
  if (only_in_range && site.hazard.kind == Hazard::Kind::domain) {
    seen_.warnings.add(here, plain.dispatch(), site, plain.batch().invocation(lane), argument);
  }
  return result;
}

void NoteRules::narrow(numeric::Precision precision, const Operation& operation, Chunks lanes) const {
  const Scalar type = operation.instruction->type;
  derive(operation, lanes, ColumnStep::narrow, 1, precision,
         [&](const Range& x, std::uint32_t /*lane*/) { return narrowed(x, type, precision); });
}

void NoteRules::either(const Operation& operation, Chunks lanes) const {
  const references::Authority authority = context_.plain.program().site_of(operation).authority;
  derive(operation, lanes, ColumnStep::either, 2, numeric::Precision::high, [&](const Range& x, std::uint32_t lane) {
    Range result = references::join(x, context_.ranges.operand(operation, 1, lane), operation.instruction->type);
    result.authority = std::max(result.authority, authority);
    return result;
  });
}

void NoteRules::pinned(const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  if (ranges.is_plain(operation.operands[0])) return ranges.evaluate_plain(operation, lanes);
  const RangeColumn& column = ranges.column(operation.operands[0]);
  bool all_near = true;
  exec::for_each_lane(lanes, [&](std::uint32_t lane) { all_near &= column.high(lane) - column.low(lane) <= 1; });
  if (all_near) return ranges.evaluate_plain(operation, lanes);
  ranges.evaluate(operation, lanes, [&](std::uint32_t lane) {
    const Range x = ranges.operand(operation, 0, lane);
    return x.high - x.low <= 1 ? given(context_.plain.operand(operation, 0, lane)) : x;
  });
}

void NoteRules::assume(Relation relation, const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  if (ranges.is_plain(operation.operands[0])) return ranges.evaluate_plain(operation, lanes);
  ranges.evaluate(operation, lanes, [&](std::uint32_t lane) {
    return assumed(ranges.operand(operation, 0, lane), relation, ranges.operand(operation, 1, lane),
                   operation.instruction->type);
  });
}

}  // namespace glparity::ranges
