#include "harness/report/reporter.hpp"

#include "harness/report/html.hpp"
#include "harness/report/junit.hpp"

namespace glparity::report {

Reporter::Reporter(ReportOptions options, RunRecord run, std::uint64_t planned_results)
    : options_(std::move(options)), run_(std::move(run)), terminal_(options_.out, options_.quiet) {
  if (!options_.junit.empty()) check_writable(options_.junit);
  if (!options_.html.empty()) check_writable(options_.html);
  if (!options_.json.empty()) journal_.emplace(options_.json, run_);
  terminal_.start(run_, planned_results);
}

void Reporter::add(std::uint64_t position, model::Result result) {
  if (journal_) journal_->add(position, result);
  summary_.add(result);
  terminal_.add(position, result, summary_);
  if (!options_.junit.empty() || !options_.html.empty()) kept_.emplace(position, std::move(result));
}

int Reporter::finish() {
  terminal_.finish(run_, summary_);
  if (journal_) journal_->finish(run_);
  Report report{run_, {}};
  while (!kept_.empty()) report.results.push_back(std::move(kept_.extract(kept_.begin()).mapped()));
  if (!options_.junit.empty()) write_file(options_.junit, to_junit(report));
  if (!options_.html.empty()) write_file(options_.html, to_html(report));
  return summary_.exit_code(run_);
}

}  // namespace glparity::report
