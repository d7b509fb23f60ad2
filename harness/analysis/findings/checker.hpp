#pragma once

#include <cstdint>
#include <vector>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/findings/inspect.hpp"
#include "harness/analysis/findings/race_detector.hpp"
#include "harness/analysis/findings/stalled_sums.hpp"
#include "harness/analysis/findings/undefined_values.hpp"
#include "harness/analysis/pass_counts.hpp"
#include "harness/analysis/slices.hpp"
#include "harness/exec/machine.hpp"

namespace glparity::findings {

/// What the dispatches of one checked run share.
struct CheckedRun {
  analysis::FindingLog log;
  analysis::FindingLog undefined_indices;
  StoredNans nans;
  analysis::PassCounts passes;
};

/// For each memory of a job, which of its words have been written; empty for one that started with contents, or that
/// nothing reads.
using WrittenWords = std::vector<std::vector<std::uint8_t>>;

/// The domain of checked values: it watches a plain run for undefined behaviour.
///
/// An undefined value is no fault by itself: it carries a taint, and is reported when it reaches a buffer, a branch or
/// an address. So `x > 0.0 ? log(x) : 0.0` is clean.
class Checker final : public exec::PausableDomain {
 public:
  Checker(const exec::CpuDispatch& dispatch, CheckedRun& run, WrittenWords& written, RaceLedger& ledger,
          const analysis::Slice& slice = {});

  void begin_batch(const exec::Batch& batch) override;
  void run_block(std::uint32_t block, exec::Chunks lanes) override;
  Branch branch(std::uint32_t block, exec::Chunks lanes, exec::Partition& sides) override;
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, exec::Chunks waiting) override;
  [[nodiscard]] const exec::Machine& plain() const override { return plain_; }
  [[nodiscard]] const exec::Machine* steering() const override { return &plain_; }
  [[nodiscard]] bool has_register_banks() const override { return true; }
  void use_registers(std::uint32_t bank) override {
    plain_.use_registers(bank);
    taints_.use_bank(bank);
  }
  void copy_registers(std::uint32_t bank) override {
    plain_.copy_registers(bank);
    taints_.copy_to_bank(bank);
  }

  /// The most turns that one invocation has made in all its loops.
  [[nodiscard]] std::uint64_t loop_turns() const { return loop_turns_; }
  /// The operations that it has run, each counted once for every chunk of lanes.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  using Operation = exec::Operation;

  [[nodiscard]] std::uint64_t invocation(std::uint32_t lane) const { return plain_.batch().invocation(lane); }
  [[nodiscard]] bool is_clean(std::uint32_t reg) const { return taints_[reg].is_uniform() && taint(reg, 0) == 0; }
  [[nodiscard]] Taint taint(std::uint32_t reg, std::size_t lane) const { return taints_[reg].at<Taint>(lane); }
  /// Sets the taints of an operation's result to `taint_of(lane)`.
  template <class TaintOf>
  void set_taints(const Operation& operation, exec::Chunks lanes, TaintOf taint_of);
  void set_clean(const Operation& operation) { taints_.set_uniform(operation.result, {}); }
  void report_taints(std::uint32_t reg, exec::Chunks lanes);
  void report_index(std::uint32_t reg, exec::Chunks lanes);
  /// For a store or an atomic.
  void report_nans(const Operation& operation, exec::Chunks lanes);
  void count_turn(exec::Chunks lanes);

  /// Follows the plain operation, which has run unless it is a store or an atomic.
  void check(const Operation& operation, exec::Chunks lanes);
  void propagate(const Operation& operation, exec::Chunks lanes);
  void find_new_nans(const Operation& operation, exec::Chunks lanes);
  void check_tanh(const Operation& operation, exec::Chunks lanes);
  void check_use(const Operation& operation, exec::Chunks lanes);
  void check_shuffle(const Operation& operation, exec::Chunks lanes);
  void check_requirement(const Operation& operation, exec::Chunks lanes);
  void check_precision(numeric::Precision precision, const Operation& operation, exec::Chunks lanes);
  void check_index(const Operation& operation, exec::Chunks lanes);
  void check_barrier(const ir::Instruction& instruction, exec::Chunks lanes);
  /// Gives the lanes for which the access is enabled, and leaves the others in `enabled_.no`. Sets `touches_`.
  exec::Chunks check_address(const Operation& operation, exec::Chunks lanes);
  void check_read(const Operation& operation, exec::Chunks lanes);
  void check_and_store(const Operation& operation, exec::Chunks lanes);

  const exec::CpuDispatch& dispatch_;
  const exec::Program& program_;
  analysis::FindingLog& log_;
  StoredNans& nans_;
  analysis::EdgeCounts& edges_;
  analysis::Slice slice_;  ///< without owners if the dispatch runs as a whole
  exec::Machine plain_;
  UndefinedValues undefined_;
  RaceDetector races_;
  StalledSums stalled_sums_;
  exec::RegisterFile taints_;
  std::vector<std::vector<Taint>> word_taints_;  ///< by space, for shared and local ones
  std::vector<std::uint8_t*> written_;           ///< by space, for outputs
  std::vector<std::uint32_t> turns_;             ///< by lane
  std::vector<bool> is_constant_;                ///< by value: it is made only of constants
  std::uint64_t loop_turns_ = 0;
  std::uint64_t steps_ = 0;
  std::vector<Touch> touch_room_;
  std::span<Touch> touches_;  ///< of an access; empty where no check looks at them
  exec::Partition enabled_;   ///< of an access
  exec::Partition holds_;     ///< of a requirement or an index
};

}  // namespace glparity::findings
