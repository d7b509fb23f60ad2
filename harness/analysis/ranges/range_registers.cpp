#include "harness/analysis/ranges/range_registers.hpp"

#include <optional>

namespace glparity::ranges {

using exec::Chunks;
using exec::Operation;
using references::Range;

RangeRegisters::RangeRegisters(exec::Machine& plain, const Paths& paths)
    : plain_(plain), paths_(paths), entries_(plain.program().registers.size()) {
  for (std::uint32_t reg = 0; reg < entries_.size(); ++reg) {
    const ir::ValueInfo* const constant = plain.program().constant_in(reg);
    if (constant != nullptr && constant->unset) make_uniform(reg, references::any_value());
  }
}

RangeColumn& RangeRegisters::make_varying(std::uint32_t reg) {
  set_is_plain(reg, false);
  entries_[reg].column.reset(plain_.dispatch().batch_lanes);
  return entries_[reg].column;
}

void RangeRegisters::make_uniform(std::uint32_t reg, const Range& range) {
  set_is_plain(reg, false);
  entries_[reg].column.set_uniform(range);
}

const RangeColumn& RangeRegisters::operand_column(const Operation& operation, std::size_t i, Chunks lanes) {
  const std::uint32_t reg = operation.operands[i];
  Entry& entry = entries_[reg];
  if (!entry.is_plain || entry.is_converted) return entry.column;
  const bool is_f32 = plain_.program().operand_type(operation, i) == numeric::Scalar::f32;
  entry.is_converted = is_uniform(reg) || (is_f32 && lanes.size() * exec::chunk_lanes >= plain_.batch().lanes);
  entry.column.reset(is_uniform(reg) ? 1 : plain_.dispatch().batch_lanes);
  if (is_uniform(reg)) {
    entry.column.set_uniform(operand(operation, i, 0));
  } else if (is_f32) {
    entry.column.set_floats(plain_.registers()[reg], lanes, plain_.program().instruction_set);
  } else {
    exec::for_each_lane(lanes, [&](std::uint32_t lane) { entry.column.set(lane, operand(operation, i, lane)); });
  }
  return entry.column;
}

void RangeRegisters::evaluate_plain(const Operation& operation, Chunks lanes) {
  plain_.execute(operation, lanes);
  set_is_plain(operation.result, true);
}

void RangeRegisters::keep_inside(const Operation& operation, std::uint32_t lane, const Range& range, Chunks lanes) {
  if (!excludes(range, plain_.result(operation, lane))) return;
  const numeric::Number inside = numeric::Number::from_double(operation.instruction->type, range.low);
  plain_.registers().set_lane(operation.result, lane, inside, lanes);
}

RangeColumn& RangeRegisters::spread(std::uint32_t reg, numeric::Scalar type, Chunks kept) {
  const bool was_plain = is_plain(reg);
  const std::optional<Range> shared = !kept.empty() && is_uniform(reg) ? std::optional(at(reg, type, 0)) : std::nullopt;
  RangeColumn& out = make_varying(reg);
  if (was_plain || shared) {
    exec::for_each_lane(kept, [&](std::uint32_t lane) {
      out.set(lane, shared ? *shared : given(plain_.registers().number_at(reg, type, lane)));
    });
  }
  return out;
}

void RangeRegisters::assign(const exec::Assignment& assignment, Chunks lanes, Chunks waiting, Chunks joining) {
  const std::uint32_t to = assignment.to;
  const std::uint32_t from = assignment.from;
  const numeric::Scalar type = assignment.type;
  bool any_widened = false;
  if (paths_.any_forked()) {
    exec::for_each_lane(lanes, [&](std::uint32_t lane) { any_widened = any_widened || paths_.is_widened(lane); });
  }
  if (!any_widened && is_plain(from) && joining.empty() && (waiting.empty() || is_plain(to))) {
    return set_is_plain(to, true);
  }
  if (!any_widened && waiting.empty()) {
    if (is_uniform(from)) return make_uniform(to, at(from, type, 0));
    return make_varying(to).copy(entries_[from].column, lanes);
  }
  RangeColumn& out = spread(to, type, waiting);
  const exec::RegisterFile& values = plain_.registers();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    Range range = any_widened && paths_.is_widened(lane) ? references::any_value() : at(from, type, lane);
    if (!joining.empty() && contains(joining, lane)) {
      const bool agree = !range.computed && !out.get(lane).computed &&
                         values.number_at(to, type, lane) == values.number_at(from, type, lane);
      if (!agree) range = references::join(out.get(lane), range, type);
    }
    if (range.origin == 0 && paths_.is_forked(lane) && is_wide(range)) range.origin = paths_.origin(lane);
    out.set(lane, range);
  });
}

}  // namespace glparity::ranges
