#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "harness/model/overrides.hpp"
#include "harness/model/result.hpp"
#include "harness/read/load.hpp"
#include "harness/run/run_suite.hpp"
#include "harness/run/trial.hpp"

namespace glparity::shrink {

struct ShrinkOptions {
  std::filesystem::path out;  ///< a folder that exists
  double seconds = 120;
  model::Overrides overrides;
  run::TrialOptions trial;
  run::RunOptions run;  ///< for its backends and its timeout
};

struct Shrunk {
  model::Result result;        ///< of the case as it was given
  std::filesystem::path file;  ///< empty if the case fails or crashes on no backend
  std::size_t lines_before = 0;
  std::size_t lines = 0;
  bool is_finished = false;  ///< no further cut keeps the failure
};

/// Cuts a case down for the first backend on which it fails or crashes. Each smaller case has the same cause and no
/// further kind of finding. They run in a worker process, so this one must have started no driver and no thread.
/// Throws InputError.
Shrunk shrink(const read::CaseRef& ref, const ShrinkOptions& options);

}  // namespace glparity::shrink
