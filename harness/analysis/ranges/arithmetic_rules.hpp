#pragma once

#include <vector>

#include "harness/analysis/ranges/column_formula.hpp"
#include "harness/analysis/ranges/rule_context.hpp"
#include "references/accuracy.hpp"

namespace glparity::ranges {

/// Applies the accuracy rules of `references/` to the lanes of a batch: in vectors where it can, and else one by one.
class ArithmeticRules {
 public:
  explicit ArithmeticRules(const RuleContext& context)
      : context_(context),
        set_(context.plain.program().instruction_set),
        formulas_(context.plain.dispatch().batch_lanes, set_) {}

  void compute(const ir::Compute& compute, const exec::Operation& operation, exec::Chunks lanes);
  void cancel(const exec::Operation& operation, exec::Chunks lanes);
  void rewrite(const ir::Rewrite& rewrite, const exec::Operation& operation, exec::Chunks lanes);

 private:
  /// Replaces the range of the first operand by `rule(lane)`.
  template <class Rule>
  void amend(const exec::Operation& operation, exec::Chunks lanes, Rule rule) const;
  /// Gives `some_lanes_` the range `rule(lane)`, and the others their plain result.
  template <class Rule>
  void evaluate_some(const exec::Operation& operation, exec::Chunks lanes, const Rule& rule);
  void compare_floats(references::Op op, const exec::Operation& operation, exec::Chunks lanes);
  /// Whether the first operand is an integer that was made of a float.
  [[nodiscard]] bool was_a_float(const exec::Operation& operation);
  /// Null if the operation, on these operands, has a rule only for single lanes.
  [[nodiscard]] ColumnKernel kernel_for(const references::RangeCall& call, const exec::Operation& operation) const;

  RuleContext context_;
  exec::InstructionSet set_;
  ColumnFormulas formulas_;
  RangeColumn amended_;
  exec::Mask some_lanes_;
  std::vector<bool> were_floats_;  ///< by value; empty until it is needed
};

}  // namespace glparity::ranges
