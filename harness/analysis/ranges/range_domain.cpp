#include "harness/analysis/ranges/range_domain.hpp"

#include <stdexcept>

#include "harness/analysis/ranges/subgroup_rules.hpp"
#include "harness/ir/visit.hpp"

namespace glparity::ranges {

using exec::Assignment;
using exec::Chunks;
using exec::Mask;
using ir::OneOf;

RangeDomain::RangeDomain(const exec::CpuDispatch& dispatch, RangeState& state, Observations& seen,
                         const analysis::Slice& slice)
    : program_(*dispatch.program),
      plain_(dispatch),
      paths_(dispatch.batch_lanes),
      ranges_(plain_, paths_, state.inputs),
      context_{plain_, ranges_, paths_, seen.widenings, state.first_origin(dispatch)},
      arithmetic_(context_),
      quotients_(context_),
      notes_(context_, seen),
      memory_(context_, state, seen, slice) {}

void RangeDomain::begin_batch(const exec::Batch& batch) {
  plain_.begin_batch(batch);
  paths_.begin_batch();
  memory_.begin_batch();
}

void RangeDomain::run(const exec::Operation& operation, Chunks lanes) {
  ir::match(
      *operation.instruction,  //
      [&](const ir::Compute& compute) {
        if (quotients_.recall(operation, lanes)) return;
        arithmetic_.compute(compute, operation, lanes);
        quotients_.learn(operation, lanes);
      },
      [&](const ir::Cancel&) { arithmetic_.cancel(operation, lanes); },
      [&](const ir::Rewrite& rewrite) { arithmetic_.rewrite(rewrite, operation, lanes); },
      [&](const ir::Forget& forget) { memory_.forget(forget.space, lanes); },
      [&](const OneOf<ir::ReadInput, ir::SpaceSize> auto&) { ranges_.evaluate_plain(operation, lanes); },
      [&](const ir::Load&) { memory_.load(operation, lanes); },
      [&](const ir::Store&) { memory_.store(operation, lanes); },
      [&](const ir::AtomicUpdate& update) { memory_.atomic(update, operation, lanes); },
      [&](const ir::Barrier&) { memory_.barrier(); },  //
      [](const OneOf<ir::SubgroupBarrier, ir::Fence> auto&) {},
      [&](const OneOf<ir::Ballot, ir::Shuffle> auto&) { run_subgroup_rule(context_, operation, lanes); },
      [&](const OneOf<ir::Copy, ir::Use> auto&) { notes_.copy(operation, lanes); },
      [&](const ir::InBounds&) { notes_.in_bounds(operation, lanes); },
      [&](const ir::Require&) { notes_.require(operation, lanes); },
      [&](const ir::Narrow& narrow) { notes_.narrow(narrow.precision, operation, lanes); },
      [&](const ir::Either&) { notes_.either(operation, lanes); },
      [&](const ir::Pinned&) { notes_.pinned(operation, lanes); },
      [&](const ir::Assume& assume) { notes_.assume(assume.relation, operation, lanes); },
      [](const ir::Fused&) { throw std::logic_error("code for ranges must not be fused"); });
}

exec::Domain::Branch RangeDomain::branch(std::uint32_t block, Chunks lanes, exec::Partition& sides) {
  const std::uint32_t condition = program_.stages[block].condition;
  if (ranges_.is_plain(condition) && !paths_.any_forked()) return plain_.branch(block, lanes, sides);
  const std::uint32_t here = context_.first_origin + program_.code.blocks[block].site;
  const RangeColumn& answers = ranges_.column(condition, numeric::Scalar::boolean, lanes);
  sides.yes.clear();
  sides.no.clear();
  for (const exec::Chunk chunk : lanes) {
    unsigned holds = 0;
    unsigned either_way = 0;
    exec::for_each_lane({&chunk, 1}, [&](std::uint32_t lane) {
      holds |= (plain_.registers().is_true(condition, lane) ? 1U : 0U) << (lane - chunk.first);
      if (answers.low(lane) == answers.high(lane) && !paths_.is_widened(lane)) return;
      either_way |= 1U << (lane - chunk.first);
      const std::uint32_t origin = answers.get(lane).origin;
      paths_.fork(lane, origin != 0 ? origin : here);
    });
    exec::add_chunk(sides.yes, chunk.first, holds | either_way);
    exec::add_chunk(sides.no, chunk.first, (chunk.bits ^ holds) | either_way);
  }
  return Branch::split;
}

void RangeDomain::take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, Chunks waiting) {
  if (paths_.any_forked()) return take_edge_with_forks(block, edge, lanes, waiting);
  for (const Assignment& assignment : program_.stages[block].assignments[edge]) {
    if (assignment.last_use && waiting.empty()) {
      ranges_.swap(assignment.to, assignment.from);  // as the Machine does with the plain values
    } else {
      ranges_.assign(assignment, lanes, waiting, {});
    }
  }
  plain_.take_edge(block, edge, lanes, waiting);
}

void RangeDomain::take_edge_with_forks(std::uint32_t block, std::size_t edge, Mask& lanes, Chunks waiting) {
  const std::vector<ir::Edge>& edges = program_.code.blocks[block].edges;
  const exec::Program::Stage& stage = program_.stages[block];
  if (edges[edge].target <= block) {
    paths_.limit_turns(lanes, [&](std::uint32_t condition) {
      const std::uint32_t loop = context_.first_origin + program_.code.blocks[block].site;
      context_.widenings.add(loop, true, [&] {
        return Widening{.why =
                            "rounding leaves open when this loop ends, and it may stall for ever, as a small step is "
                            "lost in a large sum; count its turns in an integer",
                        .earlier = condition,
                        .stalls = true};
      });
      return loop;
    });
  }
  const Paths::Crossing& crossing = paths_.begin_edge(lanes, waiting, [&](std::uint32_t lane) {
    return edges.size() == 1 || plain_.registers().is_true(stage.condition, lane) == (edge == 0);
  });
  for (const Assignment& assignment : stage.assignments[edge]) {
    ranges_.assign(assignment, lanes, waiting, crossing.joining);
    plain_.registers().assign(assignment.to, assignment.from, assignment.type, crossing.leading, waiting);
  }
  paths_.end_edge(edges[edge].target);
}

}  // namespace glparity::ranges
