#pragma once

#include <cstdint>
#include <limits>

#include "harness/analysis/simulated/effects.hpp"
#include "harness/exec/machine.hpp"

namespace glparity::simulated {

/// The dispatch with the driver's program. Its loops are bounded by the Simulator.
exec::CpuDispatch with_program(const exec::CpuDispatch& plain, const DriverProgram& program);

/// The domain of a simulated driver: a Machine, some of whose operations have errors.
///
/// With errors a loop need not end. Invocations that are still in one after `most_turns` of their batch go no further.
class Simulator final : public exec::Domain {
 public:
  static constexpr std::uint64_t any_turns = std::numeric_limits<std::uint64_t>::max();

  /// Both must outlive it. Without a `program` it has no errors, and only counts the turns.
  Simulator(const exec::CpuDispatch& dispatch, const DriverProgram* program, std::uint64_t most_turns = any_turns)
      : machine_(dispatch), program_(program), most_turns_(most_turns) {}

  void begin_batch(const exec::Batch& batch) override;
  void run_block(std::uint32_t block, exec::Chunks lanes) override;
  Branch branch(std::uint32_t block, exec::Chunks lanes, exec::Partition& sides) override {
    return machine_.branch(block, lanes, sides);
  }
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, exec::Chunks waiting) override;

  void execute(const exec::Operation& operation, const Effect& effect, exec::Chunks lanes);

  [[nodiscard]] const exec::Machine& machine() const { return machine_; }
  /// Of the loops of any one batch.
  [[nodiscard]] std::uint64_t longest_turns() const { return longest_turns_; }
  [[nodiscard]] bool has_stalled() const { return has_stalled_; }

 private:
  void add_atomically(const exec::Operation& operation, const Roundings& roundings, exec::Chunks lanes);

  exec::Machine machine_;
  const DriverProgram* program_;
  std::uint64_t most_turns_;
  std::uint64_t turns_ = 0;
  std::uint64_t longest_turns_ = 0;
  bool batch_has_stalled_ = false;
  bool has_stalled_ = false;
  exec::Partition enabled_;
};

}  // namespace glparity::simulated
