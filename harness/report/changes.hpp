#pragma once

#include <string>
#include <vector>

#include "harness/report/report.hpp"

namespace glparity::report {

/// What differs between two runs, a line for each result.
struct Changes {
  std::vector<std::string> new_failures;
  std::vector<std::string> fixes;
  std::vector<std::string> lost_coverage;   ///< now skipped, gone, or with a clearly smaller share of judged values
  std::vector<std::string> worse_accuracy;  ///< while still passing

  [[nodiscard]] std::string text() const;
};

/// Results are paired by case and backend, and among several devices by the device; so a driver update compares.
Changes find_changes(const Report& old, const Report& now);

}  // namespace glparity::report
