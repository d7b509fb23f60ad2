#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/findings/order_marks.hpp"

namespace glparity::findings {

/// What the order of invocations does to the results of a job.
struct OrderFacts {
  struct Outcome {
    std::uint32_t schedule;
    runtime::Job finished;
  };

  OrderMarks marks;
  std::vector<Outcome> outcomes;  ///< each with the first schedule that gave it; empty where order cannot matter
  /// By memory that has been seen to vary: "under schedule 1 `o[3]` is 7 instead of 1".
  std::map<std::size_t, std::string> variations;
  bool waited = false;  ///< under some schedule an invocation polled in vain

  /// `order-dependent`, for one of the `variations`.
  [[nodiscard]] analysis::Finding warning_about(std::size_t memory) const {
    analysis::Finding warning = marks.entry().value();
    warning.message += ": " + variations.at(memory) + "; if any order will do, check with `unordered = true`";
    return warning;
  }
};

}  // namespace glparity::findings
