#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/model/result.hpp"
#include "harness/read/load.hpp"
#include "harness/run/link.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::run {

/// Named cases, and how to run one. `run_suite` adds workers, expectations and reports.
struct Suite {
  std::vector<read::CaseRef> cases;
  /// Called in a worker process, which gets the backends of one case one after another.
  /// It may throw Unsupported for a skip, and InputError.
  std::function<model::Result(const read::CaseRef&, runtime::Executor&, const Link&)> run;
  /// A shell command that repeats one result.
  std::function<std::string(const read::CaseRef&, const std::string& backend)> repeat;
  /// Called after an interrupt: what the cases that it cut short had found. May be empty.
  std::function<std::vector<model::Result>()> unfinished;
};

}  // namespace glparity::run
