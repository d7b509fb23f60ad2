#pragma once

#include <vector>

#include "harness/judge/evidence.hpp"
#include "harness/judge/options.hpp"
#include "harness/model/circumstance.hpp"

namespace glparity::judge {

/// Those of a run of `job` as a whole. It takes a checked run, so ask only when there is a complaint.
std::vector<model::Circumstance> find_circumstances(const runtime::Job& job, Evidence& evidence,
                                                    const JudgeOptions& options);

/// The one of those that is worth a word even after a pass.
std::optional<model::Circumstance> find_loop_budget(Evidence& evidence, const JudgeOptions& options);

/// For an escape of `cpu` itself.
model::Circumstance cpu_escapes_too();

}  // namespace glparity::judge
