#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "harness/judge/policy.hpp"
#include "harness/model/result.hpp"
#include "harness/model/sweep.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::sweeps {

/// What computes the results of a sweep: a backend, or a host function that stands for the call.
struct Contestant {
  runtime::Executor* backend = nullptr;
  /// For a sweep of one float. It is called from several threads at once.
  std::function<float(float)> host;
};

/// Which of a sweep's parts to run, and who hears of them.
struct SweepControl {
  std::uint32_t shard = 0;  ///< from 0; it takes every `shards`th part
  std::uint32_t shards = 1;
  std::uint64_t first_part = 0;
  /// Called some times a second with the results so far, the share done, and the `first_part` that would go on.
  std::function<void(const std::vector<model::Result>&, double done, std::uint64_t next_part)> progress;
  judge::FindingPolicy policy;
};

/// Runs a sweep on all contestants at once, so that they share the reference, and gives a result for each.
///
/// Throws InputError, and what compiling and `Executor::run` throw for any one of them.
std::vector<model::Result> run_sweep(const model::Sweep& sweep, std::span<const Contestant> contestants,
                                     const SweepControl& control = {});

/// Throws what `run_sweep` would for a fault in the sweep itself, or for a target that cannot take it.
void check_sweep(const model::Sweep& sweep, const shader::Target& target);

}  // namespace glparity::sweeps
