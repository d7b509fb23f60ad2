#pragma once

#include "harness/analysis/findings/checked_run.hpp"
#include "harness/analysis/findings/inspect.hpp"

namespace glparity::findings {

// Each runs `job` again as other drivers might, and adds to `inspection` what the `first` run did not show.

/// Under seeded schedules, if order can matter. Throws LimitExceeded if one of them does not end.
void try_schedules(const runtime::Job& job, const exec::CpuOptions& options, const Leeway& leeway,
                   const RunReport& first, Inspection& inspection);
/// With subgroups of 8 to 64, if a kernel has subgroup functions.
void try_subgroup_sizes(const runtime::Job& job, const exec::CpuOptions& options, const Leeway& leeway,
                        const RunReport& first, Inspection& inspection);

}  // namespace glparity::findings
