#pragma once

#include "harness/analysis/ranges/rule_context.hpp"

namespace glparity::ranges {

/// Applies the accuracy rules of `references/` to the lanes of a batch: in vectors where it can, and else one by one.
class ArithmeticRules {
 public:
  explicit ArithmeticRules(const RuleContext& context) : context_(context) {}

  void compute(const ir::Compute& compute, const exec::Operation& operation, exec::Chunks lanes);
  void cancel(const exec::Operation& operation, exec::Chunks lanes) const;

 private:
  void compare_floats(references::Op op, const exec::Operation& operation, exec::Chunks lanes) const;
  /// A sum or product of floats. Gives the lanes that it could not settle.
  exec::Chunks combine_in_vectors(const ir::Compute& compute, const exec::Operation& operation, exec::Chunks lanes);

  RuleContext context_;
  exec::Mask irregular_;
};

}  // namespace glparity::ranges
