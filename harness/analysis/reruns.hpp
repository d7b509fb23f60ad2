#pragma once

#include <optional>

#include "harness/cpu/cpu_backend.hpp"
#include "harness/model/finding.hpp"
#include "harness/runtime/job.hpp"

namespace glparity {

// Each runs `job` again as another driver might, and warns if that leaves other results than those of `finished`.

/// With the atomics in the opposite order.
std::optional<Finding> find_order_dependence(const Job& job, const Job& finished, const CpuOptions& options);
/// With subgroups of other sizes.
std::optional<Finding> find_subgroup_dependence(const Job& job, const Job& finished, const CpuOptions& options);

}  // namespace glparity
