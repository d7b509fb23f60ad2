#include "harness/analysis/ranges/tracer.hpp"

#include <algorithm>

namespace glparity::ranges {

using exec::Chunks;
using exec::Operation;

Tracer::Tracer(const exec::CpuDispatch& dispatch, RangeState& state, const ScalarPlace& place,
               const Invocation& followed, std::optional<Invocation>& writer)
    : dispatch_(dispatch),
      domain_(dispatch, state),
      place_(place),
      followed_(followed),
      writer_(writer),
      step_of_(dispatch.program->registers.size()) {}

void Tracer::run_block(std::uint32_t block, Chunks lanes) {
  domain_.run_block(block, lanes, [&](const Operation& operation) { observe(operation, lanes); });
}

void Tracer::take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, Chunks waiting) {
  if (followed_lane(lanes)) {
    for (const exec::Assignment& assignment : dispatch_.program->stages[block].assignments[edge]) {
      step_of_[assignment.to] = step_of_[assignment.from];
    }
  }
  domain_.take_edge(block, edge, lanes, waiting);
}

std::optional<std::uint32_t> Tracer::followed_lane(Chunks lanes) const {
  const exec::Batch& batch = domain_.plain().batch();
  const std::uint64_t position = followed_.number - batch.first_invocation;
  if (followed_.launch != &dispatch_.launch || position >= batch.lanes) return std::nullopt;
  const auto lane = static_cast<std::uint32_t>(position);
  return contains(lanes, lane) && !domain_.paths().is_speculative(lane) ? std::optional(lane) : std::nullopt;
}

void Tracer::observe(const Operation& operation, Chunks lanes) {
  const std::optional<std::uint32_t> own = followed_lane(lanes);
  const bool writes = operation.instruction->writes_memory();
  if (own && steps_.size() < max_steps && (writes || operation.has_result())) record(operation, *own);
  if (!writes) return;
  const std::uint32_t space = operation.address->space;
  const bool is_resource = dispatch_.program->code.spaces[space].kind == ir::Space::Kind::resource;
  if (!is_resource || dispatch_.memory_of(space) != place_.memory) return;
  const exec::Machine& plain = domain_.plain();
  exec::for_each_lane(plain.enabled_lanes(operation, lanes, enabled_), [&](std::uint32_t lane) {
    if (plain.access_of(operation).offset(lane) != place_.offset || domain_.paths().is_speculative(lane)) return;
    writer_ = {&dispatch_.launch, plain.batch().invocation(lane)};
    if (lane == own) final_step_ = static_cast<std::uint32_t>(steps_.size() - 1);
  });
}

void Tracer::record(const Operation& operation, std::uint32_t lane) {
  const ir::Instruction& instruction = *operation.instruction;
  const exec::Machine& plain = domain_.plain();
  const bool writes = instruction.writes_memory();
  const std::uint32_t shown = writes ? operation.operands[ir::data_operand] : operation.result;
  TraceStep step{&instruction, plain.registers().number_at(shown, instruction.type, lane),
                 domain_.ranges().at(shown, instruction.type, lane)};
  const auto index = static_cast<std::uint32_t>(steps_.size());
  if (operation.address != nullptr) {
    step.offset = plain.access_of(operation).offset(lane);
    std::uint32_t& stored = stored_[{operation.address->space, step.offset}];
    step.sources[0] = writes ? step_of_[shown] : stored;
    if (writes) stored = index;
  } else if (instruction.is<ir::Compute>()) {
    std::ranges::transform(operation.operands, step.sources.begin(),
                           [this](std::uint32_t reg) { return step_of_[reg]; });
  } else {
    step.sources[0] = step_of_[operation.operands[0]];
  }
  if (operation.has_result()) step_of_[operation.result] = index;
  steps_.push_back(step);
}

}  // namespace glparity::ranges
