#pragma once

#include <functional>
#include <vector>

#include "harness/analysis/finding.hpp"

namespace glparity::run {

/// What running work can tell the process that waits for its result. By default nobody listens.
struct Link {
  /// Gives the running case that many seconds from now; with `--timeout`, as many as that says.
  std::function<void(double seconds)> set_timeout = [](double) {};
  /// The findings so far, which stand even if this process dies or hangs before it has a result.
  std::function<void(const std::vector<analysis::Finding>&)> announce = [](const auto&) {};
  /// Names what the work does from now on, with a string literal. It costs next to nothing.
  std::function<void(const char* stage)> enter = [](const char*) {};
  /// A driver has failed, and may have left this process unfit for more work.
  std::function<void()> retire = [] {};
};

}  // namespace glparity::run
