#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/cpu/cpu_backend.hpp"
#include "harness/model/finding.hpp"
#include "harness/runtime/job.hpp"

namespace glparity {

/// What a checked run of a job found.
struct Inspection {
  std::vector<Finding> findings;  ///< before any `allow`
  std::uint64_t loop_turns = 0;   ///< the most turns that one invocation made, in all its loops together
};

/// Runs `job`, which it leaves unchanged, and watches for undefined behaviour. Throws as the backend `cpu` does.
Inspection inspect(const Job& job, const CpuOptions& options = {});

}  // namespace glparity
