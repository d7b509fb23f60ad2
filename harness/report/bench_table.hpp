#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/model/result.hpp"

namespace glparity::report {

/// The times of `glparity bench`: for each case its backends, and their speed against `cpu`. Or those of `diff`.
class BenchTable {
 public:
  /// Ignores a result that was not timed.
  void add(const model::Result& result);

  /// Empty if there are no times.
  [[nodiscard]] std::string text() const;

 private:
  std::map<std::string, std::vector<std::pair<std::string, model::BenchFigures>>> cases_;
  std::map<std::string, std::string> comparisons_;  ///< by case: its rows
};

}  // namespace glparity::report
