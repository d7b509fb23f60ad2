#include "harness/run/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/run/blame.hpp"

namespace glparity::run {

using analysis::Finding;
using analysis::FindingKind;
using model::Case;
using model::Cause;
using model::Result;
using model::Status;
using runtime::Executor;
using runtime::Job;
using shader::CompileError;
using shader::Language;
using shader::Target;

namespace {

/// Desktop and ES, and one to spare. Sizes that depend on a backend's limits would otherwise pile up whole buffers.
constexpr std::size_t max_kept_analyses = 3;

/// False if a `#version` line has overruled the target's, so that other targets would compile the same.
bool may_follow_target(const Job& job, const Target& target) {
  return std::ranges::any_of(job.steps, [&](const runtime::Step& step) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    return launch != nullptr && launch->module->source.language == target.language;
  });
}

bool is_about_operands(const Finding& finding) {
  using enum FindingKind;
  return finding.kind == domain || finding.kind == integer || finding.kind == conversion ||
         finding.kind == mediump_range;
}

/// Undefined behaviour rather than an undefined value: a driver may crash or hang, and that would hide the finding.
bool endangers_driver(const Finding& finding) {
  return !finding.warning &&
         (finding.kind == FindingKind::barrier_divergence || finding.kind == FindingKind::out_of_bounds);
}

Finding portability_warning(const CompileError& error, const Language& language) {
  const std::string_view log = error.what();
  return {.kind = FindingKind::portability,
          .warning = true,
          .file = error.source->files.empty() ? "" : error.source->files.front().path.string(),
          .message = fmt::format("the kernel has no #version, and does not compile as {}: {}", language.name(),
                                 log.substr(0, log.find('\n')))};
}

}  // namespace

void describe_backend(Result& result, const runtime::BackendInfo& info) {
  result.backend = info.name;
  result.device = info.device;
  result.driver = info.driver;
  result.hardware = info.hardware;
}

TrialOptions trial_options(const Case& test, TrialOptions options) {
  std::ranges::move(parse_allowances(test.allow, test.file.string()), std::back_inserter(options.allow));
  const auto is_meant_for = [&](bool es) {
    return test.on.empty() || std::ranges::any_of(test.on, [&](const std::string& name) {
             const std::optional<Language> language = backends::abilities_of(name).language;
             return language && language->es == es;
           });
  };
  const std::optional<Language>& required = test.requirements.language;
  options.as_es = !required && is_meant_for(true);
  options.as_desktop = !required && is_meant_for(false);
  const auto* const piglit = std::get_if<model::PiglitTest>(&test.body);
  options.findings_are_warnings = options.judge.checks_only = piglit != nullptr;
  options.expect = piglit != nullptr ? piglit->expect : model::Expect::results;
  // An expression has one input, which the user chose: a finding there is the answer.
  options.judge.function = std::holds_alternative<model::FunctionCall>(test.body) && !options.judge.wide_is_answer;
  return options;
}

Trial::Trial(PlanMaker make_plan, TrialOptions options)
    : make_plan_(std::move(make_plan)), options_(std::move(options)) {}

Outcome Trial::run(Executor& backend) {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome;
  Result& result = outcome.result;
  try {
    attempt(backend, outcome);
  } catch (const Unsupported& error) {
    result = {.status = Status::skip, .message = error.what()};
  } catch (const CompileError& error) {
    outcome.refused = error.source;
    result = judge_compile_error(error, backend, options_.expect);
  } catch (const LimitExceeded& error) {
    result.fail(Cause::limit, error.what());
    blame_findings(result);
  } catch (const DriverError& error) {
    result.conclude(Status::crash, error.what());
  }
  describe_backend(result, backend.info());
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

void Trial::attempt(Executor& backend, Outcome& outcome) {
  const Target& target = backend.info().target;
  const model::Plan& plan = outcome.plan.emplace(make_plan_(target));
  Result& result = outcome.result;
  if (options_.expect != model::Expect::results) {
    backend.run(plan.job.clone());
    if (options_.expect == model::Expect::link_error) result.fail(Cause::unknown, "the kernel links, but should not");
    return;
  }

  outcome.analysis = analysis_of(plan.job, target.limits);
  Analysis& analysis = *outcome.analysis;
  if (options_.findings) {
    if (const findings::Inspection* const inspection = analysis.inspection()) {
      add_findings(inspection->findings, result);
      if (may_follow_target(plan.job, target)) add_findings(findings_in_other_language(target), result);
    } else if (analysis.hit_limit()) {
      // An endless loop can hang a GPU for good, so no driver gets the kernel.
      result.fail(Cause::limit, analysis.obstacle());
      result.advice.emplace_back("if the kernel does end, --no-findings lets drivers run it");
      return;
    }
  }
  if (std::ranges::none_of(result.findings, endangers_driver)) execute_and_judge(backend, outcome);
  blame_findings(result);
  note_limits(result, plan.job, target.limits);
  if (options_.findings && analysis.inspection() == nullptr && result.status == Status::pass) {
    result.advice.push_back("the kernel was not checked for findings: " + analysis.obstacle());
  }
}

void Trial::execute_and_judge(Executor& backend, Outcome& outcome) {
  const runtime::BackendInfo& info = backend.info();
  Analysis& analysis = *outcome.analysis;
  Result& result = outcome.result;
  Job job = outcome.plan->job.clone();
  std::optional<std::string> stray_store;
  try {
    backend.run(job);
  } catch (const runtime::StrayStore& error) {
    stray_store = error.what();
  }
  const Job& finished = outcome.finished.emplace(std::move(job));

  judge::JudgeOptions judging = options_.judge;
  judging.driver = info.driver.empty() ? info.device : fmt::format("{} ({})", info.device, info.driver);
  judging.twin = backends::abilities_of(info.name).runs_twins;
  judging.order_dependent = std::ranges::count(result.findings, FindingKind::order_dependent, &Finding::kind) > 0;
  judge::Verdict verdict = judge::judge(*outcome.plan, finished, analysis, judging);
  outcome.witness = verdict.witness;

  std::vector<Finding> warnings = std::exchange(verdict.result.findings, std::move(result.findings));
  result = std::move(verdict.result);
  add_findings(std::move(warnings), result);
  if (options_.findings) add_findings(analysis.range_warnings(), result);
  if (result.status == Status::pass && std::ranges::any_of(outcome.plan->checks, &model::Check::unordered)) {
    // The case has already done what that warning advises.
    std::erase_if(result.findings, [](const Finding& finding) { return finding.kind == FindingKind::order_dependent; });
  }
  if (stray_store) blame_stray_store(result, *stray_store, analysis);
  if (!options_.findings) doubt_driver(result, analysis);
  if (info.loop_budget && (options_.findings || result.went_wrong())) blame_loop_budget(result, info, analysis);
}

std::shared_ptr<Analysis> Trial::analysis_of(const Job& job, const shader::Limits& limits) {
  const auto found = std::ranges::find_if(analyses_, [&](const auto& kept) { return kept->describes(job, limits); });
  if (found != analyses_.end()) return *found;
  if (analyses_.size() == max_kept_analyses) analyses_.erase(analyses_.begin() + 1);  // `cpu` comes first, GL last
  return analyses_.emplace_back(std::make_shared<Analysis>(job, limits, options_.findings));
}

void Trial::add_findings(std::vector<Finding> found, Result& result) const {
  const auto place = [](const Finding& finding) {
    return std::tie(finding.kind, finding.file, finding.line, finding.builtin);
  };
  const auto earlier = static_cast<std::ptrdiff_t>(result.findings.size());
  for (Finding& finding : found) {
    if (options_.judge.function && is_about_operands(finding)) continue;
    const auto covers = [&](const Allowance& allowance) { return allowance.covers(finding); };
    finding.warning = finding.warning || options_.findings_are_warnings || std::ranges::any_of(options_.allow, covers);
    const auto repeats = [&](const Finding& known) {
      return place(known) == place(finding) && known.warning <= finding.warning;
    };
    if (std::none_of(result.findings.begin(), result.findings.begin() + earlier, repeats)) {
      result.findings.push_back(std::move(finding));
    }
  }
}

const std::vector<Finding>& Trial::findings_in_other_language(const Target& target) {
  const bool es = !target.language.es;
  std::optional<std::vector<Finding>>& findings = by_language_.at(es ? 1 : 0);
  if (findings) return *findings;
  findings.emplace();
  if (!(es ? options_.as_es : options_.as_desktop)) return *findings;

  const Target other{.language = es ? Language{true, 320} : Language{}, .limits = target.limits};
  try {
    const findings::Inspection* const inspection = analysis_of(make_plan_(other).job, other.limits)->inspection();
    if (inspection != nullptr) findings = inspection->findings;
  } catch (const CompileError& error) {
    findings->push_back(portability_warning(error, other.language));
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): it needs what that language lacks, such as doubles
  } catch (const InputError&) {   // NOLINT(bugprone-empty-catch): the backends of that language report it
  }
  return *findings;
}

}  // namespace glparity::run
