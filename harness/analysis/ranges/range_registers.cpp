#include "harness/analysis/ranges/range_registers.hpp"

#include <optional>

namespace glparity::ranges {

using exec::Chunks;
using exec::Operation;
using references::Range;

RangeRegisters::RangeRegisters(exec::Machine& plain, const Paths& paths, Inputs inputs)
    : plain_(plain), paths_(paths), entries_(plain.program().registers.size()) {
  for (std::uint32_t reg = 0; reg < entries_.size(); ++reg) {
    const ir::ValueInfo* const constant = plain.program().constant_in(reg);
    if (constant != nullptr && constant->unset) make_uniform(reg, references::any_value());
    if (constant == nullptr) continue;
    if (const std::optional<Range> range = double_literal_as_read({constant->type, *constant->constant}))
      make_uniform(reg, *range);
    if (inputs == Inputs::as_stored) continue;
    if (const std::optional<Range> range = literal_as_written({constant->type, *constant->constant}))
      make_uniform(reg, *range);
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

void RangeRegisters::set_given(RangeColumn& column, std::uint32_t reg, numeric::Scalar type, Chunks lanes) const {
  if (size_of(type) == 4)
    return column.set_given(plain_.registers()[reg], type, lanes, plain_.program().instruction_set);
  for (const exec::Chunk chunk : lanes) {
    for (std::size_t lane = chunk.first; lane < chunk.first + exec::chunk_lanes; ++lane)
      column.set(lane, given(plain_.registers().number_at(reg, type, lane)));
  }
}

const RangeColumn& RangeRegisters::column(std::uint32_t reg, numeric::Scalar type, Chunks lanes) {
  Entry& entry = entries_[reg];
  if (!entry.is_plain || entry.is_converted) return entry.column;
  entry.is_converted = is_uniform(reg) || lanes.size() * exec::chunk_lanes >= plain_.batch().lanes;
  if (is_uniform(reg)) {
    entry.column.set_uniform(at(reg, type, 0));
  } else {
    entry.column.reset(plain_.dispatch().batch_lanes);
    set_given(entry.column, reg, type, lanes);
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

void RangeRegisters::keep_all_inside(const Operation& operation, Chunks lanes) {
  if (is_plain(operation.result)) return;
  const RangeColumn& ranges = column(operation.result);
  const bool is_single = operation.instruction->type == numeric::Scalar::f32;
  paths_.for_each_forked(lanes, [&](std::uint32_t lane) {
    if (!paths_.is_speculative(lane)) return;
    const double value = plain_.registers()[operation.result].at<float>(lane);
    if (is_single && ranges.low(lane) <= value && value <= ranges.high(lane)) return;
    keep_inside(operation, lane, ranges.get(lane), lanes);
  });
}

RangeColumn& RangeRegisters::spread(std::uint32_t reg, numeric::Scalar type, Chunks kept) {
  const bool was_plain = is_plain(reg);
  const bool is_shared = !kept.empty() && is_uniform(reg);
  if (is_shared) shared_.set_uniform(at(reg, type, 0));
  RangeColumn& out = make_varying(reg);
  if (is_shared) {
    out.copy(shared_, kept, plain_.program().instruction_set);
  } else if (was_plain) {
    set_given(out, reg, type, kept);
  }
  return out;
}

void RangeRegisters::assign(const exec::Assignment& assignment, Chunks lanes, Chunks waiting, Chunks joining) {
  const std::uint32_t to = assignment.to;
  const std::uint32_t from = assignment.from;
  const numeric::Scalar type = assignment.type;
  bool any_widened = false;
  paths_.for_each_forked(lanes, [&](std::uint32_t lane) { any_widened = any_widened || paths_.is_widened(lane); });
  if (!any_widened && is_plain(from) && joining.empty() && (waiting.empty() || is_plain(to))) {
    return set_is_plain(to, true);
  }
  if (!any_widened && waiting.empty()) {
    if (is_uniform(from)) return make_uniform(to, at(from, type, 0));
    return make_varying(to).copy(entries_[from].column, lanes, plain_.program().instruction_set);
  }
  RangeColumn& out = spread(to, type, waiting);
  const exec::RegisterFile& values = plain_.registers();
  paths_.without_forked(lanes, some_lanes_);
  out.blend(column(from, type, some_lanes_), some_lanes_, plain_.program().instruction_set);
  paths_.for_each_forked(lanes, [&](std::uint32_t lane) {
    Range range = any_widened && paths_.is_widened(lane) ? references::any_value() : at(from, type, lane);
    if (!joining.empty() && contains(joining, lane)) {
      const bool agree = !range.computed && !out.get(lane).computed &&
                         values.number_at(to, type, lane) == values.number_at(from, type, lane);
      if (!agree) range = references::join(out.get(lane), range, type);
    }
    if (range.origin == 0 && is_wide(range)) range.origin = paths_.origin(lane);
    out.set(lane, range);
  });
}

}  // namespace glparity::ranges
