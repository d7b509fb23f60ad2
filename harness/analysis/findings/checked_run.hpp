#pragma once

#include <cstdint>
#include <span>

#include "harness/analysis/findings/checker.hpp"
#include "harness/analysis/findings/order_marks.hpp"

namespace glparity::findings {

/// One run of a job on checked values.
struct RunReport {
  runtime::Job finished;
  CheckedRun checked;
  OrderMarks marks;
  std::uint64_t loop_turns = 0;  ///< the most that one invocation made
  std::uint64_t steps = 0;       ///< operations, each counted once for every chunk of lanes
  bool waited = false;           ///< some invocation polled in vain
};

/// How many work groups of a large dispatch are checked; the others run on plain values.
enum class Checked : std::uint8_t { all, some };

/// Leaves `job` unchanged. A race with a side at one of the `known` findings is not reported again. Throws as `cpu`
/// does.
RunReport run_checked(const runtime::Job& job, const exec::CpuOptions& options, const analysis::Samples* samples,
                      Checked groups = Checked::all, std::span<const analysis::Finding> known = {});

}  // namespace glparity::findings
