#include "harness/report/reporter.hpp"

#include <utility>
#include <vector>

#include "harness/model/picture.hpp"
#include "harness/report/html.hpp"
#include "harness/report/junit.hpp"

namespace glparity::report {

Reporter::Reporter(ReportOptions options, RunRecord run, std::uint64_t planned_results)
    : options_(std::move(options)), run_(std::move(run)), terminal_(options_.out, options_.quiet) {
  if (!options_.junit.empty()) check_writable(options_.junit);
  if (!options_.html.empty()) check_writable(options_.html);
  if (!options_.coverage.empty()) check_writable(options_.coverage);
  if (!options_.json.empty()) journal_.emplace(options_.json, run_);
  terminal_.start(run_, planned_results);
}

void Reporter::add(std::uint64_t position, model::Result result) {
  for (analysis::FileCoverage& file : result.coverage)
    analysis::add_sources(run_.sources, std::exchange(file.sources, {}));
  if (!options_.coverage.empty()) lcov_.add(result);
  std::vector<model::Picture> pictures = std::exchange(result.pictures, {});
  if (journal_) journal_->add(position, result);
  std::uint64_t& spent = picture_bytes_.at(result.went_wrong() ? 1 : 0);
  for (model::Picture& picture : pictures) {
    const std::uint64_t bytes = (3 * picture.backend.words.size()) + (10 * picture.marks.size());
    if (spent + bytes > max_picture_bytes) picture = {.name = picture.name};
    spent += picture.width == 0 ? 0 : bytes;
  }
  result.pictures = std::move(pictures);
  summary_.add(result);
  terminal_.add(position, result, summary_);
  if (!options_.junit.empty() || !options_.html.empty()) kept_.emplace(position, std::move(result));
}

void Reporter::end_case(const std::string& name) {
  terminal_.end_case(name, summary_);
  lcov_.end_case(name);
}

int Reporter::finish() {
  terminal_.finish(run_, summary_);
  if (journal_) journal_->finish(run_);
  Report report{run_, {}};
  while (!kept_.empty()) report.results.push_back(std::move(kept_.extract(kept_.begin()).mapped()));
  if (!options_.junit.empty()) write_file(options_.junit, to_junit(report));
  if (!options_.html.empty()) write_file(options_.html, to_html(report));
  if (!options_.coverage.empty()) write_file(options_.coverage, lcov_.finish());
  return summary_.exit_code(run_);
}

}  // namespace glparity::report
