#include "harness/exec/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "harness/base/errors.hpp"

namespace glparity::exec {
namespace {

void set_first_lanes(Mask& mask, std::uint32_t count) {
  mask.resize((count + chunk_lanes - 1) / chunk_lanes);
  for (std::size_t i = 0; i < mask.size(); ++i) mask[i] = {static_cast<std::uint16_t>(i * chunk_lanes), whole_chunk};
  mask.back().bits = static_cast<std::uint16_t>(whole_chunk >> ((mask.size() * chunk_lanes) - count));
}

}  // namespace

// Mostly they are few, and lie in chunks that `lanes` has already.
void unite(Mask& lanes, Chunks more, Mask& missing) {
  missing.clear();
  std::size_t end = lanes.size();
  for (const Chunk chunk : more | std::views::reverse) {
    end = std::min<std::size_t>(end, (chunk.first / chunk_lanes) + 1);
    while (end > 0 && lanes[end - 1].first > chunk.first) --end;
    if (end > 0 && lanes[end - 1].first == chunk.first) {
      lanes[end - 1].bits |= chunk.bits;
    } else {
      missing.push_back(chunk);
    }
  }
  std::size_t kept = lanes.size();
  lanes.resize(kept + missing.size());
  auto to = lanes.end();
  for (const Chunk chunk : missing) {
    while (kept > 0 && lanes[kept - 1].first > chunk.first) *--to = lanes[--kept];
    *--to = chunk;
  }
}

Scheduler::Scheduler(const CpuDispatch& dispatch, Domain& domain)
    : dispatch_(dispatch),
      blocks_(dispatch.program->code.blocks),
      domain_(domain),
      steering_(domain.steering()),
      waiting_(blocks_.size()) {}

void Scheduler::run_all() {
  for (std::uint64_t index = 0; index < dispatch_.batch_count(); ++index) run_batch(index);
}

void Scheduler::run_batch(std::uint64_t index) {
  for (begin_batch(index); !is_done(); leave_block()) domain_.run_block(block_, lanes());
}

void Scheduler::begin_batch(std::uint64_t index) {
  const Batch batch = dispatch_.batch(index);
  turns_ = 0;
  standstill_.begin_batch();
  block_ = 0;
  set_first_lanes(waiting_[0], batch.lanes);
  domain_.begin_batch(batch);
}

void Scheduler::leave_block() {
  const std::uint32_t block = block_;
  standstill_.pass(block);
  running_.clear();
  running_.swap(waiting_[block]);
  const std::vector<ir::Edge>& edges = blocks_[block].edges;
  if (edges.size() == 1) {
    if (edges[0].target <= block) charge_turn(block, running_);
    send(block, 0, running_);
    block_ = std::min(block, edges[0].target);
  } else if (edges.size() == 2) {
    const Domain::Branch branch = domain_.branch(block, running_, sides_);
    if (branch == Domain::Branch::split) {
      send(block, 0, sides_.yes);
      send(block, 1, sides_.no);
    } else {
      send(block, branch == Domain::Branch::all_true ? 0 : 1, running_);
    }
  }
  find_block();
}

void Scheduler::find_block() {
  while (!is_done() && waiting_[block_].empty()) ++block_;
}

Mask Scheduler::unfinished_lanes() const {
  Mask all;
  Mask missing;
  for (const Mask& lanes : waiting_) unite(all, lanes, missing);
  return all;
}

Scheduler Scheduler::split(Chunks lanes) {
  Scheduler other(dispatch_, domain_);
  for (std::size_t block = 0; block < waiting_.size(); ++block) {
    Mask kept;
    for_each_lane(waiting_[block],
                  [&](std::uint32_t lane) { add_lane(contains(lanes, lane) ? other.waiting_[block] : kept, lane); });
    waiting_[block].swap(kept);
  }
  find_block();
  other.find_block();
  return other;
}

void Scheduler::charge_turn(std::uint32_t block, const Mask& lanes) {
  turns_ += (lanes.size() + 3) / 4;
  const bool is_endless = steering_ != nullptr && standstill_.is_reached(*steering_, block, lanes, turns_);
  if (turns_ <= dispatch_.loop_budget && !is_endless) return;
  throw LimitExceeded(fmt::format("{}: this loop has not ended within the budget of cpu, {} turns of 64 invocations",
                                  dispatch_.place_of(blocks_[block].site), dispatch_.loop_budget));
}

void Scheduler::send(std::uint32_t block, std::size_t edge, Mask& lanes) {
  if (lanes.empty()) return;
  Mask& waiting = waiting_[blocks_[block].edges[edge].target];
  domain_.take_edge(block, edge, lanes, waiting);
  if (waiting.empty()) {
    waiting.swap(lanes);
  } else {
    unite(waiting, lanes, missing_);
  }
}

}  // namespace glparity::exec
