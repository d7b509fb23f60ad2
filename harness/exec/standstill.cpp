#include "harness/exec/standstill.hpp"

#include <algorithm>
#include <span>

#include "harness/exec/machine.hpp"

namespace glparity::exec {
namespace {

/// A resource is too large to compare, and others may change it.
bool keeps_to_itself(const Program& program, std::uint32_t last_block) {
  const ir::Code& code = program.code;
  const auto reaches_out = [&code](const ir::Instruction& instruction) {
    return instruction.is<ir::AtomicUpdate>() ||
           (instruction.is<ir::Store>() && code.spaces[instruction.address()->space].kind == ir::Space::Kind::resource);
  };
  for (std::uint32_t block = code.blocks[last_block].edges[0].target; block <= last_block; ++block) {
    if (std::ranges::any_of(code.blocks[block].instructions, reaches_out)) return false;
  }
  return !program.is_interleaved;
}

/// All that the next turn depends on.
std::vector<std::byte> state_of(const Machine& machine, Chunks lanes) {
  std::vector<std::byte> state;
  const auto append = [&state](const void* first, std::size_t size) {
    state.insert(state.end(), static_cast<const std::byte*>(first), static_cast<const std::byte*>(first) + size);
  };
  append(lanes.data(), lanes.size_bytes());
  const Program& program = machine.program();
  for (std::uint32_t reg = 0; reg < program.registers.size(); ++reg) {
    const Register& values = machine.registers()[reg];
    const std::size_t width = program.registers[reg].width;
    for_each_lane(lanes, [&](std::uint32_t lane) { append(values.data + ((lane & values.lane_mask) * width), width); });
  }
  for (std::uint32_t space = 0; space < program.code.spaces.size(); ++space)
    append(machine.memory()[space].words, machine.memory().own_bytes(space));
  return state;
}

}  // namespace

/// Beyond the end of a loop other lanes run too, whose values were not kept.
void Standstill::forget_before(std::uint32_t block) {
  for (auto loop = looks_.begin(); loop != looks_.end() && loop->first < block; ++loop) loop->second.clear();
}

bool Standstill::look(const Machine& machine, std::uint32_t block, Chunks lanes, std::uint64_t turns) {
  if (turns >= next_look_) {
    looks_.clear();
    next_look_ = 2 * turns;
  }
  const auto [loop, is_new] = looks_.try_emplace(block);
  std::vector<std::byte>& before = loop->second;
  if (is_new && keeps_to_itself(machine.program(), block)) before = state_of(machine, lanes);
  if (is_new || before.empty()) return false;
  const bool is_same = before == state_of(machine, lanes);
  before.clear();
  return is_same;
}

}  // namespace glparity::exec
