// Set-up and control flow; the operations are in machine_operations.cpp.
#include "harness/exec/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "harness/base/errors.hpp"

namespace glparity::exec {

using ir::Space;

namespace {

/// Adds `more` to `lanes`. Mostly they are few, and lie in chunks that `lanes` has already.
void unite(Mask& lanes, const Mask& more, Mask& missing) {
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

}  // namespace

Machine::Machine(const CpuDispatch& dispatch, Order order)
    : dispatch_(dispatch), program_(*dispatch.program), order_(order), waiting_(program_.stages.size()) {
  registers_.reserve(program_.registers.size());
  for (const Program::RegisterInfo& info : program_.registers) {
    const bool is_constant = info.constant != ir::no_value;
    Register& reg = registers_.emplace_back(extra_register(is_constant ? 0 : info.width));
    if (is_constant)
      set_uniform(reg, {program_.code.values[info.constant].type, *program_.code.values[info.constant].constant});
  }
  number_lanes();
  scratch_ = extra_register(0);
  set_up_spaces();
}

void Machine::number_lanes() {
  for (auto* const table : {&group_of_, &local_index_of_, &row_x_of_}) table->resize(dispatch_.batch_lanes);
  for (auto& table : local_id_of_) table.resize(dispatch_.batch_lanes);
  for (std::uint32_t lane = 0; lane < dispatch_.batch_lanes; ++lane) {
    // Lanes that only fill up the last chunk count as part of the last group.
    group_of_[lane] = std::min(lane / dispatch_.group_lanes, dispatch_.batch_groups - 1);
    local_index_of_[lane] = lane % dispatch_.group_lanes;
    const Axes local = dispatch_.local_id(local_index_of_[lane]);
    for (std::size_t axis = 0; axis < 3; ++axis) local_id_of_[axis][lane] = local[axis];
    row_x_of_[lane] = (group_of_[lane] * dispatch_.local_size[0]) + local[0];
  }
}

Register Machine::extra_register(std::uint32_t width) {
  const std::size_t bytes = Register::uniform_bytes + (std::size_t{dispatch_.batch_lanes} * width);
  Register reg{.storage = register_storage_.emplace_back(bytes / sizeof(Line)).front().bytes.data()};
  reg.make_uniform();
  return reg;
}

void Machine::set_uniform(Register& reg, numeric::Number value) {
  if (numeric::size_of(value.type) == 4) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(reg.make_uniform()), chunk_lanes, value.as<std::uint32_t>());
  } else {
    std::fill_n(reinterpret_cast<std::uint64_t*>(reg.make_uniform()), chunk_lanes, value.bits);
  }
}

void Machine::set_up_spaces() {
  for (const Space& space : program_.code.spaces) {
    std::vector<std::uint32_t>& words = own_words_.emplace_back();
    std::vector<std::uint32_t>& bases = bases_.emplace_back();
    Storage& storage = storages_.emplace_back(Storage{.size = static_cast<std::uint32_t>(space.type.size / 4)});
    if (space.kind == Space::Kind::resource) {
      storage.words = dispatch_.resources[space.resource].data();
      storage.size = static_cast<std::uint32_t>(dispatch_.resources[space.resource].size());
      continue;
    }
    if (space.kind == Space::Kind::table) {
      storage.words =
          reinterpret_cast<std::uint32_t*>(const_cast<std::byte*>(space.table.data()));  // nothing stores to a table
      continue;
    }
    if (space.kind == Space::Kind::local) {  // word after word, so that a uniform index reads consecutive lanes
      storage.stride = dispatch_.batch_lanes;
      bases.resize(dispatch_.batch_lanes);
      std::iota(bases.begin(), bases.end(), 0U);
    } else if (dispatch_.batch_groups > 1) {
      for (const std::uint32_t group : group_of_) bases.push_back(group * storage.size);
    }
    words.resize(std::size_t{storage.size} *
                 (space.kind == Space::Kind::local ? dispatch_.batch_lanes : dispatch_.batch_groups));
    storage.words = words.data();
    storage.bases = bases.empty() ? nullptr : bases.data();
  }
}

void Machine::run_all() {
  const std::uint64_t count = dispatch_.batch_count();
  for (std::uint64_t batch = 0; batch < count; ++batch) run_batch(order_.backwards ? count - 1 - batch : batch);
}

void Machine::run_batch(std::uint64_t batch) {
  first_group_ = batch * dispatch_.batch_groups;
  lanes_ = static_cast<std::uint32_t>(
               std::min<std::uint64_t>(dispatch_.batch_groups, dispatch_.group_count - first_group_)) *
           dispatch_.group_lanes;
  turns_ = 0;
  // What a faulty kernel reads must not depend on which batch this thread ran before.
  for (std::vector<std::uint32_t>& words : own_words_) std::ranges::fill(words, 0);
  waiting_[0].resize((lanes_ + chunk_lanes - 1) / chunk_lanes);
  for (std::size_t i = 0; i < waiting_[0].size(); ++i)
    waiting_[0][i] = {static_cast<std::uint16_t>(i * chunk_lanes), whole_chunk};
  waiting_[0].back().bits = static_cast<std::uint16_t>(whole_chunk >> ((waiting_[0].size() * chunk_lanes) - lanes_));
  begin_batch();

  for (std::uint32_t block = 0; block < waiting_.size();) {
    if (waiting_[block].empty()) {
      ++block;
      continue;
    }
    current_.clear();
    current_.swap(waiting_[block]);
    run_block(block, current_);
    const std::vector<ir::Edge>& edges = program_.code.blocks[block].edges;
    if (edges.size() == 1) {
      if (edges[0].target <= block) charge_turn(block, current_);
      send(block, 0, current_);
      block = std::min(block, edges[0].target);
    } else if (edges.size() == 2 && split(block, current_, yes_, no_)) {
      send(block, 0, yes_);
      send(block, 1, no_);
    } else if (edges.size() == 2) {
      send(block, registers_[program_.stages[block].condition].at<std::uint32_t>(0) != 0 ? 0 : 1, current_);
    }
  }
}

void Machine::charge_turn(std::uint32_t block, const Mask& lanes) {
  turns_ += (lanes.size() + 3) / 4;
  if (turns_ <= dispatch_.loop_budget) return;
  throw LimitExceeded(fmt::format("{}: this loop has not ended within the budget of cpu, {} turns of 64 invocations",
                                  dispatch_.place_of(program_.code.blocks[block].site), dispatch_.loop_budget));
}

void Machine::send(std::uint32_t block, std::size_t edge, Mask& lanes) {
  if (lanes.empty()) return;
  Mask& waiting = waiting_[program_.code.blocks[block].edges[edge].target];
  take_edge(block, edge, lanes, waiting);
  if (waiting.empty()) {
    waiting.swap(lanes);
  } else {
    unite(waiting, lanes, merged_);
  }
}

bool Machine::split(std::uint32_t block, const Mask& lanes, Mask& yes, Mask& no) {
  const Register& condition = registers_[program_.stages[block].condition];
  if (condition.is_uniform()) return false;
  program_.kernels.split(condition, lanes, yes, no);
  return true;
}

void Machine::take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, const Mask& waiting) {
  for (const Assignment& assignment : program_.stages[block].assignments[edge]) {
    if (assignment.last_use && waiting.empty()) {
      std::swap(registers_[assignment.to], registers_[assignment.from]);
    } else {
      assign(registers_[assignment.to], registers_[assignment.from], assignment.type, lanes, waiting);
    }
  }
}

void Machine::assign(Register& to, const Register& from, numeric::Scalar type, Chunks lanes, Chunks kept) {
  const MoveKernels& moves = moves_of(type);
  if (kept.empty()) {
    if (from.is_uniform()) {
      std::memcpy(to.make_uniform(), from.data, Register::uniform_bytes);
    } else {
      moves.copy(to.make_varying(), from, lanes);
    }
    return;
  }
  if (to.is_uniform() && from.is_uniform() && std::memcmp(to.data, from.data, numeric::size_of(type)) == 0) return;
  const Register before = to;
  std::byte* const out = to.make_varying();
  if (before.data != out) moves.copy(out, before, kept);
  moves.blend(out, from, lanes);
}

}  // namespace glparity::exec
