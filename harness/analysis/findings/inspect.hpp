#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/exec/options.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::findings {

/// What a checked run of a job found.
struct Inspection {
  std::vector<analysis::Finding> findings;  ///< before any `allow`
  std::uint64_t loop_turns = 0;             ///< the most turns that one invocation made, in all its loops together
};

/// Runs `job`, which it leaves unchanged, and watches for undefined behaviour. Throws as the backend `cpu` does.
Inspection inspect(const runtime::Job& job, const exec::CpuOptions& options = {});

}  // namespace glparity::findings
