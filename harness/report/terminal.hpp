#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>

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
  /// `position` orders the failures at the end.
  void add(std::uint64_t position, const model::Result& result, const Summary& so_far);
  void finish(const RunRecord& run, const Summary& summary);

 private:
  void print(const std::string& text);
  void print_failures();
  void show_progress(const Summary& so_far);
  [[nodiscard]] std::string coloured_headline(const model::Result& result) const;

  std::FILE* out_;
  bool quiet_;
  bool interactive_;
  bool colour_;
  bool progress_shown_ = false;
  std::uint64_t planned_ = 0;
  std::map<std::string, std::string> last_details_;  ///< of the latest cases, so that backends do not repeat them
  std::map<std::uint64_t, model::Result> failures_;
  std::uint64_t unlisted_failures_ = 0;
  BenchTable times_;
};

}  // namespace glparity::report
