#pragma once

#include <vector>

#include "harness/analysis/ranges/observations.hpp"
#include "harness/analysis/ranges/rule_context.hpp"

namespace glparity::ranges {

/// What the IR's notes do to a range. Each function is for the action of its name.
class NoteRules {
 public:
  NoteRules(const RuleContext& context, Observations& seen);

  void copy(const exec::Operation& operation, exec::Chunks lanes) const;
  void in_bounds(const exec::Operation& operation, exec::Chunks lanes) const;
  void require(const exec::Operation& operation, exec::Chunks lanes);
  void narrow(numeric::Precision precision, const exec::Operation& operation, exec::Chunks lanes) const;
  void either(const exec::Operation& operation, exec::Chunks lanes) const;
  void pinned(const exec::Operation& operation, exec::Chunks lanes) const;
  void assume(ir::Relation relation, const exec::Operation& operation, exec::Chunks lanes) const;

 private:
  /// Gives the result the range `rule(first operand's range, lane)`, with an origin if that is wide.
  template <class Rule>
  void derive(const exec::Operation& operation, exec::Chunks lanes, Rule rule) const;
  /// The same with `step`, on the first `count` operands, for all lanes that it settles.
  template <class Rule>
  void derive(const exec::Operation& operation, exec::Chunks lanes, ColumnStep step, std::size_t count,
              numeric::Precision precision, Rule rule) const;
  template <class Rule>
  auto traced(const exec::Operation& operation, Rule rule) const;
  references::Range required(const exec::Operation& operation, std::uint32_t lane);

  RuleContext context_;
  Observations& seen_;
  std::vector<bool> is_passing_;  ///< by value: it is read once, in the block that computes it
  exec::Partition holds_;
};

}  // namespace glparity::ranges
