#pragma once

#include <cstdint>

#include "harness/analysis/ranges/arithmetic_rules.hpp"
#include "harness/analysis/ranges/code_quotients.hpp"
#include "harness/analysis/ranges/memory_rules.hpp"
#include "harness/analysis/ranges/note_rules.hpp"
#include "harness/analysis/ranges/paths.hpp"
#include "harness/analysis/ranges/range_registers.hpp"
#include "harness/exec/machine.hpp"

namespace glparity::ranges {

/// The domain of ranges: all that a conforming driver may compute, beside the plain values. It hands each operation to
/// its rule, and forks the lanes whose condition could go either way; Paths works through an example of that.
class RangeDomain final : public exec::PausableDomain {
 public:
  /// All must outlive it.
  RangeDomain(const exec::CpuDispatch& dispatch, RangeState& state, Observations& seen, const analysis::Slice& slice);
  RangeDomain(const exec::CpuDispatch& dispatch, RangeState& state) : RangeDomain(dispatch, state, state.seen, {}) {}

  void begin_batch(const exec::Batch& batch) override;
  void run_block(std::uint32_t block, exec::Chunks lanes) override {
    run_block(block, lanes, [](const exec::Operation& /*operation*/) {});
  }
  Branch branch(std::uint32_t block, exec::Chunks lanes, exec::Partition& sides) override;
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, exec::Chunks waiting) override;

  /// Calls `observe` after each operation.
  template <class Observe>
  void run_block(std::uint32_t block, exec::Chunks lanes, Observe observe) {
    paths_.begin_block(block);
    for (const exec::Operation& operation : program_.stages[block].operations) {
      run(operation, lanes);
      observe(operation);
    }
  }

  [[nodiscard]] const exec::Machine& plain() const override { return plain_; }
  [[nodiscard]] const RangeRegisters& ranges() const { return ranges_; }
  [[nodiscard]] const Paths& paths() const { return paths_; }

 private:
  void run(const exec::Operation& operation, exec::Chunks lanes);
  void take_edge_with_forks(std::uint32_t block, std::size_t edge, exec::Mask& lanes, exec::Chunks waiting);

  const exec::Program& program_;
  exec::Machine plain_;
  Paths paths_;
  RangeRegisters ranges_;
  RuleContext context_;
  ArithmeticRules arithmetic_;
  CodeQuotients quotients_;
  NoteRules notes_;
  MemoryRules memory_;
};

}  // namespace glparity::ranges
