#include "harness/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "harness/report/text.hpp"

namespace glparity::report {
namespace {

constexpr std::size_t max_skip_reasons = 20;

std::string qualifier_of(const model::Result& result) {
  if (result.bad_input) return "bad input";
  if (result.expectation) return std::string(name_of(*result.expectation));
  return result.cause ? std::string(name_of(*result.cause)) : "";
}

}  // namespace

void Summary::add(const model::Result& result) {
  ++total_;
  ++by_kind_[{result.status, qualifier_of(result)}];
  failed_ |= result.fails_run();
  bad_input_ |= result.bad_input;
  if (counts_values(result) && result.unjudged + result.unwritten > 0) {
    ++partly_checked_;
    unjudged_ += result.unjudged;
    unwritten_ += result.unwritten;
  }
  if (result.status == model::Status::skip) {
    ++skips_[result.message][result.backend];
  } else {
    ++ran_[result.backend];
  }
}

std::uint64_t Summary::ran_on(const std::string& backend) const {
  return ran_.contains(backend) ? ran_.at(backend) : 0;
}

int Summary::exit_code(const RunRecord& run) const {
  if (bad_input_) return exit_bad_input;
  if (failed_ || !run.problems.empty() || !run.complete) return exit_failed;
  // Cases go to shards by their names, so one shard of a small suite may rightly get none.
  const bool empty_shard = run.shard && total_ == 0;
  return ran_.empty() && !empty_shard ? exit_skipped : exit_passed;
}

std::string Summary::counts() const {
  std::string text;
  for (const auto& [kind, count] : by_kind_) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name_of(kind.first));
    if (!kind.second.empty()) text += fmt::format(" ({})", kind.second);
  }
  return text.empty() ? "no results" : text;
}

std::string Summary::text(const RunRecord& run) const {
  std::multimap<std::uint64_t, std::string, std::greater<>> reasons;
  for (const auto& [reason, backends] : skips_) {
    std::uint64_t count = 0;
    std::string names;
    for (const auto& [backend, skipped] : backends) {
      count += skipped;
      names += (names.empty() ? "" : ", ") + backend;
    }
    reasons.emplace(count, fmt::format("{} skipped on {}: {}\n", count, names, reason));
  }
  std::string text;
  std::size_t shown = 0;
  for (const auto& reason : reasons) {
    if (++shown <= max_skip_reasons) text += reason.second;
  }
  if (shown > max_skip_reasons) text += fmt::format("and skips for {} more reasons\n", shown - max_skip_reasons);
  if (partly_checked_ > 0) {
    text += fmt::format("values in {} result{}: {}\n", partly_checked_, partly_checked_ == 1 ? "" : "s",
                        unchecked_values(unjudged_, unwritten_));
  }
  for (const std::string& problem : run.problems) text += fmt::format("error: {}\n", problem);
  if (!run.complete) text += "error: the run is incomplete\n";
  return printable(text + counts() + (ran_.empty() && total_ > 0 ? ": nothing ran\n" : "\n"));
}

}  // namespace glparity::report
