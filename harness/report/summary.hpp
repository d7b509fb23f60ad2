#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "harness/report/report.hpp"

namespace glparity::report {

inline constexpr int exit_passed = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_skipped = 77;

/// The counts of a run, and the exit code that follows from them.
class Summary {
 public:
  void add(const model::Result& result);

  [[nodiscard]] std::uint64_t total() const { return total_; }
  /// Results of that backend other than skips.
  [[nodiscard]] std::uint64_t ran_on(const std::string& backend) const;
  [[nodiscard]] int exit_code(const RunRecord& run) const;

  /// "12 pass, 1 fail (driver), 2 skip".
  [[nodiscard]] std::string counts() const;
  /// The skips by reason, the values that were not judged, the run's problems and the counts, in lines.
  [[nodiscard]] std::string text(const RunRecord& run) const;

 private:
  std::uint64_t total_ = 0;
  bool failed_ = false;
  bool bad_input_ = false;
  std::uint64_t partly_checked_ = 0;  ///< results with values of the next two kinds
  std::uint64_t unjudged_ = 0;
  std::uint64_t unwritten_ = 0;
  std::map<std::pair<model::Status, std::string>, std::uint64_t> by_kind_;
  std::map<std::string, std::uint64_t> ran_;
  std::map<std::string, std::map<std::string, std::uint64_t>> skips_;  ///< by reason, then by backend
};

}  // namespace glparity::report
