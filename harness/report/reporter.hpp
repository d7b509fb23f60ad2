#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "harness/report/journal.hpp"
#include "harness/report/lcov.hpp"
#include "harness/report/terminal.hpp"

namespace glparity::report {

struct ReportOptions {
  std::filesystem::path json;  ///< each is empty if it is not wanted
  std::filesystem::path junit;
  std::filesystem::path html;
  std::filesystem::path coverage;
  bool quiet = false;
  std::FILE* out = stdout;
};

/// Passes the results of one run to the terminal and to every report file.
class Reporter {
 public:
  /// Throws InputError at once if a file cannot be written; `add` and `finish` throw it if one fails later.
  Reporter(ReportOptions options, RunRecord run, std::uint64_t planned_results);

  void note(const std::string& line) { terminal_.note(line); }
  void show_activity(const std::string& text) { terminal_.show_activity(text, summary()); }
  /// Reports list their results by `position`, in whatever order they arrive.
  void add(std::uint64_t position, model::Result result);
  /// All results of that case are in, so the terminal can print those that agree as one.
  void end_case(const std::string& name);
  [[nodiscard]] const Summary& summary() const { return summary_; }
  /// For problems and completeness, which are known only at the end.
  RunRecord& run() { return run_; }
  /// Returns the exit code.
  int finish();

 private:
  /// For the results that went wrong, and as much again for the others. A picture beyond that keeps only its name.
  static constexpr std::uint64_t max_picture_bytes = std::uint64_t{12} << 20;

  ReportOptions options_;
  RunRecord run_;
  Summary summary_;
  Terminal terminal_;
  std::optional<Journal> journal_;
  Lcov lcov_;
  std::array<std::uint64_t, 2> picture_bytes_{};
  std::map<std::uint64_t, model::Result> kept_;  ///< only for the formats that are not written as they go
};

}  // namespace glparity::report
