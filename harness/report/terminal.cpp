#include "harness/report/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "harness/report/text.hpp"

namespace glparity::report {

using model::Result;

namespace {

/// Up to here a run is short: a terminal lists its passes, and a log need not announce its failures early.
constexpr std::uint64_t short_run = 60;
/// Later failures are printed as they come, so that memory stays flat when everything fails.
constexpr std::size_t max_held_failures = 1000;
constexpr std::size_t max_remembered_cases = 256;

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

std::string Terminal::coloured_headline(const Result& result) const {
  std::string line = headline(result) + "\n";
  if (!colour_) return line;
  const int colour = result.fails_run() ? 31 : result.status == model::Status::pass ? 32 : 33;
  const std::size_t end = line.find(' ');
  return fmt::format("\033[1;{}m{}\033[0m{}", colour, line.substr(0, end), line.substr(end));
}

void Terminal::add(std::uint64_t position, const Result& result, const Summary& so_far) {
  times_.add(result);
  if (last_details_.size() > max_remembered_cases) last_details_.clear();
  const std::string body = result.bad_input ? printable(result.message) : details(result);
  const bool is_news = !body.empty() && std::exchange(last_details_[result.case_name], body) != body;
  if (result.bad_input) {
    print("");
    if (is_news) fmt::print(stderr, "glparity: {}\n", body);
  } else if (result.fails_run() && failures_.size() < max_held_failures) {
    failures_.emplace(position, result);
    if (!quiet_ && planned_ > short_run) print(coloured_headline(result));
  } else if (result.fails_run()) {
    print(to_text(result));
    ++unlisted_failures_;
  } else if (!result.components.empty() || !result.explanation.empty()) {
    print(coloured_headline(result) + body);
  } else if (!quiet_ && (!interactive_ || planned_ <= short_run || (is_news && !result.went_wrong()))) {
    print(coloured_headline(result) + (is_news ? body : ""));
  }
  if (interactive_) show_progress(so_far);
}

void Terminal::show_progress(const Summary& so_far) {
  winsize size{};
  ioctl(fileno(out_), TIOCGWINSZ, &size);
  const std::size_t width = size.ws_col == 0 ? 80 : size.ws_col;
  print(fmt::format("[{}/{}] {}", so_far.total(), planned_, so_far.counts()).substr(0, width - 1));
  progress_shown_ = true;
}

void Terminal::print_failures() {
  const Result* previous = nullptr;
  for (const auto& [position, result] : failures_) {
    const std::string body = details(result);
    const bool same = previous != nullptr && previous->case_name == result.case_name && details(*previous) == body;
    print((same ? "" : "\n") + coloured_headline(result));
    if (same) {
      if (!body.empty()) print(fmt::format("  as on {}\n", printable(previous->backend)));
      continue;
    }
    print(body + (result.repeat.empty() ? "" : "  repeat: " + printable(result.repeat) + "\n"));
    previous = &result;
  }
  if (unlisted_failures_ > 0) print(fmt::format("\nand {} more failures, printed above\n", unlisted_failures_));
}

void Terminal::finish(const RunRecord& run, const Summary& summary) {
  print(times_.text());
  print_failures();
  print((quiet_ && failures_.empty() ? "" : "\n") + summary.text(run));
}

}  // namespace glparity::report
