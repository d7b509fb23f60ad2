#include "harness/judge/judge.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "harness/judge/check_judge.hpp"
#include "harness/judge/unordered.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

using model::Cause;
using model::Check;
using model::Plan;
using model::Result;
using model::Status;
using runtime::Job;

namespace {

constexpr std::size_t max_mismatches = 10;
constexpr std::size_t max_message_lines = 5;

/// Lower is graver. A driver's fault in one buffer explains whatever goes wrong in the next.
int rank_of(const Result& result) {
  if (result.status != Status::fail) return result.status == Status::inconclusive ? 4 : 5;
  constexpr std::array causes{Cause::driver, Cause::reference, Cause::tolerance};
  return static_cast<int>(std::ranges::find(causes, result.cause) - causes.begin());
}

bool is_read(const Job& job, std::size_t memory) {
  return std::ranges::any_of(job.steps, [memory](const runtime::Step& step) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    for (std::size_t i = 0; launch != nullptr && i < launch->bindings.size(); ++i) {
      if (launch->bindings[i].memory == memory && launch->module->resources[i].read) return true;
    }
    return false;
  });
}

bool any_folds_in_double(const Job& job) {
  return std::ranges::any_of(job.steps, [](const runtime::Step& step) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    return launch != nullptr && launch->module->folds_in_double;
  });
}

/// The 32-bit words of a buffer that the plan's checks cover; empty if they cover none.
std::vector<bool> covered_words(const Plan& plan, std::size_t memory) {
  std::vector<bool> covered;
  for (const Check& check : plan.checks) {
    if (check.view.memory != memory) continue;
    covered.resize(plan.job.memories[memory]->size() / 4);
    ViewScalars(check.view).for_each([&](const ViewSite& site) { covered[site.offset / 4] = true; });
  }
  return covered;
}

/// The ranges and `cpu` each follow one order of the atomics, and a driver may take another.
CheckVerdict judge_in_any_order(const Hearing& hearing, const Check& check, const std::vector<bool>* covered,
                                bool asked_for) {
  CheckVerdict verdict = judge_check(hearing, check, covered);
  Result& result = verdict.result;
  if (!hearing.options.order_dependent || result.status != Status::fail) return verdict;
  if (!check.unordered && array_in(check.view) != nullptr) {
    Check as_multiset = check;
    as_multiset.unordered = true;
    CheckVerdict second = judge_check(hearing, as_multiset, covered);
    if (second.result.status != Status::fail) {
      if (!asked_for) return second;
      result.fail(Cause::tolerance, "`" + check.view.name + "` has the right elements, in another order");
      result.advice = {"if only the set of elements matters, check with `unordered = true`"};
      return verdict;
    }
  }
  result.fail(Cause::unknown, result.message + "; but the output depends on the order of atomics");
  return verdict;
}

std::vector<CheckVerdict> judge_unchecked_buffers(const Hearing& hearing) {
  const Plan& plan = hearing.plan;
  std::vector<CheckVerdict> verdicts;
  for (const model::View& buffer : plan.buffers) {
    const auto covers_all = [&](const Check& check) {
      return check.view.memory == buffer.memory && ViewScalars(check.view).size() == ViewScalars(buffer).size();
    };
    if (!plan.job.writes(buffer.memory) || std::ranges::any_of(plan.checks, covers_all)) continue;
    const std::vector<bool> covered = covered_words(plan, buffer.memory);
    CheckVerdict verdict = judge_in_any_order(hearing, {.view = buffer}, covered.empty() ? nullptr : &covered, false);
    // Its ranges are enforced; beyond that, scratch data is judged through the checked values that it feeds.
    const bool is_scratch = !plan.checks.empty() && is_read(plan.job, buffer.memory);
    if (verdict.result.status == Status::inconclusive &&
        (is_scratch || (!plan.checks.empty() && hearing.evidence.yardstick() == nullptr))) {
      verdict.result.conclude(Status::pass, "");
      verdict.result.advice.clear();
      verdict.result.findings.clear();
    }
    verdicts.push_back(std::move(verdict));
  }
  return verdicts;
}

void add_details(Result& all, const Result& part) {
  all.judged += part.judged;
  all.unjudged += part.unjudged;
  all.mismatched += part.mismatched;
  all.error_ulp = std::max(all.error_ulp, part.error_ulp);
  for (const model::Mismatch& mismatch : part.mismatches) {
    if (all.mismatches.size() < max_mismatches) all.mismatches.push_back(mismatch);
  }
  for (const std::string& advice : part.advice) {
    if (std::ranges::count(all.advice, advice) == 0) all.advice.push_back(advice);
  }
  for (const analysis::Finding& finding : part.findings) {
    if (std::ranges::count(all.findings, finding.message, &analysis::Finding::message) == 0)
      all.findings.push_back(finding);
  }
}

Verdict combine(std::vector<CheckVerdict>& verdicts) {
  std::ranges::stable_sort(verdicts, {}, [](const CheckVerdict& verdict) { return rank_of(verdict.result); });
  Verdict all;
  std::size_t lines = 0;
  for (const CheckVerdict& verdict : verdicts) {
    const Result& part = verdict.result;
    add_details(all.result, part);
    if (!part.went_wrong() || ++lines > max_message_lines) continue;
    if (lines == 1) {
      all.result.status = part.status;
      all.result.cause = part.cause;
      all.witness = verdict.witness;
    }
    all.result.message += (lines == 1 ? "" : "\n") + part.message;
  }
  if (lines > max_message_lines) all.result.message += "\nand " + std::to_string(lines - max_message_lines) + " more";
  return all;
}

void conclude_pass(Result& result, const Hearing& hearing, bool meaningful) {
  const auto has_reference = [](const Check& check) {
    return std::holds_alternative<model::Reference>(check.expected);
  };
  if (!meaningful) {
    result.conclude(Status::inconclusive,
                    hearing.plan.checks.empty() ? "nothing was written" : "nothing was written that a check covers");
    result.advice.emplace_back("see the number of invocations, and the uniforms that guard the kernel's stores");
  } else if (result.judged == 0 && result.unjudged > 0 && !hearing.options.wide_is_answer) {
    result.conclude(Status::inconclusive, "no value was judged, as nothing is promised for any of these inputs");
    result.advice.emplace_back("choose inputs inside the domain");
  } else if (std::ranges::none_of(hearing.plan.checks, has_reference)) {
    result.message = "agrees, no reference";
  }
}

}  // namespace

Verdict judge(const Plan& plan, const Job& finished, Evidence& evidence, const JudgeOptions& options) {
  const Hearing hearing{plan, finished, evidence, options};
  std::vector<CheckVerdict> verdicts;
  if (!options.checks_only) verdicts = judge_unchecked_buffers(hearing);
  auto place = verdicts.begin();
  for (const Check& check : plan.checks) {
    place = verdicts.insert(place, judge_in_any_order(hearing, check, nullptr, true)) + 1;
  }

  // Where the case has checks, writing some other buffer does not make up for all of them being empty.
  const bool meaningful = std::any_of(verdicts.begin(), plan.checks.empty() ? verdicts.end() : place,
                                      std::mem_fn(&CheckVerdict::meaningful));

  Verdict verdict = combine(verdicts);
  Result& result = verdict.result;
  if (result.status == Status::pass) conclude_pass(result, hearing, meaningful);
  if (result.cause == Cause::driver && any_folds_in_double(plan.job)) {
    result.fail(Cause::unknown, result.message +
                                    "\nbut a float constant sizes an array or the like, so the analysis had to fold "
                                    "constants in double, which the driver need not do");
  }
  return verdict;
}

}  // namespace glparity::judge
