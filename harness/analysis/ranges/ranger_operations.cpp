// Arithmetic and notes on ranges.
#include <fmt/core.h>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/ranges/ranger.hpp"
#include "references/accuracy.hpp"
#include "references/op_table.hpp"
#include "references/precision_limits.hpp"
#include "references/range_arithmetic.hpp"
#include "references/range_fields.hpp"
#include "references/range_integers.hpp"

namespace glparity::ranges {

using exec::Chunks;
using ir::Instruction;
using ir::Relation;
using numeric::Number;
using numeric::Scalar;
using references::Fields;
using references::Hazard;
using references::Op;
using references::OpInfo;
using references::Range;

namespace {

void trace_origin(Range& result, std::uint32_t inherited, std::uint32_t here) {
  result.origin = origin_of(references::is_wide(result), inherited, 0U, here);
}

bool is_outside(const Range& range, Number value) {
  return !range.anything && range.fields == Fields::whole && !range.contains(value.to_double());
}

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

/// Computes the plain result first, and then its range as `rule(lane)`.
template <class Rule>
void Ranger::set_ranges(const Operation& operation, Chunks lanes, Rule rule) {
  execute(operation, lanes);
  const bool uniform = !operation.instruction->is<ir::Shuffle>() && !operation.instruction->is<ir::Ballot>() &&
                       registers_[operation.result].is_uniform() &&
                       std::ranges::all_of(operation.operands, [this](std::uint32_t reg) { return is_uniform(reg); });
  const Scalar type = operation.instruction->type;
  const auto is_certain = [type](const Range& range) {
    return !range.computed || (!numeric::is_float(type) && range.is_point());
  };
  bool all_certain = true;
  if (uniform) {
    const Range range = rule(exec::first_lane(lanes));
    make_uniform(operation.result, range);
    all_certain = is_certain(range);
    if (ghosts_ != 0 && is_outside(range, number_at(operation.result, type, 0))) {
      set_uniform(registers_[operation.result], Number::from_double(type, range.low));
    }
  } else {
    RangeColumn& out = make_varying(operation.result);
    exec::for_each_lane(lanes, [&](std::uint32_t lane) {
      const Range range = rule(lane);
      out.set(lane, range);
      all_certain = all_certain && is_certain(range);
      if (ghosts_ != 0 && !is_real(lane)) keep_inside(operation, lane, range);
    });
  }
  set_is_plain(operation.result, all_certain);
}

void Ranger::run_plain(const Operation& operation, Chunks lanes) {
  execute(operation, lanes);
  set_is_plain(operation.result, true);
}

void Ranger::keep_inside(const Operation& operation, std::uint32_t lane, const Range& range) {
  const Scalar type = operation.instruction->type;
  if (!is_outside(range, number_at(operation.result, type, lane))) return;
  exec::Register& result = registers_[operation.result];
  const exec::Register before = result;
  std::byte* const out = result.make_varying();
  if (before.data != out) moves_of(type).copy(out, before, current_lanes());
  Number::from_double(type, range.low).store(out + (std::size_t{lane} * size_of(type)));
}

const RangeColumn& Ranger::column_of(const Operation& operation, std::size_t i, Chunks lanes) {
  const std::uint32_t reg = operation.operands[i];
  RangeColumn& column = ranges_[reg].column;
  if (!is_plain(reg) || ranges_[reg].is_converted) return column;
  const bool is_f32 = operand_type(operation, i) == Scalar::f32;
  ranges_[reg].is_converted = is_uniform(reg) || (is_f32 && lanes.size() * exec::chunk_lanes >= lanes_);
  column.reset(is_uniform(reg) ? 1 : dispatch_.batch_lanes);
  if (is_uniform(reg)) {
    column.set_uniform(operand_range(operation, i, 0));
  } else if (is_f32) {
    column.set_floats(registers_[reg], lanes, program_.instruction_set);
  } else {
    exec::for_each_lane(lanes, [&](std::uint32_t lane) { column.set(lane, operand_range(operation, i, lane)); });
  }
  return column;
}

/// A sum or product of floats, on several lanes at once. Gives the lanes that it could not settle.
Chunks Ranger::run_arithmetic(const Operation& operation, Chunks lanes) {
  using Operator = RangeColumn::Operator;
  const Instruction& instruction = *operation.instruction;
  const references::Arithmetic& arithmetic =
      references::arithmetic_of(instruction.type, instruction.get_if<ir::Compute>()->precision);
  const bool same_operands = instruction.operands[0] == instruction.operands[1];
  const RangeColumn::Combination combination{
      instruction.get_if<ir::Compute>()->op == Op::add        ? Operator::add
      : instruction.get_if<ir::Compute>()->op == Op::subtract ? Operator::subtract
      : same_operands                                         ? Operator::square
                                                              : Operator::multiply,
      arithmetic,
      std::max(references::authority_of(instruction.get_if<ir::Compute>()->op, arithmetic),
               program_.code.sites[instruction.site].authority),
      first_origin_ + instruction.site, program_.instruction_set};
  execute(operation, lanes);
  const RangeColumn& x = column_of(operation, 0, lanes);
  make_varying(operation.result)
      .combine(combination, x, same_operands ? x : column_of(operation, 1, lanes), lanes, irregular_);
  return irregular_;
}

/// Mostly the ranges lie apart, and the plain answer is the only one.
void Ranger::run_comparison(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const RangeColumn& x = column_of(operation, 0, lanes);
  const RangeColumn& y = column_of(operation, 1, lanes);
  bool apart = true;
  exec::for_each_lane(lanes,
                      [&](std::uint32_t lane) { apart &= x.high(lane) < y.low(lane) || y.high(lane) < x.low(lane); });
  if (apart) return run_plain(operation, lanes);
  set_ranges(operation, lanes, [&](std::uint32_t lane) {
    const Range a = operand_range(operation, 0, lane);
    const Range b = operand_range(operation, 1, lane);
    Range result = references::intervals::comparison(instruction.get_if<ir::Compute>()->op, a, b);
    result.authority = std::max(a.authority, b.authority);
    trace_origin(result, a.origin != 0 ? a.origin : b.origin, first_origin_ + instruction.site);
    return result;
  });
}

void Ranger::run_compute(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const Op op = instruction.get_if<ir::Compute>()->op;
  const Scalar type = op == Op::select ? instruction.type : operand_type(operation, 0);
  const bool same_operands = instruction.operands[0] == instruction.operands[1];
  // These give the plain value if their operands are certain.
  const bool is_exact =
      op == Op::select || op == Op::bitcast || (!numeric::is_float(type) && !numeric::is_float(instruction.type));
  if (is_exact && std::ranges::all_of(operation.operands, [this](std::uint32_t reg) { return is_plain(reg); })) {
    return run_plain(operation, lanes);
  }
  if (numeric::is_float(type) && info_of(op).is(OpInfo::comparison)) return run_comparison(operation, lanes);
  const Scalar float_type = numeric::is_float(instruction.type) ? instruction.type : type;
  references::RangeCall call{op,
                             type,
                             instruction.type,
                             references::arithmetic_of(float_type, instruction.get_if<ir::Compute>()->precision),
                             instruction.get_if<ir::Compute>()->precise,
                             same_operands};
  const references::Authority authority = program_.code.sites[instruction.site].authority;
  std::array<bool, 3> varies{};
  std::size_t count = 0;
  for (; count < varies.size() && instruction.operands[count] != ir::no_value; ++count) {
    varies[count] = !is_uniform(operation.operands[count]);
    if (!varies[count]) call.x[count] = operand_range(operation, count, 0);
  }
  // A fraction that could be any is noise, however the width of its argument came about.
  const bool is_fraction =
      op == Op::fract || program_.code.sites[instruction.site].subject.kind == ir::Subject::Kind::sawtooth;
  const auto rule = [&](std::uint32_t lane) __attribute__((flatten)) {
    bool is_certain = is_exact && op != Op::select;
    std::uint32_t inherited = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (varies[i]) new (&call.x[i]) Range(operand_range(operation, i, lane));
      const Range& x = call.x[i];
      is_certain = is_certain && (!x.computed || (x.is_point() && (!numeric::is_float(type) || x.low != 0)));
      if (inherited == 0) inherited = x.origin;
    }
    Range result = is_certain ? given(number_at(operation.result, instruction.type, lane)) : references::range_of(call);
    if (is_certain || (op == Op::select && call.x[0].is_point())) return result;
    result.authority = std::max(result.authority, authority);
    if (numeric::is_float(type) && info_of(op).is(OpInfo::rounds))
      result.held = instruction.get_if<ir::Compute>()->precision;
    if (!result.anything && is_fraction) inherited = 0;
    trace_origin(result, inherited, first_origin_ + instruction.site);
    return result;
  };
  if (!numeric::is_float(type) || !info_of(op).is(OpInfo::regroupable) || instruction.get_if<ir::Compute>()->precise ||
      !(varies[0] || varies[1]))
    return set_ranges(operation, lanes, rule);
  exec::for_each_lane(run_arithmetic(operation, lanes),
                      [&](std::uint32_t lane) { ranges_[operation.result].column.set(lane, rule(lane)); });
}

Range Ranger::required(const Operation& operation, std::uint32_t lane) {
  const Instruction& instruction = *operation.instruction;
  const ir::Site& site = program_.code.sites[instruction.site];
  const Range value = operand_range(operation, 0, lane);
  const Range holds = operand_range(operation, 1, lane);
  // A conversion's own rule knows what fits, and lets through the fractions just below 0.
  const bool may_hold = holds.high != 0 && site.hazard.kind == Hazard::Kind::conversion;
  if (holds.low != 0 || may_hold || site.hazard.kind == Hazard::Kind::portability) return value;

  Range result = references::any_value();
  const std::uint32_t here = first_origin_ + instruction.site;
  const Range argument = instruction.operands[2] == ir::no_value ? holds : operand_range(operation, 2, lane);
  result.origin = argument.anything && argument.origin != 0 ? argument.origin : here;
  const bool only_in_range = registers_[operation.operands[1]].at<std::uint32_t>(lane) != 0 && !argument.anything;
  if (only_in_range && site.hazard.kind == Hazard::Kind::domain && !state_.edges.contains(here)) {
    const std::uint64_t invocation = (first_group_ * dispatch_.group_lanes) + lane;
    analysis::Finding finding = analysis::finding_at(analysis::FindingKind::domain, *dispatch_.launch.module, site);
    finding.warning = true;
    finding.invocation = dispatch_.global_id(invocation);
    finding.message = fmt::format(
        "`{}` is undefined {}, and with rounding {} may have anything in [{:.9g}, {:.9g}]; clamp the argument",
        site.subject.name, site.hazard.condition, analysis::invocation_name(dispatch_, invocation), argument.low,
        argument.high);
    state_.edges.emplace(here, std::pair{std::move(finding), false});
  }
  return result;
}

void Ranger::run_note(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t first = operation.operands[0];
  const std::uint32_t second = operation.operands[1];
  bool is_unchanged = instruction.is<ir::Copy>() || (instruction.is<ir::Assume>() && is_plain(first));
  if (instruction.is<ir::Require>() && is_plain(second)) {
    program_.kernels.split(registers_[second], lanes, moved_, overlap_);
    is_unchanged = overlap_.empty();
  }
  if (is_plain(first) &&
      (is_unchanged || instruction.is<ir::Pinned>() || (instruction.is<ir::InBounds>() && is_plain(second)))) {
    return run_plain(operation, lanes);
  }
  if (is_unchanged && !is_uniform(first) && ghosts_ == 0) {
    execute(operation, lanes);
    return make_varying(operation.result).copy(ranges_[first].column, lanes);
  }
  set_ranges(operation, lanes, [&](std::uint32_t lane) {
    const Range x = operand_range(operation, 0, lane);
    if (is_unchanged) return x;
    if (instruction.is<ir::Require>()) return required(operation, lane);
    if (instruction.is<ir::Assume>())
      return assumed(x, instruction.get_if<ir::Assume>()->relation, operand_range(operation, 1, lane),
                     instruction.type);
    if (instruction.is<ir::Pinned>()) return x.high - x.low <= 1 ? given(number_at(first, instruction.type, lane)) : x;
    Range result;
    if (instruction.is<ir::InBounds>()) {
      const double length = operand_range(operation, 1, lane).low;
      const Range index = references::as_integer(x, operand_type(operation, 0));
      result = references::fresh(index.low >= 0 && index.high < length ? 1 : 0,
                                 index.high >= 0 && index.low < length ? 1 : 0, 0);
    } else if (instruction.is<ir::Narrow>()) {
      result = narrowed(x, instruction.type, instruction.get_if<ir::Narrow>()->precision);
    } else {
      result = references::join(x, operand_range(operation, 1, lane), instruction.type);
      result.authority = std::max(result.authority, program_.code.sites[instruction.site].authority);
    }
    trace_origin(result, x.origin, first_origin_ + instruction.site);
    return result;
  });
}

void Ranger::run_cancel(const Operation& operation, Chunks lanes) {
  const std::uint32_t sum = operation.operands[0];
  if (is_plain(sum) || is_plain(operation.operands[1])) return;
  const references::Arithmetic& arithmetic =
      references::arithmetic_of(operation.instruction->type, numeric::Precision::high);
  const auto rule = [&](std::uint32_t lane) {
    const auto operand = [&](std::size_t i) { return operand_range(operation, i, lane); };
    Range result = references::intervals::cancelled(operand(0), operand(1), operand(2), operand(3), arithmetic);
    trace_origin(result, result.origin, first_origin_ + operation.instruction->site);
    // A ghost's plain value may be no conforming one, and must stay inside.
    return is_outside(result, number_at(sum, operation.instruction->type, lane)) && !is_real(lane) ? operand(0)
                                                                                                   : result;
  };
  if (is_uniform(sum)) return make_uniform(sum, rule(exec::first_lane(lanes)));
  exec::for_each_lane(lanes, [&](std::uint32_t lane) { ranges_[sum].column.set(lane, rule(lane)); });
}

void Ranger::run_subgroup(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t first = operation.operands[0];
  if (is_plain(first) && is_plain(operation.operands[1]) && ghosts_ == 0) {
    return run_plain(operation, lanes);
  }
  // Subgroups, by their first lane, in which it is not certain who takes part, or how they vote.
  std::vector<std::uint32_t> doubts(dispatch_.batch_lanes);
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const bool vote_is_open = instruction.is<ir::Ballot>() && !operand_range(operation, 0, lane).is_point();
    if (vote_is_open || copies_[lane].count > 1) doubts[subgroup_of(lane).first] = first_origin_ + instruction.site;
  });
  set_ranges(operation, lanes, [&](std::uint32_t lane) {
    Range unknown = references::any_value();
    unknown.origin = first_origin_ + instruction.site;
    if (doubts[subgroup_of(lane).first] != 0) return unknown;
    if (instruction.is<ir::Ballot>()) return given(number_at(operation.result, Scalar::u64, lane));
    const std::uint32_t source = shuffle_source(operation, lane);
    return operand_range(operation, 1, lane).is_point() && contains(lanes, source) ? operand_range(operation, 0, source)
                                                                                   : unknown;
  });
}

void Ranger::run_operation(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  if (instruction.is<ir::Compute>()) return run_compute(operation, lanes);
  if (instruction.is<ir::ReadInput, ir::SpaceSize>()) return run_plain(operation, lanes);
  if (instruction.is<ir::Load>()) return run_load_ranges(operation, lanes);
  if (instruction.is<ir::Store>()) return run_store_ranges(operation, lanes);
  if (instruction.is<ir::AtomicUpdate>()) return run_atomic_ranges(operation, lanes);
  if (instruction.is<ir::Cancel>()) return run_cancel(operation, lanes);
  if (instruction.is<ir::Ballot, ir::Shuffle>()) return run_subgroup(operation, lanes);
  if (instruction.is<ir::Barrier>()) epoch_ = state_.next_epoch();
  if (!instruction.has_effect()) run_note(operation, lanes);
}

}  // namespace glparity::ranges
