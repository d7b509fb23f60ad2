#include "harness/report/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "harness/report/coverage_text.hpp"
#include "harness/report/text.hpp"

namespace glparity::report {

using model::Result;

namespace {

/// Up to here a run is short: a terminal lists its passes, and a log need not announce its failures early.
constexpr std::uint64_t short_run = 60;
/// Later failures are printed as they come, so that memory stays flat when everything fails.
constexpr std::size_t max_held_failures = 1000;

/// One line for each device, with the backends that use it.
std::string device_lines(const RunRecord& run) {
  std::string text;
  for (auto first = run.backends.begin(); first != run.backends.end(); ++first) {
    if (!first->unavailable.empty() ||
        std::ranges::count(run.backends.begin(), first, first->device, &BackendRecord::device) > 0)
      continue;
    std::string names;
    for (const BackendRecord& backend : run.backends) {
      if (backend.unavailable.empty() && backend.device == first->device)
        names += (names.empty() ? "" : ", ") + backend.name;
    }
    text += fmt::format("{}: {}; {}\n", names, first->device, first->driver);
  }
  return text;
}

}  // namespace

Terminal::Terminal(std::FILE* out, bool quiet)
    : out_(out),
      quiet_(quiet),
      interactive_(isatty(fileno(out)) != 0),
      colour_(interactive_ && std::getenv("NO_COLOR") == nullptr) {}

void Terminal::print(const std::string& text) {
  if (progress_shown_) std::fputs("\r\033[K", out_);
  progress_shown_ = false;
  std::fputs(text.c_str(), out_);
  std::fflush(out_);
}

void Terminal::start(const RunRecord& run, std::uint64_t planned_results) {
  planned_ = planned_results;
  if (!quiet_) print(printable(device_lines(run)));
}

void Terminal::note(const std::string& line) {
  if (!quiet_) print(printable(line) + "\n");
}

std::string Terminal::coloured_headline(const Agreement& agreement) const {
  const Result& result = agreement.first;
  std::string line = headline(result, agreement.backends) + "\n";
  if (!colour_) return line;
  const int colour = result.fails_run() ? 31 : result.status == model::Status::pass ? 32 : 33;
  const std::size_t end = line.find(' ');
  return fmt::format("\033[1;{}m{}\033[0m{}", colour, line.substr(0, end), line.substr(end));
}

void Terminal::add(std::uint64_t position, const Result& result, const Summary& so_far) {
  times_.add(result);
  open_cases_[result.case_name].emplace(position, result);
  if (interactive_) show_progress(so_far);
}

void Terminal::end_case(const std::string& name, const Summary& so_far) {
  auto results = open_cases_.extract(name);
  if (!results) return;
  std::vector<Agreement> agreements;
  for (auto& [position, result] : results.mapped()) {
    std::string body = result.bad_input ? printable(result.message) : details(result) + unreached_lines(result);
    const auto same = std::ranges::find_if(agreements, [&, &own = result](const Agreement& other) {
      return other.details == body && headline(other.first, own.backend) == headline(own);
    });
    if (same != agreements.end()) {
      same->backends += "," + result.backend;
    } else {
      std::string backend = result.backend;
      agreements.push_back({position, std::move(result), std::move(backend), std::move(body)});
    }
  }
  print_case(std::move(agreements));
  if (interactive_) show_progress(so_far);
}

void Terminal::print_case(std::vector<Agreement> agreements) {
  for (Agreement& agreement : agreements) {
    const Result& result = agreement.first;
    const bool is_answer = !result.components.empty() || !result.explanation.empty();
    const bool is_listed = !interactive_ || planned_ <= short_run || (!details(result).empty() && !result.went_wrong());
    if (result.bad_input) {
      print("");
      fmt::print(stderr, "glparity: {}\n", agreement.details);
    } else if (result.fails_run() && failures_.size() < max_held_failures) {
      if (!quiet_ && planned_ > short_run) print(coloured_headline(agreement));
      failures_.emplace(agreement.position, std::move(agreement));
    } else if (result.fails_run()) {
      print_failure(agreement);
      ++unlisted_failures_;
    } else if (is_answer || (!quiet_ && is_listed)) {
      print(coloured_headline(agreement) + agreement.details);
    }
  }
}

void Terminal::show_activity(const std::string& text, const Summary& so_far) {
  if (interactive_) show_progress(so_far, printable(text) + "  ");
}

void Terminal::show_progress(const Summary& so_far, const std::string& activity) {
  winsize size{};
  ioctl(fileno(out_), TIOCGWINSZ, &size);
  const std::size_t width = size.ws_col == 0 ? 80 : size.ws_col;
  print(fmt::format("[{}/{}] {}{}", so_far.total(), planned_, activity, so_far.counts()).substr(0, width - 1));
  progress_shown_ = true;
}

void Terminal::print_failure(const Agreement& failure) {
  const std::string& repeat = failure.first.repeat;
  print("\n" + coloured_headline(failure) + failure.details +
        (repeat.empty() ? "" : "  repeat: " + printable(repeat) + "\n"));
}

void Terminal::print_failures() {
  for (const auto& [position, failure] : failures_) print_failure(failure);
  if (unlisted_failures_ > 0) print(fmt::format("\nand {} more failures, printed above\n", unlisted_failures_));
}

void Terminal::finish(const RunRecord& run, const Summary& summary) {
  while (!open_cases_.empty()) end_case(std::string(open_cases_.begin()->first), summary);
  print(times_.text());
  print_failures();
  print((quiet_ && failures_.empty() ? "" : "\n") + summary.text(run));
}

}  // namespace glparity::report
