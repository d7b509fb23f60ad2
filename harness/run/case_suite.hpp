#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "harness/run/suite.hpp"
#include "harness/run/sweep_runs.hpp"
#include "harness/run/trial.hpp"

namespace glparity::run {

struct CaseOptions {
  TrialOptions trial;
  bool needs_coverage = false;  ///< even if findings, whose run counts the lines, are not looked for
  bool needs_pictures = false;
  std::string explain;          ///< a scalar, such as "y[17]"
  std::filesystem::path save;   ///< gets CASE/BACKEND/BUFFER.npy
  std::filesystem::path repro;  ///< gets a folder CASE for each failure, which `write_repro` fills
  /// Needed with `repro`. Returns a line of advice that names the files.
  std::function<std::string(const Outcome&, runtime::Executor&, const std::filesystem::path& folder)> write_repro;
  /// May add to the result of each trial, as `eval` does.
  std::function<void(Outcome&, runtime::Executor&)> amend;
  SweepRuns sweeps;
  /// SnapshotOptions::how_to_update for a case. May be empty.
  std::function<std::string(const read::CaseRef&)> how_to_update;
};

/// The suite that loads each case once, and gives it a Trial on every backend. Its `repeat` is left to the caller.
Suite case_suite(std::vector<read::CaseRef> cases, std::function<model::Case(const read::CaseRef&)> load,
                 CaseOptions options);

/// A folder below `root` for a case, whatever its name holds.
std::filesystem::path folder_of(const std::filesystem::path& root, const std::string& case_name);

/// Adds each scalar of the plan's one check, with its allowed range, to the result.
void add_components(Outcome& outcome);

}  // namespace glparity::run
