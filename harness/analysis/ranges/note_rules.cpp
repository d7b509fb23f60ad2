#include "harness/analysis/ranges/note_rules.hpp"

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

template <class Rule>
void NoteRules::derive(const Operation& operation, Chunks lanes, Rule rule) const {
  context_.ranges.evaluate(operation, lanes, [&](std::uint32_t lane) {
    const Range x = context_.ranges.operand(operation, 0, lane);
    Range result = rule(x, lane);
    context_.trace_origin(result, x.origin, operation);
    return result;
  });
}

void NoteRules::copy(const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  const std::uint32_t source = operation.operands[0];
  if (ranges.is_plain(source)) return ranges.evaluate_plain(operation, lanes);
  if (ranges.is_uniform(source) || context_.paths.any_forked()) {
    return ranges.evaluate(operation, lanes, [&](std::uint32_t lane) { return ranges.operand(operation, 0, lane); });
  }
  context_.plain.execute(operation, lanes);
  ranges.make_varying(operation.result).copy(ranges.column(source), lanes);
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
  if (holds.low != 0 || may_hold || site.hazard.kind == Hazard::Kind::portability) return value;

  Range result = references::any_value();
  const std::uint32_t here = context_.origin_at(operation);
  const Range argument = operation.instruction->has_operand(2) ? context_.ranges.operand(operation, 2, lane) : holds;
  result.origin = argument.anything && argument.origin != 0 ? argument.origin : here;
  const bool only_in_range = plain.registers().is_true(operation.operands[1], lane) && !argument.anything;
  if (only_in_range && site.hazard.kind == Hazard::Kind::domain) {
    warnings_.add(here, plain.dispatch(), site, plain.batch().invocation(lane), argument);
  }
  return result;
}

void NoteRules::narrow(numeric::Precision precision, const Operation& operation, Chunks lanes) const {
  const Scalar type = operation.instruction->type;
  derive(operation, lanes, [&](const Range& x, std::uint32_t /*lane*/) { return narrowed(x, type, precision); });
}

void NoteRules::either(const Operation& operation, Chunks lanes) const {
  const references::Authority authority = context_.plain.program().site_of(operation).authority;
  derive(operation, lanes, [&](const Range& x, std::uint32_t lane) {
    Range result = references::join(x, context_.ranges.operand(operation, 1, lane), operation.instruction->type);
    result.authority = std::max(result.authority, authority);
    return result;
  });
}

void NoteRules::pinned(const Operation& operation, Chunks lanes) const {
  RangeRegisters& ranges = context_.ranges;
  if (ranges.is_plain(operation.operands[0])) return ranges.evaluate_plain(operation, lanes);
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
