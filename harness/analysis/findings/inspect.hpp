#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "harness/analysis/coverage.hpp"
#include "harness/analysis/finding.hpp"
#include "harness/analysis/findings/order_facts.hpp"
#include "harness/exec/options.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::findings {

/// By `nan` finding and memory: the bytes at which such a NaN was stored.
using StoredNans = std::map<std::pair<std::size_t, std::size_t>, std::vector<bool>>;

/// What a checked run of a job found.
struct Inspection {
  std::vector<analysis::Finding> findings;  ///< before any `allow`
  std::uint64_t loop_turns = 0;             ///< the most turns that one invocation made, in all its loops together
  /// The findings whose undefined value is used as an index, also those of samples that are not meant.
  std::vector<analysis::Finding> undefined_indices;
  StoredNans nans;
  /// By finding about operands, if there are samples: those that have it.
  std::map<std::size_t, std::vector<bool>> undefined_samples;
  OrderFacts order;  ///< only its marks, if a finding fails the case
  bool depends_on_subgroup_size = false;
  analysis::Coverage coverage;  ///< the most of any schedule
};

/// What the case and the driver leave open.
struct Leeway {
  const analysis::Samples* samples = nullptr;            ///< of a function case or a sweep
  std::function<bool(const analysis::Finding&)> allows;  ///< unset: none
  bool subgroup_size_varies = false;

  [[nodiscard]] bool excuses(const analysis::Finding& finding) const {
    return finding.warning || (allows && allows(finding));
  }
  /// Whether the values of a run with these findings still mean something.
  [[nodiscard]] bool tolerates(std::span<const analysis::Finding> findings) const;
};

/// Runs `job`, which it leaves unchanged, and watches for undefined behaviour. Unless that fails the case, it does so
/// again under other schedules and subgroup sizes. Throws as the backend `cpu` does.
Inspection inspect(const runtime::Job& job, const exec::CpuOptions& options = {}, const Leeway& leeway = {});

}  // namespace glparity::findings
