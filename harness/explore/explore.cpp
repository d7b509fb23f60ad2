#include "harness/explore/explore.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/explore/saved_case.hpp"
#include "harness/explore/search.hpp"
#include "harness/explore/shrink.hpp"
#include "harness/judge/causes.hpp"
#include "harness/plan/planner.hpp"
#include "harness/run/case_suite.hpp"

namespace glparity::explore {

using analysis::Finding;
using model::Result;

namespace {

/// Once there is something to shrink, the search leaves the rest of the time for that.
constexpr double search_share = 0.8;
/// What is found at the last moment is shrunk all the same.
constexpr double least_shrink_seconds = 1;

class Exploration {
 public:
  Exploration(const read::CaseRef& ref, const model::Overrides& overrides, const ExploreOptions& options,
              const shader::Target& target)
      : ref_(ref),
        overrides_(overrides),
        options_(options),
        target_(target),
        subject_(ref, overrides),
        space_(subject_, target),
        examiner_(space_.first().layout->plan, run::trial_options(subject_.test, options.trial).judge, target.limits) {}

  Result run() && {
    Harvest harvest = search(space_, examiner_, overrides_.seed.value_or(0), [this](const Harvest& so_far) {
      return so_far.runs >= options_.runs.value_or(UINT64_MAX) ||
             clock_.seconds() >= options_.seconds * (so_far.discoveries.empty() ? 1 : search_share);
    });
    std::ranges::stable_partition(harvest.discoveries,
                                  [](const Discovery& found) { return found.finding.has_value(); });
    const double end = std::max(options_.seconds, clock_.seconds() + least_shrink_seconds);
    covered_ = examiner_.first().reached();
    for (std::size_t left = harvest.discoveries.size(); const Discovery& found : harvest.discoveries) {
      // Most take less than their share, so the first may take twice that.
      deadline_ = clock_.seconds() + ((end - clock_.seconds()) * 2 / static_cast<double>(1 + left--));
      found.finding ? add_finding(found) : add_reach(found);
    }
    return conclude(std::move(harvest));
  }

 private:
  /// Never into an input with a further finding, which might only follow from the first.
  std::pair<Input, Examination> shrunk(const Input& input, const std::function<bool(const Examination&)>& shows_it) {
    const Examination before = examiner_.examine(input).value_or(examiner_.first());
    Examination after = before;
    Input small = shrink(input, space_, [&](const Input& candidate) {
      const std::optional<Examination> examined =
          clock_.seconds() < deadline_ ? examiner_.examine(candidate) : std::nullopt;
      const auto is_known = [&](const Finding& finding) { return before.find(finding) != nullptr; };
      if (!examined || !shows_it(*examined) || !std::ranges::all_of(examined->failures, is_known)) return false;
      after = *examined;
      return true;
    });
    return {std::move(small), std::move(after)};
  }

  void add_finding(const Discovery& found) {
    const auto [input, examined] =
        shrunk(found.input, [&](const Examination& e) { return e.find(*found.finding) != nullptr; });
    const Finding* const finding = examined.find(*found.finding);
    facts_.result.findings.push_back(finding != nullptr ? *finding : *found.finding);
    add_find({found.finding->kind, found.finding->file, found.finding->line}, input);
  }

  void add_reach(const Discovery& found) {
    std::set<Reach> lines;
    std::ranges::set_difference(found.lines, covered_, std::inserter(lines, lines.end()));
    if (lines.empty()) return;
    const auto [input, examined] =
        shrunk(found.input, [&](const Examination& e) { return std::ranges::includes(e.reached(), lines); });
    covered_.merge(examined.reached());
    add_find({std::nullopt, std::get<std::string>(*lines.begin()), std::get<int>(*lines.begin())}, input);
  }

  void add_find(model::Find find, const Input& input) {
    find.inputs = describe_input(subject_, input);
    if (!options_.out.empty()) {
      find.saved = save_case(subject_, input, find, run::folder_of(options_.out, ref_.name), saved_).string();
      if (const std::string flaw = flaw_of(find); !flaw.empty())
        notes_.push_back(fmt::format("{} does not show its find as it is: {}", find.saved, flaw));
    }
    facts_.result.finds.push_back(std::move(find));
  }

  /// Reads a saved case as `run` would. Empty if that works, and raises the finding.
  [[nodiscard]] std::string flaw_of(const model::Find& find) const {
    try {
      const model::Case test =
          read::load_case({.file = find.saved}, {.include_directories = overrides_.include_directories});
      const model::Plan plan = plan::make_plan(test, target_);
      const Examiner as_run(plan, run::trial_options(test).judge, target_.limits);
      if (!find.kind || std::ranges::count(as_run.first().failures, *find.kind, &Finding::kind) > 0) return "";
      return "it needs the options of this command";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  Result conclude(Harvest harvest) {
    const bool has_inputs = !space_.first().values.empty() || !subject_.lengths.empty();
    facts_.result.message = fmt::format("no finding in {} input{}", harvest.runs, harvest.runs == 1 ? "" : "s");
    if (!has_inputs && facts_.result.findings.empty())
      throw Unsupported("the case has no `random` contents, so there is nothing to vary; explore its kernel instead");
    Result result = judge::decide(std::move(facts_)).result;
    result.coverage = std::move(harvest.coverage);
    result.inputs_tried = harvest.runs;
    result.advice = std::move(notes_);
    if (harvest.abandoned > 0)
      result.advice.push_back(
          fmt::format("{} of the inputs ran far longer than the first, and were given up", harvest.abandoned));
    if (subject_.is_bare && result.went_wrong())
      result.advice.emplace_back("these inputs are made up; if some cannot occur, explore a case with `min` and `max`");
    if (options_.out.empty() && !result.finds.empty())
      result.advice.emplace_back("--out DIR saves each find as a case");
    result.seconds = clock_.seconds();
    return result;
  }

  base::Stopwatch clock_;
  const read::CaseRef& ref_;
  const model::Overrides& overrides_;
  const ExploreOptions& options_;
  const shader::Target& target_;
  Subject subject_;
  InputSpace space_;
  Examiner examiner_;

  double deadline_ = 0;      ///< for shrinking the current find
  std::set<Reach> covered_;  ///< by the subject and the saved cases that have no finding
  std::set<std::filesystem::path> saved_;
  judge::Facts facts_;
  std::vector<std::string> notes_;
};

/// For a kernel that does not compile, or does not end.
Result plain_verdict(const read::CaseRef& ref, model::Overrides overrides, const ExploreOptions& options,
                     runtime::Executor& cpu) {
  overrides.guess = true;
  const model::Case test = read::load_case(ref, overrides);
  const auto make_plan = [&test](const shader::Target& target) { return plan::make_plan(test, target); };
  return run::Trial(make_plan, run::trial_options(test, options.trial)).run(cpu).result;
}

}  // namespace

Result explore(const read::CaseRef& ref, const model::Overrides& overrides, const ExploreOptions& options,
               runtime::Executor& cpu) {
  std::string obstacle;
  try {
    return Exploration(ref, overrides, options, cpu.info().target).run();
  } catch (const shader::CompileError& error) {
    obstacle = error.what();
  } catch (const LimitExceeded& error) {
    obstacle = error.what();
  }
  Result result = plain_verdict(ref, overrides, options, cpu);
  if (!result.went_wrong()) throw Unsupported("the search could not start: " + obstacle);
  return result;
}

}  // namespace glparity::explore
