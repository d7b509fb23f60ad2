#pragma once

#include "harness/analysis/ranges/rule_context.hpp"

namespace glparity::ranges {

/// A ballot or shuffle. It may give anything in a subgroup where it is not certain who takes part, or how they vote.
void run_subgroup_rule(const RuleContext& context, const exec::Operation& operation, exec::Chunks lanes);

}  // namespace glparity::ranges
