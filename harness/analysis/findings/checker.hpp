#pragma once

#include <cstdint>
#include <vector>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/findings/race_detector.hpp"
#include "harness/analysis/findings/undefined_values.hpp"
#include "harness/exec/machine.hpp"

namespace glparity::findings {

/// For each memory of a job, which of its words have been written; empty for one that started with contents.
using WrittenWords = std::vector<std::vector<std::uint8_t>>;

/// Runs a dispatch and watches for undefined behaviour.
///
/// An undefined value is no fault by itself: it carries a taint, and is reported when it reaches a buffer, a branch or
/// an address. So `x > 0.0 ? log(x) : 0.0` is clean.
class Checker final : public exec::Machine {
 public:
  Checker(const exec::CpuDispatch& dispatch, WrittenWords& written, analysis::FindingLog& log);

  /// The most turns that one invocation has made in all its loops.
  [[nodiscard]] std::uint64_t loop_turns() const { return loop_turns_; }

 private:
  void begin_batch() override;
  void run_block(std::uint32_t block, const exec::Mask& lanes) override;
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, const exec::Mask& waiting) override;

  [[nodiscard]] std::uint64_t invocation(std::uint32_t lane) const {
    return (first_group_ * dispatch_.group_lanes) + lane;
  }
  [[nodiscard]] bool is_clean(std::uint32_t reg) const { return taints_[reg].is_uniform() && taint(reg, 0) == 0; }
  [[nodiscard]] Taint taint(std::uint32_t reg, std::size_t lane) const { return taints_[reg].at<Taint>(lane); }
  /// Sets the taints of an operation's result to `taint_of(lane)`.
  template <class TaintOf>
  void set_taints(const Operation& operation, exec::Chunks lanes, TaintOf taint_of);
  void set_clean(const Operation& operation);
  void report_taints(std::uint32_t reg, exec::Chunks lanes);

  void check(const Operation& operation, exec::Chunks lanes);
  void propagate(const Operation& operation, exec::Chunks lanes);
  void check_requirement(const Operation& operation, exec::Chunks lanes);
  void check_precision(const Operation& operation, exec::Chunks lanes);
  void check_index(const Operation& operation, exec::Chunks lanes);
  void check_barrier(const ir::Instruction& instruction, exec::Chunks lanes);
  void check_read(const Operation& operation, exec::Chunks lanes);
  void check_store(const Operation& operation, exec::Chunks lanes);

  analysis::FindingLog& log_;
  UndefinedValues undefined_;
  RaceDetector races_;
  std::vector<exec::Register> taints_;           ///< by register
  std::vector<std::vector<Taint>> word_taints_;  ///< by space, for shared and local ones
  std::vector<std::uint8_t*> written_;           ///< by space, for outputs
  std::vector<std::uint32_t> turns_;             ///< by lane
  std::uint64_t loop_turns_ = 0;
  exec::Mask passing_, failing_;
};

}  // namespace glparity::findings
