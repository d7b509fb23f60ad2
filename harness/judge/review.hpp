#pragma once

#include <span>
#include <vector>

#include "harness/judge/analysis.hpp"
#include "harness/judge/facts.hpp"
#include "harness/judge/options.hpp"
#include "harness/model/plan.hpp"

namespace glparity::judge {

/// What the checked run of a plan found, as the user is to hear it: under the policy, and without what a reference
/// asks for or what only follows from another finding.
std::vector<analysis::Finding> review_findings(const model::Plan& plan, const findings::Inspection& inspection,
                                               const JudgeOptions& options);

/// Adds what can be said before any backend runs: the findings, or that a loop does not end.
///
/// Returns whether a backend may have the job. Undefined behaviour can crash a driver or hang a GPU for good.
bool screen(const model::Plan& plan, Analysis& analysis, const JudgeOptions& options, Facts& facts);

/// The samples inside the user's bounds that have a finding about operands, unless the policy allows it.
std::uint64_t count_undefined_samples(const findings::Inspection& inspection, const FindingPolicy& policy);

}  // namespace glparity::judge
