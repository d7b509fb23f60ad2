#include "harness/run/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/output_file.hpp"
#include "harness/run/bundled.hpp"

namespace glparity::run {

using model::Expectation;
using model::Result;
using model::Status;
using read::CaseRef;
using report::BackendRecord;

namespace {

Baseline read_baseline(const std::filesystem::path& file) { return parse_baseline(read_list(file), file.string()); }

bool is_for(const Baseline& baseline, const BackendRecord& backend) {
  if (baseline.driver.empty() || !backend.unavailable.empty()) return false;
  Patterns pattern;
  pattern.add(baseline.driver, baseline.file);
  return pattern.matches(backend.device + " " + backend.driver);
}

}  // namespace

Expectations::Expectations(const ExpectationFiles& files)
    : other_stage_(files.other_stage), new_file_(files.write_baseline) {
  if (std::filesystem::is_directory(files.baseline)) {
    given_folder_ = files.baseline;
  } else if (!files.baseline.empty()) {
    given_ = read_baseline(files.baseline);
  }
  for (const std::filesystem::path& file : files.skips) skips_.add_file(file);
  for (const std::filesystem::path& file : files.flakes) flakes_.add_file(file);
  if (!new_file_.empty()) report::check_writable(new_file_);
  if (given_) new_baseline_.driver = given_->driver;
}

std::vector<std::string> Expectations::choose_baselines(const std::vector<BackendRecord>& backends,
                                                        const std::vector<CaseRef>& cases) {
  if (given_ || (given_folder_.empty() && std::ranges::none_of(cases, is_bundled, &CaseRef::file))) return {};
  const std::filesystem::path folder = given_folder_.empty() ? bundled_baselines() : given_folder_;
  if (!std::filesystem::is_directory(folder)) return {};
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(files);
  std::vector<std::string> notes;
  for (const std::filesystem::path& file : files) {
    if (!file.string().ends_with("-fails.txt")) continue;
    const Baseline baseline = read_baseline(file);
    std::string names;
    for (const BackendRecord& backend : backends) {
      if (!is_for(baseline, backend) || !chosen_.try_emplace(backend.name, baseline).second) continue;
      names += (names.empty() ? "" : ", ") + backend.name;
      new_baseline_.driver = baseline.driver;
    }
    if (!names.empty()) notes.push_back(fmt::format("baseline for {}: {}", names, baseline.file));
  }
  return notes;
}

const Baseline::Entry* Expectations::find(const CaseRef& ref, const std::string& backend) const {
  const std::string name = ref.name + "@" + backend;
  if (given_) return given_->find(name);
  const bool applies = chosen_.contains(backend) && (!given_folder_.empty() || is_bundled(ref.file));
  return applies ? chosen_.at(backend).find(name) : nullptr;
}

void Expectations::apply(const CaseRef& ref, Result& result) const {
  if (result.bad_input) return;
  const bool spared = other_stage_ && !result.went_wrong();
  if (const Baseline::Entry* const entry = spared ? nullptr : find(ref, result.backend)) {
    result.expectation = expectation_of(result.status, entry->status);
    if (result.expectation == Expectation::expected) {
      result.reason = entry->reason;
    } else if (result.expectation) {
      result.advice.emplace_back("the baseline expects this to go wrong: remove its line there");
    } else if (result.went_wrong()) {
      result.advice.emplace_back("the baseline lists this with another status");
    }
  }
  if (result.fails_run() && may_be_flake(result) && flakes_.matches(result.name())) {
    result.expectation = Expectation::flake;
  }
}

bool Expectations::may_be_flake(const Result& result) {
  // A racy kernel passes now and then; calling that a flake would hide the very thing that was found.
  const auto is_of_kernel = [](const analysis::Finding& finding) {
    return finding.kind != analysis::FindingKind::weak_check;
  };
  return std::ranges::none_of(result.findings, is_of_kernel) && !result.bad_input &&
         result.cause != model::Cause::kernel && result.status != Status::skip;
}

void Expectations::record(const Result& result) {
  if (new_file_.empty() || !result.went_wrong() || result.bad_input || result.expectation == Expectation::flake) return;
  const ListedStatus status = result.status == Status::crash     ? ListedStatus::crash
                              : result.status == Status::timeout ? ListedStatus::timeout
                                                                 : ListedStatus::fail;
  new_baseline_.entries[listed_name(result.name())] = {status, result.reason};
}

void Expectations::write_baseline() const {
  if (!new_file_.empty()) report::write_file(new_file_, new_baseline_.text());
}

}  // namespace glparity::run
