#pragma once

#include <deque>

#include "harness/analysis/ranges/column_rules.hpp"

namespace glparity::ranges {

/// Runs the rules that are inherited from a formula, a step at a time over all lanes.
class ColumnFormulas {
 public:
  ColumnFormulas(std::uint32_t batch_lanes, exec::InstructionSet set) : batch_lanes_(batch_lanes), set_(set) {}

  static bool has(references::Op op);
  /// As a ColumnKernel, for an operation that has a formula.
  bool apply(references::Op op, RangeColumn::Block* out, const ColumnCall& call, exec::Chunks lanes, exec::Mask& left);

 private:
  struct Value;

  RangeColumn& next_column();
  RangeColumn::Blocks step(ColumnKernel kernel, RangeColumn::Blocks x, RangeColumn::Blocks y, bool same_operands);

  std::uint32_t batch_lanes_;
  exec::InstructionSet set_;
  std::deque<RangeColumn> columns_;
  std::size_t used_ = 0;
  const references::Arithmetic* arithmetic_ = nullptr;
  exec::Chunks lanes_;
  exec::Mask left_;  ///< by any step so far
  exec::Mask left_now_;
  exec::Mask room_;
};

}  // namespace glparity::ranges
