#include "harness/exec/machine.hpp"

#include <stdexcept>

#include "harness/ir/visit.hpp"

namespace glparity::exec {

using ir::OneOf;
using numeric::Number;

Machine::Machine(const CpuDispatch& dispatch, bool concurrent)
    : dispatch_(dispatch),
      program_(*dispatch.program),
      concurrent_(concurrent),
      registers_(dispatch),
      ids_(dispatch),
      memory_(dispatch, ids_) {
  for (std::uint32_t reg = 0; reg < program_.registers.size(); ++reg) {
    const ir::ValueInfo* const constant = program_.constant_in(reg);
    if (constant != nullptr) registers_.set_uniform(reg, {constant->type, *constant->constant});
  }
}

void Machine::begin_batch(const Batch& batch) {
  batch_ = batch;
  memory_.clear_own();
}

void Machine::run_block(std::uint32_t block, Chunks lanes) {
  const Program::Stage& stage = program_.stages[block];
  const std::span<const Operation> operations = stage.operations;
  for (const Operation& operation : operations.first(operations.size() - (stage.ends_in_and ? 1 : 0))) {
    execute(operation, lanes);
  }
  if (!stage.ends_in_and) return;
  // In `i < n && ...` one side is the same in all lanes, and the branch can read the other one in place.
  const Operation& last = operations.back();
  const Register& a = registers_[last.operands[0]];
  const Register& b = registers_[last.operands[1]];
  if (!a.is_uniform() && !b.is_uniform()) return execute(last, lanes);
  const Register& deciding =
      a.is_uniform() ? (a.at<std::uint32_t>(0) != 0 ? b : a) : (b.at<std::uint32_t>(0) != 0 ? a : b);
  registers_[last.result].data = deciding.data;
  registers_[last.result].lane_mask = deciding.lane_mask;
}

Domain::Branch Machine::branch(std::uint32_t block, Chunks lanes, Partition& sides) {
  const std::uint32_t condition = program_.stages[block].condition;
  if (registers_[condition].is_uniform())
    return registers_.is_true(condition, 0) ? Branch::all_true : Branch::all_false;
  partition(condition, lanes, sides);
  return Branch::split;
}

void Machine::take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, Chunks waiting) {
  for (const Assignment& assignment : program_.stages[block].assignments[edge]) {
    if (assignment.last_use && waiting.empty()) {
      std::swap(registers_[assignment.to], registers_[assignment.from]);
    } else {
      registers_.assign(assignment.to, assignment.from, assignment.type, lanes, waiting);
    }
  }
}

void Machine::execute(const Operation& operation, Chunks lanes) {
  if (operation.kernel == nullptr) return run_without_kernel(operation, lanes);
  Register& result = registers_[operation.result];
  const Register& a = registers_[operation.operands[0]];
  const Register& b = registers_[operation.operands[1]];
  const Register& c = registers_[operation.operands[2]];
  const bool uniform = (a.lane_mask | b.lane_mask | c.lane_mask) == 0;
  operation.kernel(uniform ? result.make_uniform() : result.make_varying(), a, b, c,
                   uniform ? Chunks(&uniform_chunk, 1) : lanes);
}

[[gnu::noinline]] void Machine::run_without_kernel(const Operation& operation, Chunks lanes) {
  if (operation.role == Operation::Role::leads_four) return run_four(operation, lanes);
  if (operation.role == Operation::Role::follows) return;
  ir::match(
      *operation.instruction,  //
      [&](const ir::ReadInput& input) { ids_.read(input, batch_, lanes, registers_, operation.result); },
      [&](const ir::SpaceSize& size) {
        registers_.set_uniform(operation.result, Number::of(memory_[size.space].bytes()));
      },
      [&](const ir::Load&) { run_load(operation, lanes); }, [&](const ir::Store&) { run_store(operation, lanes); },
      [&](const ir::AtomicUpdate& update) { run_atomic(update, operation, lanes); },
      [&](const ir::Ballot&) { run_ballot(operation, lanes); },
      [&](const ir::Shuffle&) { run_shuffle(operation, lanes); },
      [&](const OneOf<ir::Copy, ir::Require, ir::Use, ir::Narrow, ir::Either, ir::Pinned, ir::Assume> auto&) {
        registers_.assign(operation.result, operation.operands[0], operation.instruction->type, lanes, {});
      },
      [](const OneOf<ir::Barrier, ir::SubgroupBarrier, ir::Fence, ir::Cancel, ir::Rewrite, ir::Forget> auto&) {},
      [](const OneOf<ir::Compute, ir::Fused, ir::InBounds> auto&) {
        throw std::logic_error("arithmetic has no kernel");
      });
}

Chunks Machine::enabled_lanes(const Operation& operation, Chunks lanes, Partition& room) const {
  room.no.clear();
  if (!operation.instruction->has_operand(ir::enabled_operand)) return lanes;
  const Register& enabled = registers_[operation.operands[ir::enabled_operand]];
  if (enabled.is_uniform() && enabled.at<std::uint32_t>(0) != 0) return lanes;
  partition(operation.operands[ir::enabled_operand], lanes, room);
  return room.yes;
}

void Machine::run_load(const Operation& operation, Chunks lanes) {
  const MemoryAccess access = access_of(operation);
  const Chunks enabled = enabled_lanes(operation, lanes, enabled_);
  if (access.index.is_uniform() && access.storage.bases == nullptr && enabled_.no.empty()) {
    const std::uint32_t address = access.address(0);
    registers_.set_uniform(operation.result, address == MemoryAccess::outside
                                                 ? Number{access.type, 0}
                                                 : access.storage.load(access.location(address)));
    return;
  }
  const MoveKernels& moves = program_.kernels.moves_of(access.stored);
  std::byte* const out = registers_[operation.result].make_varying();
  moves.load(out, access, enabled);
  moves.blend(out, registers_[zero_register], enabled_.no);
}

void Machine::run_four(const Operation& first, Chunks lanes) {
  const std::span<const Operation, 4> four(&first, 4);
  const MemoryAccess access = access_of(first);
  const bool is_load = first.instruction->is<ir::Load>();
  if (access.index.is_uniform() || access.storage.stride != 1) {
    for (const Operation& operation : four) is_load ? run_load(operation, lanes) : run_store(operation, lanes);
    return;
  }
  const Chunks enabled = enabled_lanes(first, lanes, enabled_);
  if (!is_load) {
    std::array<Register, 4> data;
    for (std::size_t i = 0; i < 4; ++i) data[i] = registers_[four[i].operands[ir::data_operand]];
    return program_.kernels.store_four(data, access, enabled);
  }
  std::array<std::byte*, 4> out{};
  for (std::size_t i = 0; i < 4; ++i) out[i] = registers_[four[i].result].make_varying();
  program_.kernels.load_four(out, access, enabled);
  for (std::byte* const words : out) program_.kernels.narrow.blend(words, registers_[zero_register], enabled_.no);
}

void Machine::run_store(const Operation& operation, Chunks lanes) {
  const MemoryAccess access = access_of(operation);
  const Register& data = registers_[operation.operands[ir::data_operand]];
  program_.kernels.moves_of(access.stored).store(data, access, enabled_lanes(operation, lanes, enabled_));
}

void Machine::run_atomic(const ir::AtomicUpdate& update, const Operation& operation, Chunks lanes) {
  const MemoryAccess access = access_of(operation);
  const bool is_resource = program_.code.spaces[update.address.space].kind == ir::Space::Kind::resource;
  std::byte* const out = operation.has_result() ? registers_[operation.result].make_varying() : nullptr;
  run_atomics(out, update, access, registers_[operation.operands[ir::data_operand]],
              registers_[operation.operands[ir::expected_operand]], enabled_lanes(operation, lanes, enabled_),
              concurrent_ && is_resource);
  if (out != nullptr) program_.kernels.moves_of(access.type).blend(out, registers_[zero_register], enabled_.no);
}

void Machine::run_ballot(const Operation& operation, Chunks lanes) {
  auto* const out = reinterpret_cast<std::uint64_t*>(registers_[operation.result].make_varying());
  const Register& condition = registers_[operation.operands[0]];
  // Each subgroup gathers its votes in its first lane.
  for_each_lane(lanes, [&](std::uint32_t lane) { out[ids_.subgroup_of(lane).first_lane] = 0; });
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t first = ids_.subgroup_of(lane).first_lane;
    out[first] |= std::uint64_t{condition.at<std::uint32_t>(lane) & 1} << (lane - first);
  });
  for_each_lane(lanes, [&](std::uint32_t lane) { out[lane] = out[ids_.subgroup_of(lane).first_lane]; });
}

std::uint32_t Machine::shuffle_source(const Operation& operation, std::uint32_t lane) const {
  const LaneIds::Subgroup subgroup = ids_.subgroup_of(lane);
  const auto from = registers_[operation.operands[1]].at<std::uint32_t>(lane);
  return from < subgroup.lanes ? subgroup.first_lane + from : lane;
}

void Machine::run_shuffle(const Operation& operation, Chunks lanes) {
  const std::size_t width = size_of(operation.instruction->type);
  std::byte* const out = registers_[operation.result].make_varying();
  for_each_lane(lanes, [&](std::uint32_t lane) {
    operand(operation, 0, shuffle_source(operation, lane)).store(out + (lane * width));
  });
}

}  // namespace glparity::exec
