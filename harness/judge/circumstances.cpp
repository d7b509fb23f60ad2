#include "harness/judge/circumstances.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace glparity::judge {

using analysis::Finding;
using analysis::FindingKind;
using model::Circumstance;

namespace {

bool any_folds_in_double(const runtime::Job& job) {
  return std::ranges::any_of(job.steps, [](const runtime::Step& step) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    return launch != nullptr && launch->module->folds_in_double;
  });
}

void add_those_of(const Finding& finding, const JudgeOptions& options, std::vector<Circumstance>& all) {
  using enum Circumstance::Kind;
  if (finding.depends_on_operand_order) {
    all.push_back(
        {operand_order, fmt::format("the order of the operands at {}:{} is open", finding.file, finding.line)});
  }
  if (finding.kind == FindingKind::out_of_bounds) all.push_back({overrun, ""});
  all.push_back({unexamined, "on cpu every access is in bounds; see the findings"});
  if (!options.policy.looks && !finding.warning && !(options.function && is_about_operands(finding.kind))) {
    all.push_back({hidden_finding, "a run without --no-findings would report " + headline(finding)});
  }
}

}  // namespace

std::optional<Circumstance> find_loop_budget(Evidence& evidence, const JudgeOptions& options) {
  if (!options.loop_budget) return std::nullopt;
  const findings::Inspection* const inspection = evidence.inspection();
  if (evidence.hit_limit()) return Circumstance{Circumstance::Kind::loop_budget, evidence.obstacle()};
  if (inspection == nullptr || inspection->loop_turns <= *options.loop_budget) return std::nullopt;
  return Circumstance{
      Circumstance::Kind::loop_budget,
      fmt::format("an invocation makes {} turns in its loops, and {} silently ends them after a budget of {} in all",
                  inspection->loop_turns, options.driver, *options.loop_budget)};
}

std::vector<Circumstance> find_circumstances(const runtime::Job& job, Evidence& evidence, const JudgeOptions& options) {
  using enum Circumstance::Kind;
  std::vector<Circumstance> all;
  if (std::optional<Circumstance> budget = find_loop_budget(evidence, options)) all.push_back(*std::move(budget));
  if (options.twin) all.push_back({twin, ""});
  if (any_folds_in_double(job)) {
    all.push_back({folded,
                   "a float constant sizes an array or the like, so the analysis had to fold constants in double, "
                   "which the driver need not do"});
  }
  if (const findings::Inspection* const inspection = evidence.inspection()) {
    for (const Finding& finding : inspection->findings) add_those_of(finding, options, all);
    if (inspection->order.waited && options.loop_budget) {
      all.push_back(
          {loop_budget, fmt::format("invocations wait for each other, and {} silently ends a loop after {} turns",
                                    options.driver, *options.loop_budget)});
    }
    if (!inspection->order.outcomes.empty()) {
      all.push_back({unexamined, "an index may depend on the order in which invocations run"});
    }
    if (inspection->depends_on_subgroup_size && options.subgroup_size_varies) {
      all.push_back(
          {subgroup_size, "the output depends on the subgroup size, which this driver may choose for each kernel"});
    }
  } else {
    all.push_back({unexamined, "the analysis cannot say why: " + evidence.obstacle()});
  }
  std::ranges::stable_sort(all, {}, &Circumstance::kind);
  all.erase(std::ranges::unique(all, {}, &Circumstance::kind).begin(), all.end());
  return all;
}

Circumstance cpu_escapes_too() {
  return {Circumstance::Kind::cpu_escapes, "so is cpu, so the analysis of this kernel is at fault"};
}

}  // namespace glparity::judge
