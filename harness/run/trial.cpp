#include "harness/run/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/parallel.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/judge/circumstances.hpp"
#include "harness/judge/operations.hpp"
#include "harness/judge/order.hpp"
#include "harness/judge/review.hpp"
#include "harness/run/mishaps.hpp"

namespace glparity::run {

using analysis::Finding;
using analysis::FindingKind;
using judge::Analysis;
using judge::Facts;
using judge::Symptom;
using model::Case;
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

Language other_than(Language language) { return language.es ? Language{} : Language{true, 320}; }

/// A finding that both have is kept once, as the graver of the two.
void add_new_findings(std::vector<Finding>& findings, const std::vector<Finding>& more) {
  const auto place = [](const Finding& finding) {
    return std::tie(finding.kind, finding.file, finding.line, finding.builtin);
  };
  for (const Finding& finding : more) {
    const auto known = std::ranges::find(findings, place(finding), place);
    if (known == findings.end()) {
      findings.push_back(finding);
    } else if (known->warning && !finding.warning) {
      *known = finding;
    }
  }
}

/// Where operands have no fixed order, the ranges of each order are as good as those of another.
Facts examine_in_any_order(Outcome& outcome, const judge::JudgeOptions& options) {
  Facts facts = judge::examine(*outcome.plan, *outcome.finished, *outcome.analysis, options);
  if (!facts.has(Symptom::escape) || !facts.has(model::Circumstance::Kind::operand_order)) return facts;
  for (const shader::OperandOrder order : judge::other_operand_orders) {
    std::shared_ptr<Analysis> analysis = outcome.analysis->in_order(order);
    Facts other = judge::examine(*outcome.plan, *outcome.finished, *analysis, options);
    if (other.has(Symptom::escape)) continue;
    other.circumstances.push_back({model::Circumstance::Kind::other_order,
                                   "the backend evaluates operands in another order than cpu, as it may"});
    outcome.analysis = std::move(analysis);
    return other;
  }
  return facts;
}

Finding portability_warning(const CompileError& error, const Language& language) {
  const std::string_view log = error.what();
  const bool is_retargeted =
      !error.source->files.empty() && error.source->files.front().text.find("#version") != std::string::npos;
  return {.kind = FindingKind::portability,
          .warning = true,
          .file = error.source->files.empty() ? "" : error.source->files.front().path.string(),
          .message = fmt::format("the kernel {}, and does not compile as {}: {}",
                                 is_retargeted ? "is retargeted" : "has no #version", language.name(),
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
  options.judge.policy = judge::FindingPolicy()
                             .allow(test.allow, test.file.string())
                             .deny(test.deny, test.file.string())
                             .append(options.judge.policy);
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
  options.judge.policy.only_warns = options.judge.checks_only = piglit != nullptr;
  options.expect = piglit != nullptr ? piglit->expect : model::Expect::results;
  // An expression has one input, which the user chose: a finding there is the answer.
  options.judge.function = std::holds_alternative<model::FunctionCall>(test.body) && !options.judge.wide_is_answer;
  return options;
}

Trial::Trial(PlanMaker make_plan, TrialOptions options)
    : make_plan_(std::move(make_plan)), options_(std::move(options)) {}

Outcome Trial::run(Executor& backend, const Link& link) {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome;
  Result& result = outcome.result;
  try {
    Facts facts;
    outcome.refused = catch_mishaps([&] { attempt(backend, link, outcome, facts); }, backend, options_.expect, facts);
    if (facts.has(Symptom::crash)) link.retire();
    for (judge::Complaint& complaint : facts.complaints) outcome.failed.push_back(std::move(complaint.failed));
    judge::Verdict verdict = judge::decide(std::move(facts));
    result = std::move(verdict.result);
    outcome.witness = verdict.witness;
    if (outcome.finished) note_limits(result, outcome.plan->job, backend.info().target.limits);
    // A buffer that is packed too tightly gives wrong values, and is too short.
    const bool overruns = std::ranges::count(result.findings, FindingKind::out_of_bounds, &Finding::kind) > 0;
    if (outcome.plan && (result.cause == model::Cause::reference || overruns))
      std::ranges::copy(outcome.plan->layout_hints, std::back_inserter(result.advice));
  } catch (const Unsupported& error) {
    result = {.status = Status::skip, .message = error.what()};
  }
  describe_backend(result, backend.info());
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

void Trial::attempt(Executor& backend, const Link& link, Outcome& outcome, Facts& facts) {
  const Target& target = backend.info().target;
  enter_ = link.enter;
  enter_("compiling and filling buffers");
  const model::Plan& plan = outcome.plan.emplace(make_plan_(target));
  if (options_.expect != model::Expect::results) {
    backend.run(plan.job.clone());
    if (options_.expect == model::Expect::link_error)
      facts.complain(Symptom::disputed, "the kernel links, but should not");
    return;
  }
  outcome.analysis = analysis_of(plan, target.limits);
  const bool looks_at_other = options_.judge.policy.looks && may_follow_target(plan.job, target);
  std::optional<base::Background> meanwhile;
  if (looks_at_other && options_.as_es && options_.as_desktop && analyses_.size() == 1)
    meanwhile.emplace().start([language = other_than(target.language)] { glsl::set_up(language); });
  const bool is_safe = judge::screen(plan, *outcome.analysis, options_.judge, facts);
  const auto add_other_findings = [&] {
    meanwhile.reset();
    if (looks_at_other && outcome.analysis->inspection() != nullptr)
      add_new_findings(facts.result.findings, findings_in_other_language(target));
  };
  // All findings must outlive a driver's crash. `cpu` need not wait until the other language is set up.
  const bool runs_first = is_safe && cpu::is_yardstick(backend);
  if (!runs_first) add_other_findings();
  if (!is_safe) return;
  if (!facts.result.findings.empty()) link.announce(facts.result.findings);
  judge::JudgeOptions options = options_.judge;
  options.set_backend(backend.info());
  options.twin = backends::abilities_of(backend.info().name).runs_twins;
  execute_and_examine(backend, options, outcome, facts);
  if (runs_first) add_other_findings();
  add_remarks(target, options, outcome, facts);
  // What undefined behaviour gives is nothing to record, or to compare.
  if (std::ranges::any_of(plan.checks, [](const model::Check& check) { return check.snapshot.has_value(); }) &&
      std::ranges::all_of(facts.result.findings, &Finding::warning) && !facts.has(Symptom::bad_schedule)) {
    add_snapshot_facts(facts);
  }
}

void Trial::add_snapshot_facts(Facts& facts) {
  if (!snapshot_facts_) {
    Target target{.limits = {.subgroup_size = exec::CpuOptions{}.subgroup_size}};
    if (options_.as_es && !options_.as_desktop) target.language = {true, 320};
    const model::Plan plan = make_plan_(target);
    snapshot_facts_ = check_snapshots(plan, *analysis_of(plan, target.limits), options_.snapshots);
  }
  facts.result.message = options_.snapshots.update ? "its snapshot is up to date" : "matches its snapshot";
  std::ranges::copy(snapshot_facts_->complaints, std::back_inserter(facts.complaints));
  std::ranges::copy(snapshot_facts_->result.advice, std::back_inserter(facts.result.advice));
}

void Trial::execute_and_examine(Executor& backend, const judge::JudgeOptions& options, Outcome& outcome, Facts& facts) {
  const model::Plan& plan = *outcome.plan;
  std::vector<Finding>& findings = facts.result.findings;
  enter_("running the kernels");
  Job job = plan.job.clone();
  try {
    backend.run(job);
  } catch (const runtime::StrayStore& error) {
    if (std::ranges::count(findings, FindingKind::out_of_bounds, &Finding::kind) > 0) {
      facts.result.log = error.what();  // the case allows it
    } else {
      facts.complain(Symptom::stray_store, error.what());
    }
  }
  if (cpu::is_yardstick(backend)) outcome.analysis->borrow_yardstick(job);
  outcome.finished = std::move(job);
  enter_("judging");

  Facts of_values = examine_in_any_order(outcome, options);
  Analysis& analysis = *outcome.analysis;
  facts.result.message = of_values.result.message;
  facts.circumstances = of_values.circumstances;
  facts.add(std::move(of_values));
  if (facts.has(Symptom::stray_store))
    std::ranges::move(judge::find_circumstances(plan.job, analysis, options), std::back_inserter(facts.circumstances));
}

void Trial::add_remarks(const Target& target, const judge::JudgeOptions& options, const Outcome& outcome,
                        Facts& facts) {
  const model::Plan& plan = *outcome.plan;
  Analysis& analysis = *outcome.analysis;
  // Samples from every exponent always come near the edge of a domain, and so does any range that has grown too wide.
  if (options.policy.looks && !options.function)
    std::ranges::move(analysis.range_warnings(facts.result.sampled > 0), std::back_inserter(facts.remarks));
  const auto has_tolerance = [](const model::Check& check) { return check.tolerance.is_set(); };
  if (options.policy.looks && options_.as_es && !target.language.es && may_follow_target(plan.job, target) &&
      facts.complaints.empty() && std::ranges::any_of(plan.checks, has_tolerance)) {
    std::ranges::copy(fragility_as_es(target), std::back_inserter(facts.remarks));
  }
  options.policy.apply(facts.remarks);
  if (!facts.complaints.empty()) return;
  if (const findings::Inspection* const inspection = options.policy.looks ? analysis.inspection() : nullptr) {
    judge::narrow_order_warning(plan, inspection->order, facts.result.findings);
  }
  // Loops that the compiler unrolls do not count, so passing the budget on paper need not mean a wrong result.
  if (const auto budget = options.policy.looks ? judge::find_loop_budget(analysis, options) : std::nullopt) {
    facts.result.advice.push_back(budget->text + "; the values pass all the same");
  }
}

std::shared_ptr<Analysis> Trial::analysis_of(const model::Plan& plan, const shader::Limits& limits) {
  const auto found =
      std::ranges::find_if(analyses_, [&](const auto& kept) { return kept->describes(plan.job, limits); });
  if (found != analyses_.end()) return *found;
  if (analyses_.size() == max_kept_analyses) analyses_.erase(analyses_.begin() + 1);  // `cpu` comes first, GL last
  auto analysis = std::make_shared<Analysis>(plan.job, limits, options_.judge.policy, plan.samples);
  analysis->tell_stages(enter_);
  for (const std::shared_ptr<Analysis>& kept : analyses_) analysis->borrow_from(*kept);
  return analyses_.emplace_back(std::move(analysis));
}

const std::vector<Finding>& Trial::findings_in_other_language(const Target& target) {
  const bool es = !target.language.es;
  std::optional<std::vector<Finding>>& findings = by_language_.at(es ? 1 : 0);
  if (findings) return *findings;
  findings.emplace();
  if (!(es ? options_.as_es : options_.as_desktop)) return *findings;

  const std::optional<Finding> refusal = in_other_language(target, [&](const model::Plan& plan, Analysis& analysis) {
    const findings::Inspection* const inspection = analysis.inspection();
    if (inspection != nullptr) findings = judge::review_findings(plan, *inspection, options_.judge);
  });
  if (refusal) {
    findings->push_back(*refusal);
    options_.judge.policy.apply(*findings);
  }
  return *findings;
}

std::optional<Finding> Trial::in_other_language(const Target& target,
                                                const std::function<void(const model::Plan&, Analysis&)>& look) {
  const Target other{.language = other_than(target.language), .limits = target.limits};
  try {
    const model::Plan plan = make_plan_(other);
    look(plan, *analysis_of(plan, other.limits));
  } catch (const CompileError& error) {
    return portability_warning(error, other.language);
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): it needs what that language lacks, such as doubles
  } catch (const InputError&) {   // NOLINT(bugprone-empty-catch): the backends of that language report it
  }
  return std::nullopt;
}

const std::vector<Finding>& Trial::fragility_as_es(const Target& target) {
  if (fragility_as_es_) return *fragility_as_es_;
  fragility_as_es_.emplace();
  in_other_language(target, [this](const model::Plan& plan, Analysis& analysis) {
    const auto is_narrow = [](const ir::Compute& compute) { return compute.precision != numeric::Precision::high; };
    if (analysis.yardstick() == nullptr || !judge::any_float_operation(plan.job, is_narrow)) return;
    for (Finding& remark : judge::examine(plan, *analysis.yardstick(), analysis, options_.judge).remarks) {
      if (remark.kind == FindingKind::fragile) fragility_as_es_->push_back(std::move(remark));
    }
  });
  return *fragility_as_es_;
}

}  // namespace glparity::run
