// Control flow on ranges.
#include "harness/analysis/ranges/ranger.hpp"

#include <algorithm>
#include <optional>

namespace glparity::ranges {

using exec::Machine;
using exec::Mask;
using ir::Space;
using references::Range;

namespace {

/// The turns that a lane's ghosts may make after the plain run has left their loop.
constexpr std::uint32_t max_ghost_turns = 512;

}  // namespace

Ranger::Ranger(const exec::CpuDispatch& dispatch, RangeState& state)
    : Machine(dispatch, {}),
      state_(state),
      first_origin_(state.first_origin(dispatch)),
      ranges_(program_.registers.size()),
      is_computed_(program_.code.values.size(), true) {
  const ir::Code& code = program_.code;
  for (std::uint32_t space = 0; space < code.spaces.size(); ++space) {
    const Space::Kind kind = code.spaces[space].kind;
    const bool is_bound = kind == Space::Kind::resource && dispatch.launch.bindings[code.spaces[space].resource].memory;
    shadows_.push_back(is_bound ? &state.shadows[dispatch.memory_of(space)]
                                : &own_shadows_.emplace_back(
                                      std::max<std::size_t>(batch_words(space), code.spaces[space].table.size() / 4),
                                      kind == Space::Kind::table));
  }
  for (ir::Value value = 0; value < code.values.size(); ++value) is_computed_[value] = !code.values[value].constant;
  for (std::uint32_t reg = 0; reg < ranges_.size(); ++reg) {
    const ir::Value constant = program_.registers[reg].constant;
    if (constant != ir::no_value && code.values[constant].unset) make_uniform(reg, references::any_value());
  }
  for (const ir::Block& block : code.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.is<ir::Require>()) is_computed_[instruction.result] = is_computed_[instruction.operands[0]];
      if (instruction.address() == nullptr) continue;
      if (instruction.is<ir::Load>())
        is_computed_[instruction.result] = !shadows_[instruction.address()->space]->has_contents();
      if (state.has_race(dispatch, code.sites[instruction.site]))
        racy_.emplace_back(shadows_[instruction.address()->space], first_origin_ + instruction.site);
    }
  }
}

RangeColumn& Ranger::make_varying(std::uint32_t reg) {
  set_is_plain(reg, false);
  ranges_[reg].column.reset(dispatch_.batch_lanes);
  return ranges_[reg].column;
}

void Ranger::make_uniform(std::uint32_t reg, const Range& range) {
  set_is_plain(reg, false);
  ranges_[reg].column.set_uniform(range);
}

void Ranger::begin_batch() {
  for (Shadow& shadow : own_shadows_) shadow.reset();
  for (const auto& [shadow, origin] : racy_) shadow->smear(origin);
  if (copies_.empty() || ghosts_ != 0) copies_.assign(dispatch_.batch_lanes, {});
  ghosts_ = 0;
  epoch_ = state_.next_epoch();
}

void Ranger::run_block(std::uint32_t block, const Mask& lanes) {
  block_ = block;
  for (const Operation& operation : program_.stages[block].operations) run_operation(operation, lanes);
}

bool Ranger::split(std::uint32_t block, const Mask& lanes, Mask& yes, Mask& no) {
  const std::uint32_t condition = program_.stages[block].condition;
  if (is_plain(condition) && ghosts_ == 0) return Machine::split(block, lanes, yes, no);
  yes.clear();
  no.clear();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const Range range = range_at(condition, numeric::Scalar::boolean, lane);
    const bool holds = registers_[condition].at<std::uint32_t>(lane) != 0;
    const bool either_way = !range.is_point() || is_wild(lane);
    if (holds || either_way) exec::add_lane(yes, lane);
    if (!holds || either_way) exec::add_lane(no, lane);
    if (!either_way) return;
    Copies& copies = copies_[lane];
    if (copies.count == 1) copies = {.real_block = block};
    ++copies.count;
    ++ghosts_;
    if (copies.origin == 0)
      copies.origin = range.origin != 0 ? range.origin : first_origin_ + program_.code.blocks[block].site;
  });
  return true;
}

/// A loop that only the ranges keep alive gets one last turn in which anything may happen, which covers all later ones.
void Ranger::cut_off_ghosts(std::uint32_t block, Mask& lanes) {
  moved_.clear();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    Copies& copies = copies_[lane];
    if (is_wild(lane)) {
      --copies.count;
      --ghosts_;
      if (copies.wild_until == block + 1) copies.wild_until = 0;
      return;
    }
    if (!is_real(lane) && ++copies.ghost_turns > max_ghost_turns) copies.wild_until = block + 1;
    exec::add_lane(moved_, lane);
  });
  lanes.swap(moved_);
}

void Ranger::take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, const Mask& waiting) {
  const std::vector<ir::Edge>& edges = program_.code.blocks[block].edges;
  const std::vector<Assignment>& assignments = program_.stages[block].assignments[edge];
  if (ghosts_ == 0) {
    overlap_.clear();
    for (const Assignment& assignment : assignments) {
      const bool trades = assignment.last_use && waiting.empty();
      if (trades) std::swap(ranges_[assignment.to], ranges_[assignment.from]);
      if (!trades) merge(assignment, lanes, waiting);
    }
    Machine::take_edge(block, edge, lanes, waiting);
    return;
  }

  if (edges[edge].target <= block) cut_off_ghosts(block, lanes);
  const exec::Register& condition = registers_[program_.stages[block].condition];
  overlap_.clear();
  moved_.clear();
  real_.clear();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const bool real = is_real(lane) && (edges.size() == 1 || (condition.at<std::uint32_t>(lane) != 0) == (edge == 0));
    const bool meets = copies_[lane].count > 1 && contains(waiting, lane);
    if (meets) exec::add_lane(overlap_, lane);
    if (real || !meets) exec::add_lane(moved_, lane);
    if (real) exec::add_lane(real_, lane);
  });
  for (const Assignment& assignment : assignments) {
    merge(assignment, lanes, waiting);
    assign(registers_[assignment.to], registers_[assignment.from], assignment.type, moved_, waiting);
  }
  exec::for_each_lane(real_, [&](std::uint32_t lane) { copies_[lane].real_block = edges[edge].target; });
  exec::for_each_lane(overlap_, [this](std::uint32_t lane) {
    --copies_[lane].count;
    --ghosts_;
  });
}

void Ranger::merge(const Assignment& assignment, exec::Chunks lanes, exec::Chunks waiting) {
  const auto [to, from, type, last_use] = assignment;
  bool any_wild = false;
  if (ghosts_ != 0) exec::for_each_lane(lanes, [&](std::uint32_t lane) { any_wild = any_wild || is_wild(lane); });
  if (!any_wild && is_plain(from) && overlap_.empty() && (waiting.empty() || is_plain(to))) {
    set_is_plain(to, true);
    return;
  }
  if (!any_wild && waiting.empty()) {
    if (is_uniform(from)) return make_uniform(to, range_at(from, type, 0));
    return make_varying(to).copy(ranges_[from].column, lanes);
  }
  const bool was_plain = is_plain(to);
  const std::optional<Range> was_uniform =
      !waiting.empty() && is_uniform(to) ? std::optional(range_at(to, type, 0)) : std::nullopt;
  RangeColumn& out = make_varying(to);
  if (was_plain || was_uniform) {
    exec::for_each_lane(waiting, [&](std::uint32_t lane) {
      out.set(lane, was_uniform ? *was_uniform : given(number_at(to, type, lane)));
    });
  }
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    Range range = any_wild && is_wild(lane) ? references::any_value() : range_at(from, type, lane);
    if (!overlap_.empty() && contains(overlap_, lane)) {
      const bool agree =
          !range.computed && !out.get(lane).computed && number_at(to, type, lane) == number_at(from, type, lane);
      if (!agree) range = references::join(out.get(lane), range, type);
    }
    if (range.origin == 0 && copies_[lane].count > 1 && is_wide(range)) range.origin = copies_[lane].origin;
    out.set(lane, range);
  });
}

}  // namespace glparity::ranges
