#include "harness/judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/check_judge.hpp"
#include "harness/judge/circumstances.hpp"
#include "harness/judge/order.hpp"
#include "harness/judge/property_judge.hpp"
#include "harness/judge/review.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

using model::Check;
using model::Plan;
using runtime::Job;

namespace {

bool has_checks(const Plan& plan) { return !plan.checks.empty() || !plan.properties.empty(); }

/// The 32-bit words of a buffer that the plan's checks cover; empty if they cover none.
std::vector<bool> covered_scalars(const Plan& plan, std::size_t memory) {
  std::vector<bool> covered;
  for (const Check& check : plan.checks) {
    if (check.view.memory != memory) continue;
    covered.resize(plan.job.memories[memory]->size());
    ViewScalars(check.view).for_each([&](const ViewSite& site) { covered[site.offset] = true; });
  }
  return covered;
}

std::vector<CheckFacts> judge_unchecked_buffers(const Hearing& hearing) {
  const Plan& plan = hearing.plan;
  std::vector<CheckFacts> all;
  for (const model::View& buffer : plan.buffers) {
    const auto covers_all = [&](const Check& check) {
      return check.view.memory == buffer.memory && ViewScalars(check.view).size() == ViewScalars(buffer).size();
    };
    if (!plan.job.writes(buffer.memory) || std::ranges::any_of(plan.checks, covers_all)) continue;
    CheckFacts& facts = all.emplace_back(judge_unchecked(hearing, buffer, covered_scalars(plan, buffer.memory)));
    // Its ranges are enforced; beyond that, scratch data is judged through the checked values that it feeds.
    if (facts.has(Symptom::undecided) && has_checks(plan) &&
        (plan.job.reads(buffer.memory) || has_property_of(plan, buffer.memory) ||
         hearing.evidence.yardstick() == nullptr)) {
      facts.complaints.clear();
      facts.remarks.clear();
    }
  }
  return all;
}

/// Whether a check sees anything of what the kernels write, even if that equals what was there.
bool sees_results(const Hearing& hearing, const Check& check) {
  const auto* const reference = std::get_if<model::Reference>(&check.expected);
  // A check of no elements is how a case says that its length is 0.
  if ((reference != nullptr && reference->from_results) || ViewScalars(check.view).size() == 0) return true;
  if (!hearing.plan.job.writes(check.view.memory)) return false;
  if (!hearing.evidence.has_ranges()) return true;
  bool is_written = false;
  ViewScalars(check.view).for_each([&](const ViewSite& site) {
    is_written = is_written || hearing.evidence.allowed({check.view.memory, site.offset, site.type}).written !=
                                   ranges::Allowed::Written::no;
  });
  return is_written;
}

analysis::Finding blind_checks(const Plan& plan) {
  if (plan.checks.empty()) return blind_property(plan.properties.front());
  const Check& first = plan.checks.front();
  return {.kind = analysis::FindingKind::weak_check,
          .warning = true,
          .file = first.file,
          .line = first.line,
          .message = fmt::format("no check covers what the kernels wrote: nothing writes `{}`; check an output",
                                 first.view.name)};
}

/// Of the samples inside the user's bounds; 0 if those are not all theirs, or if the case knows that some are
/// undefined.
double undefined_share(const Hearing& hearing, const CheckFacts& of_result) {
  const std::optional<analysis::Samples>& samples = hearing.plan.samples;
  if (!hearing.options.function || !samples || !samples->all_bounded || !hearing.options.policy.looks) return 0;
  const findings::Inspection* const inspection = hearing.evidence.inspection();
  const auto is_allowed = [&](const analysis::Finding& finding) { return hearing.options.policy.allows(finding); };
  if (inspection == nullptr || std::ranges::any_of(inspection->findings, is_allowed) ||
      std::ranges::any_of(of_result.remarks, is_allowed))
    return 0;
  if (!hearing.plan.checks.front().tolerance.is_set()) return of_result.undefined_share;
  // A tolerance needs no ranges, but two undefined results may well meet it.
  const auto meant = static_cast<double>(std::max<std::ptrdiff_t>(std::ranges::count(samples->meant, true), 1));
  return static_cast<double>(count_undefined_samples(*inspection, hearing.options.policy)) / meant;
}

void look_for_reasons_to_doubt(const Hearing& hearing, bool meaningful, double undefined, bool is_left_to_order,
                               Facts& facts) {
  if (!meaningful) {
    facts.complain(Symptom::undecided,
                   has_checks(hearing.plan) ? "nothing was written that a check covers" : "nothing was written",
                   {"see the number of invocations, and the uniforms that guard the kernel's stores"});
  } else if (undefined > 0.5) {
    facts.complaints.push_back(mostly_undefined(undefined));
  } else if (facts.result.judged == 0 && is_left_to_order) {
    // Atomics are meant to leave that open. A race is harmless only if a check says so.
    if (std::ranges::count(hearing.evidence.inspection()->findings, analysis::FindingKind::race,
                           &analysis::Finding::kind) > 0) {
      facts.complain(Symptom::undecided, "no value was judged, as all depend on who wins a race",
                     {"add a check that every order must meet"});
    }
  } else if (facts.result.judged == 0 && facts.result.unjudged > 0 && !hearing.options.wide_is_answer) {
    facts.complain(Symptom::undecided, "no value was judged, as nothing is promised for any of these inputs",
                   {"choose inputs inside the domain"});
  }
}

}  // namespace

Complaint mostly_undefined(double share) {
  return {Symptom::undecided,
          fmt::format("GLSL promises nothing for {:.0f}% of the inputs inside the bounds", std::floor(100 * share)),
          {"change the expression, or narrow the bounds to where it is defined"}};
}

Facts examine(const Plan& plan, const Job& finished, Evidence& evidence, const JudgeOptions& options) {
  const Hearing hearing{plan, finished, evidence, options};
  std::vector<CheckFacts> checked;
  checked.reserve(plan.checks.size());
  for (const Check& check : plan.checks) checked.push_back(judge_in_any_order(hearing, check));
  for (const model::Property& property : plan.properties) checked.push_back(judge_property(hearing, property));
  std::vector<CheckFacts> unchecked =
      options.checks_only ? std::vector<CheckFacts>{} : judge_unchecked_buffers(hearing);

  // Where the case has checks, writing some other buffer does not make up for all of them being empty.
  const bool meaningful = std::ranges::any_of(checked.empty() ? unchecked : checked, &CheckFacts::meaningful);
  const bool is_blind =
      !checked.empty() && std::ranges::none_of(checked, &CheckFacts::changed) &&
      std::ranges::any_of(unchecked, &CheckFacts::changed) &&
      std::ranges::none_of(plan.checks, [&](const Check& check) { return sees_results(hearing, check); });
  const double undefined = checked.empty() ? 0 : undefined_share(hearing, checked.front());

  const bool is_left_to_order = checked.empty() ? std::ranges::any_of(unchecked, &CheckFacts::left_to_order)
                                                : std::ranges::all_of(checked, &CheckFacts::left_to_order);

  Facts facts;
  for (CheckFacts& part : checked) facts.add(std::move(part));
  for (CheckFacts& part : unchecked) facts.add(std::move(part));
  if (facts.complaints.empty()) look_for_reasons_to_doubt(hearing, meaningful, undefined, is_left_to_order, facts);
  if (facts.complaints.empty() && is_blind) facts.remarks.push_back(blind_checks(plan));
  const auto has_reference = [](const Check& check) {
    return std::holds_alternative<model::Reference>(check.expected);
  };
  if (std::ranges::none_of(plan.checks, has_reference))
    facts.result.message = facts.result.judged == 0 && is_left_to_order ? "ran, but all values depend on order"
                           : plan.properties.empty()                    ? "agrees, no reference"
                                                                        : "properties hold";
  if (!facts.complaints.empty()) facts.circumstances = find_circumstances(plan.job, evidence, options);
  return facts;
}

}  // namespace glparity::judge
