#pragma once

#include <optional>

#include "harness/analysis/finding.hpp"
#include "harness/exec/options.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::findings {

// Each runs `job` again as another driver might, and warns if that leaves other results than those of `finished`.

/// With the atomics in the opposite order.
std::optional<analysis::Finding> find_order_dependence(const runtime::Job& job, const runtime::Job& finished,
                                                       const exec::CpuOptions& options);
/// With subgroups of other sizes.
std::optional<analysis::Finding> find_subgroup_dependence(const runtime::Job& job, const runtime::Job& finished,
                                                          const exec::CpuOptions& options);

}  // namespace glparity::findings
