#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "harness/runner/suite.hpp"
#include "harness/runner/sweep_runs.hpp"
#include "harness/runner/trial.hpp"

namespace glparity {

struct CaseOptions {
  TrialOptions trial;
  std::string explain;          ///< a scalar, such as "y[17]"
  std::filesystem::path save;   ///< gets CASE/BACKEND/BUFFER.npy
  std::filesystem::path repro;  ///< gets CASE/BACKEND.comp and .shader_test for each failure
  /// May add to the result of each trial, as `eval` does.
  std::function<void(Outcome&, Executor&)> amend;
  SweepRuns sweeps;
};

/// The suite that loads each case once, and gives it a Trial on every backend. Its `repeat` is left to the caller.
Suite case_suite(std::vector<CaseRef> cases, std::function<Case(const CaseRef&)> load, CaseOptions options);

/// Adds each scalar of the plan's one check, with its allowed range, to the result.
void add_components(Outcome& outcome);

}  // namespace glparity
