#pragma once

#include "harness/judge/causes.hpp"
#include "harness/judge/evidence.hpp"
#include "harness/judge/options.hpp"
#include "harness/model/plan.hpp"

namespace glparity::judge {

/// Compares what a backend left in `finished`, a clone of the plan's job, with the references, the tolerances and the
/// allowed ranges. The facts have their circumstances if they have a complaint.
Facts examine(const model::Plan& plan, const runtime::Job& finished, Evidence& evidence,
              const JudgeOptions& options = {});

/// For values about which nothing else is known.
inline Verdict judge(const model::Plan& plan, const runtime::Job& finished, Evidence& evidence,
                     const JudgeOptions& options = {}) {
  return decide(examine(plan, finished, evidence, options));
}

/// For a function or a sweep in which over half of the inputs inside the user's bounds have no defined result.
Complaint mostly_undefined(double share);

}  // namespace glparity::judge
