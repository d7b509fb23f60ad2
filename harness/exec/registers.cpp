#include "harness/exec/registers.hpp"

#include <algorithm>
#include <limits>
#include <queue>

namespace glparity::exec {

using ir::Value;

namespace {

struct Life {
  std::uint32_t start = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t end = 0;
};

/// Each instruction has a position, and so has the end of each block.
std::vector<Life> lives_of(const ir::Code& code, std::vector<std::uint32_t>& block_ends) {
  std::vector<Life> lives(code.values.size());
  std::vector<Life> loops;  // inner ones first
  std::uint32_t position = 1;
  const auto touch = [&](Value value) {
    if (value != ir::no_value) lives[value] = {std::min(lives[value].start, position), position};
  };
  for (const ir::Block& block : code.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      touch(instruction.result);
      std::ranges::for_each(instruction.operands, touch);
      ++position;
    }
    touch(block.condition);
    block_ends.push_back(position);
    for (const ir::Edge& edge : block.edges) {
      for (const ir::Move& move : edge.moves) {
        touch(move.from);
        touch(move.to);
      }
      if (edge.target < block_ends.size()) loops.push_back({block_ends[edge.target - 1] + 1, position + 1});
    }
    position += 2;
  }
  for (Life& life : lives) {
    for (const Life& loop : loops) {
      if (life.start < loop.start && life.end >= loop.start) life.end = std::max(life.end, loop.end);
      if (life.start < loop.end && life.end > loop.end) life.start = std::min(life.start, loop.start);
    }
  }
  return lives;
}

}  // namespace

Allocation allocate_registers(const ir::Code& code) {
  std::vector<std::uint32_t> block_ends;
  const std::vector<Life> lives = lives_of(code, block_ends);
  Allocation allocation{
      std::vector<std::uint32_t>(lives.size()), std::vector<std::uint32_t>(lives.size(), ir::no_value), {{}}};
  const auto add_register = [&](Program::RegisterInfo info) {
    allocation.registers.push_back(info);
    return static_cast<std::uint32_t>(allocation.registers.size() - 1);
  };

  std::vector<Value> order;
  for (Value value = 0; value < lives.size(); ++value) {
    if (lives[value].end == 0) continue;
    if (code.values[value].constant) {
      allocation.register_of[value] = add_register({numeric::size_of(code.values[value].type), value});
      continue;
    }
    order.push_back(value);
    const auto block = std::ranges::lower_bound(block_ends, lives[value].end);
    if (block != block_ends.end() && *block == lives[value].end) {
      allocation.last_block[value] = static_cast<std::uint32_t>(block - block_ends.begin());
    }
  }
  std::ranges::stable_sort(order, {}, [&lives](Value value) { return lives[value].start; });

  using Held = std::pair<std::uint32_t, std::uint32_t>;  // until, register
  std::priority_queue<Held, std::vector<Held>, std::greater<>> held;
  std::array<std::vector<std::uint32_t>, 2> free;
  for (const Value value : order) {
    for (; !held.empty() && held.top().first < lives[value].start; held.pop()) {
      free.at(allocation.registers[held.top().second].width / 8).push_back(held.top().second);
    }
    const std::uint32_t width = numeric::size_of(code.values[value].type);
    std::vector<std::uint32_t>& pool = free.at(width / 8);
    if (pool.empty()) pool.push_back(add_register({width}));
    allocation.register_of[value] = pool.back();
    held.emplace(lives[value].end, pool.back());
    pool.pop_back();
  }
  return allocation;
}

}  // namespace glparity::exec
