#include "harness/run/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/judge/operations.hpp"
#include "harness/judge/review.hpp"
#include "harness/judge/rounding.hpp"
#include "harness/judge/sameness.hpp"
#include "harness/run/counterparts.hpp"
#include "harness/run/mishaps.hpp"

namespace glparity::run {

using analysis::Finding;
using judge::Analysis;
using judge::Facts;
using judge::Symptom;
using model::Difference;
using model::Plan;

namespace {

/// One of the two kernels, on its inputs.
struct Version {
  const Plan& plan;
  Analysis& analysis;
};

/// Only what the new kernel brings in fails it.
void weigh_findings(const std::vector<Finding>& old, model::Result& result) {
  const auto fails_in = [](const std::vector<Finding>& findings, analysis::FindingKind kind) {
    return std::ranges::any_of(findings, [kind](const Finding& found) { return found.kind == kind && !found.warning; });
  };
  for (const Finding& found : old) {
    if (!found.warning && !fails_in(result.findings, found.kind))
      result.advice.push_back("only the old kernel has " + analysis::headline(found));
  }
  for (Finding& found : result.findings) {
    if (found.warning || !fails_in(old, found.kind)) continue;
    found.warning = true;
    found.message += " (the old kernel has such a finding too)";
  }
}

/// `cpu` gives mediump 32 bits, so lowering a precision changes none of its own.
void note_lowered_precision(const model::View& view, const Version& now, const judge::Earlier& earlier, Facts& facts) {
  const auto is_narrow = [](const ir::Compute& compute) { return compute.precision != numeric::Precision::high; };
  if (!judge::any_float_operation(now.plan.job, is_narrow)) return;
  const std::vector<double> radii = judge::Rounding(now.analysis, view.memory).radii(judge::ViewScalars(view));
  if (auto note = judge::note_lost_accuracy(view, radii, earlier.radii(), earlier.name))
    facts.result.advice.push_back(*std::move(note));
}

judge::Sameness compare_buffer(const model::View& buffer, const Version& old, const Version& now, std::size_t memory) {
  model::Check check{.view = buffer, .unordered = std::ranges::any_of(old.plan.checks, [&](const model::Check& own) {
                                       return own.unordered && own.view.memory == buffer.memory;
                                     })};
  check.view.memory = memory;
  const judge::Earlier earlier{
      "the old kernel", old.analysis.repeatable_result()->memories[buffer.memory]->read(),
      [&] { return judge::Rounding(old.analysis, buffer.memory).radii(judge::ViewScalars(buffer)); }, &old.analysis,
      buffer.memory};
  judge::Sameness sameness = judge::compare_versions(now.plan, check, now.analysis, earlier, Symptom::changed);
  if (sameness.differing == 0) note_lowered_precision(check.view, now, earlier, sameness);
  return sameness;
}

void sum_up(const judge::Sameness& all, Facts& facts) {
  model::Result& result = facts.result;
  if (facts.has(Symptom::changed)) {
    result.difference = Difference::different;
  } else if (!all.is_touched) {
    facts.complain(Symptom::undecided, "neither kernel changed any value",
                   {"see the number of invocations, and the uniforms that guard the kernel's stores"});
  } else if (all.differing == 0) {
    result.difference = Difference::identical;
    result.message = fmt::format("identical: all {} values have the same bits on cpu", result.judged);
  } else if (facts.complaints.empty()) {
    result.difference = Difference::rounding;
    result.error_ulp = all.largest.ulp;
    result.message = all.is_reordered
                         ? fmt::format("the same within rounding, in another order: {} values", result.judged)
                         : fmt::format(
                               "the same within rounding: {} of {} values differ, by at most {:.3g} ULP and "
                               "{:.2g} absolute",
                               all.differing, result.judged + result.unjudged, all.largest.ulp, all.largest.abs);
  }
}

void compare_buffers(const Version& old, const Version& now, const std::vector<std::optional<std::size_t>>& memories,
                     Facts& facts) {
  judge::Sameness all;
  for (std::size_t i = 0; i < memories.size(); ++i) {
    const model::View& buffer = old.plan.buffers[i];
    const std::optional<std::size_t> memory = memories[i];
    if (!old.plan.job.writes(buffer.memory) && !(memory && now.plan.job.writes(*memory))) continue;
    if (!memory) {
      facts.complain(
          Symptom::changed,
          fmt::format("the old kernel writes `{}`, and the new one has nothing of that name or binding", buffer.name));
      continue;
    }
    judge::Sameness sameness = compare_buffer(buffer, old, now, *memory);
    all.differing += sameness.differing;
    all.largest.include(sameness.largest);
    all.is_reordered = all.is_reordered || sameness.is_reordered;
    all.is_touched = all.is_touched || sameness.is_touched;
    std::ranges::move(sameness.result.advice, std::back_inserter(facts.result.advice));
    facts.add(std::move(sameness));
  }
  sum_up(all, facts);
}

/// Of the first launch in which they differ while the number of groups does not.
std::optional<std::string> note_group_sizes(const runtime::Job& old, const runtime::Job& now) {
  for (std::size_t i = 0; i < std::min(old.steps.size(), now.steps.size()); ++i) {
    const auto* const before = std::get_if<runtime::Launch>(&old.steps[i]);
    const auto* const after = std::get_if<runtime::Launch>(&now.steps[i]);
    if (before != nullptr && after != nullptr && before->groups == after->groups &&
        before->module->local_size != after->module->local_size) {
      return "the local size has changed, but not the number of groups; a dispatch with `invocations` follows it";
    }
  }
  return std::nullopt;
}

}  // namespace

Diff::Diff(Trial::PlanMaker old_plan, Trial::PlanMaker new_plan, judge::JudgeOptions options, Timer time)
    : old_plan_(std::move(old_plan)),
      new_plan_(std::move(new_plan)),
      options_(std::move(options)),
      time_(std::move(time)) {}

model::Result Diff::run(runtime::Executor& backend, const Link& link) {
  const base::Stopwatch watch;
  model::Result result;
  try {
    Facts facts;
    catch_mishaps([&] { attempt(backend, facts); }, backend, model::Expect::results, facts);
    if (facts.has(Symptom::crash)) link.retire();
    // What is known of the two versions may also explain a failure.
    if (!facts.complaints.empty())
      std::ranges::move(facts.result.advice, std::back_inserter(facts.complaints.front().advice));
    result = judge::decide(std::move(facts)).result;
    // Equal values on `cpu` say nothing of a kernel with a new race.
    if (result.went_wrong() && result.difference != Difference::different) result.difference.reset();
  } catch (const Unsupported& error) {
    result = {.status = model::Status::skip, .message = error.what()};
  }
  describe_backend(result, backend.info());
  result.seconds = watch.seconds();
  return result;
}

void Diff::attempt(runtime::Executor& backend, Facts& facts) {
  const shader::Target& target = backend.info().target;
  const Plan old_plan = old_plan_(target);
  Plan new_plan = new_plan_(target);
  const std::vector<std::optional<std::size_t>> memories = share_inputs(old_plan, new_plan);

  if (!last_ || !last_->old_analysis->describes(old_plan.job, target.limits) ||
      !last_->new_analysis->describes(new_plan.job, target.limits)) {
    const auto analyse = [&](const Plan& plan) {
      return std::make_unique<Analysis>(plan.job, target.limits, options_.policy, plan.samples);
    };
    Answer answer{analyse(old_plan), analyse(new_plan)};
    const Version old{old_plan, *answer.old_analysis};
    const Version now{new_plan, *answer.new_analysis};
    Facts of_old;
    const bool old_is_safe = judge::screen(old.plan, old.analysis, options_, of_old);
    answer.is_safe = judge::screen(now.plan, now.analysis, options_, answer.facts) && old_is_safe;
    weigh_findings(of_old.result.findings, answer.facts.result);
    for (const auto& [name, version] : {std::pair{"new", &now}, std::pair{"old", &old}}) {
      if (!answer.facts.complaints.empty() || version->analysis.repeatable_result() != nullptr) continue;
      answer.is_safe = false;
      answer.facts.complain(version->analysis.hit_limit() ? Symptom::limit : Symptom::undecided,
                            fmt::format("cpu cannot run the {} kernel: {}", name, version->analysis.obstacle()));
    }
    if (answer.facts.complaints.empty()) compare_buffers(old, now, memories, answer.facts);
    if (const auto note = note_group_sizes(old_plan.job, new_plan.job); note && answer.facts.has(Symptom::changed))
      answer.facts.complaints.front().advice.push_back(*note);
    last_ = std::move(answer);
  }
  facts = last_->facts;
  if (!last_->is_safe) return;
  try {
    if (time_) {
      facts.result.old_bench = time_(old_plan.job, backend);
      facts.result.bench = time_(new_plan.job, backend);
    } else {
      backend.run(new_plan.job.clone());
    }
  } catch (const runtime::StrayStore& error) {
    facts.result.advice.push_back(std::string("not timed, as ") + error.what());
  }
}

}  // namespace glparity::run
