#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "harness/report/bench_table.hpp"
#include "harness/report/summary.hpp"

namespace glparity::report {

/// Prints a run as it goes, and its failures last. A terminal gets colour and a progress line; a log, plain lines.
class Terminal {
 public:
  /// `quiet` leaves only failures and the summary. Errors in the input go to stderr.
  Terminal(std::FILE* out, bool quiet);

  void start(const RunRecord& run, std::uint64_t planned_results);
  void note(const std::string& line);
  /// Adds what a long case is doing to the progress line, if there is one.
  void show_activity(const std::string& text, const Summary& so_far);
  /// `position` orders the failures at the end.
  void add(std::uint64_t position, const model::Result& result, const Summary& so_far);
  /// Prints the results of that case.
  void end_case(const std::string& name, const Summary& so_far);
  void finish(const RunRecord& run, const Summary& summary);

 private:
  /// The results of one case that differ only in their backend.
  struct Agreement {
    std::uint64_t position;
    model::Result first;
    std::string backends;
    std::string details;
  };

  void print_case(std::vector<Agreement> agreements);
  void print(const std::string& text);
  void print_failure(const Agreement& failure);
  void print_failures();
  void show_progress(const Summary& so_far, const std::string& activity = "");
  [[nodiscard]] std::string coloured_headline(const Agreement& agreement) const;

  std::FILE* out_;
  bool quiet_;
  bool interactive_;
  bool colour_;
  bool progress_shown_ = false;
  std::uint64_t planned_ = 0;
  std::map<std::string, std::map<std::uint64_t, model::Result>> open_cases_;  ///< by name, then by position
  std::map<std::uint64_t, Agreement> failures_;
  std::uint64_t unlisted_failures_ = 0;
  BenchTable times_;
};

}  // namespace glparity::report
