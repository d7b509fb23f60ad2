#pragma once

#include "harness/analysis/ranges/domain_warnings.hpp"
#include "harness/analysis/ranges/rule_context.hpp"

namespace glparity::ranges {

/// What the IR's notes do to a range. Each function is for the action of its name.
class NoteRules {
 public:
  NoteRules(const RuleContext& context, DomainWarnings& warnings) : context_(context), warnings_(warnings) {}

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
  references::Range required(const exec::Operation& operation, std::uint32_t lane);

  RuleContext context_;
  DomainWarnings& warnings_;
  exec::Partition holds_;
};

}  // namespace glparity::ranges
