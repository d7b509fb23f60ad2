#include "harness/analysis/simulated/simulator.hpp"

#include <algorithm>

namespace glparity::simulated {

using exec::Chunks;
using exec::Operation;
using exec::Register;
using numeric::Number;

exec::CpuDispatch with_program(const exec::CpuDispatch& plain, const DriverProgram& program) {
  exec::CpuDispatch dispatch = plain;
  dispatch.program = program.program;
  dispatch.loop_budget = Simulator::any_turns;
  return dispatch;
}

void Simulator::begin_batch(const exec::Batch& batch) {
  turns_ = 0;
  batch_has_stalled_ = false;
  machine_.begin_batch(batch);
}

void Simulator::run_block(std::uint32_t block, Chunks lanes) {
  if (program_ == nullptr) return machine_.run_block(block, lanes);
  const Effect* effect = program_->effects[block].data();
  for (const Operation& operation : machine_.program().stages[block].operations) execute(operation, *effect++, lanes);
}

void Simulator::take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, Chunks waiting) {
  if (machine_.program().code.blocks[block].edges[edge].target <= block) {
    longest_turns_ = std::max(longest_turns_, ++turns_);
    if (turns_ > most_turns_) {
      // The others get one more allowance, for the loops that follow.
      if (!batch_has_stalled_) turns_ = 0;
      batch_has_stalled_ = has_stalled_ = true;
      return lanes.clear();
    }
  }
  machine_.take_edge(block, edge, lanes, waiting);
}

void Simulator::execute(const Operation& operation, const Effect& effect, Chunks lanes) {
  if (effect.kind == Effect::Kind::none) return machine_.execute(operation, lanes);
  if (effect.kind == Effect::Kind::atomic_sum) return add_atomically(operation, effect.errors.roundings, lanes);
  const bool follows = effect.kind == Effect::Kind::follows;
  if (follows) machine_.execute(operation, lanes);
  exec::RegisterFile& registers = machine_.registers();
  Register& result = registers[operation.result];
  const Register& a = registers[operation.operands[0]];
  const Register& b = registers[operation.operands[1]];
  const Register& c = follows ? result : registers[operation.operands[2]];
  const bool uniform = (a.lane_mask | b.lane_mask | c.lane_mask) == 0;
  effect.kernel(uniform ? result.make_uniform() : result.make_varying(), a, b, c,
                uniform ? Chunks(&exec::uniform_chunk, 1) : lanes, effect.errors);
}

void Simulator::add_atomically(const Operation& operation, const Roundings& roundings, Chunks lanes) {
  const exec::MemoryAccess access = machine_.access_of(operation);
  std::byte* const out = operation.has_result() ? machine_.registers()[operation.result].make_varying() : nullptr;
  const auto give = [&](std::uint32_t lane, Number old) {
    if (out != nullptr) old.store(out + (std::size_t{lane} * size_of(access.type)));
  };
  exec::for_each_lane(machine_.enabled_lanes(operation, lanes, enabled_), [&](std::uint32_t lane) {
    const std::uint32_t address = access.address(lane);
    if (address == exec::MemoryAccess::outside) return give(lane, {access.type, 0});
    const Number old = access.storage.load(access.location(address));
    const Number sum = rounded_sum(old, machine_.operand(operation, ir::data_operand, lane), roundings);
    access.storage.store(access.location(address), sum.bits);
    give(lane, old);
  });
  exec::for_each_lane(enabled_.no, [&](std::uint32_t lane) { give(lane, {access.type, 0}); });
}

}  // namespace glparity::simulated
