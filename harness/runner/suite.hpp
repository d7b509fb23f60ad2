#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/cases/load.hpp"
#include "harness/model/result.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity {

/// Gives the running case that many seconds from now; with `--timeout`, as many as that says.
using SetTimeout = std::function<void(double seconds)>;

/// Named cases, and how to run one. `run_suite` adds workers, expectations and reports.
struct Suite {
  std::vector<CaseRef> cases;
  /// Called in a worker process, which gets the backends of one case one after another.
  /// It may throw Unsupported for a skip, and InputError.
  std::function<Result(const CaseRef&, Executor&, const SetTimeout&)> run;
  /// A shell command that repeats one result.
  std::function<std::string(const CaseRef&, const std::string& backend)> repeat;
  /// Called after an interrupt: what the cases that it cut short had found. May be empty.
  std::function<std::vector<Result>()> unfinished;
};

}  // namespace glparity
