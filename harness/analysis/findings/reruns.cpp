#include "harness/analysis/findings/reruns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "harness/analysis/findings/difference.hpp"
#include "harness/base/errors.hpp"

namespace glparity::findings {

using analysis::Finding;
using analysis::FindingKind;
using exec::CpuOptions;
using runtime::Job;

namespace {

/// A small job gets many schedules for little, and a large one has many chances to go wrong in each.
bool is_worth_a_run(std::uint32_t schedule, std::uint64_t steps_so_far) {
  constexpr std::uint64_t affordable_steps = 1 << 21;
  return schedule <= 3 || (schedule <= 15 && steps_so_far < affordable_steps);
}

/// One group may have to do the work of all, and to wait; a run that takes far more than that will not end.
CpuOptions with_budget_after(const RunReport& first, CpuOptions options) {
  options.loop_budget = std::min(options.loop_budget, (std::uint64_t{1} << 20) + (16 * first.steps));
  return options;
}

bool is_among(const std::vector<Finding>& known, const Finding& finding) {
  const auto place = [](const Finding& f) { return std::tie(f.kind, f.file, f.line, f.builtin); };
  return std::ranges::count(known, place(finding), place) > 0;
}

/// What comes after it in a run mostly follows from it.
std::vector<Finding> up_to_first_fault(std::vector<Finding> found, const Leeway& leeway) {
  const auto fault =
      std::ranges::find_if(found, [&leeway](const Finding& finding) { return !leeway.tolerates({&finding, 1}); });
  if (fault != found.end()) found.erase(fault + 1, found.end());
  return found;
}

/// The first use of subgroups in the job.
std::optional<Finding> at_subgroup_function(const Job& job, const CpuOptions& options) {
  for (const runtime::Step& step : job.steps) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    // The quads of a fragment shader have one size everywhere.
    if (launch == nullptr || launch->drawing) continue;
    const auto program = exec::program_for(*launch, exec::Purpose::findings, options);
    if (program->code.subgroup_size != 0)
      return analysis::finding_at(FindingKind::subgroup_size, *launch->module, program->code.subgroup_site);
  }
  return std::nullopt;
}

/// Those that choose a size for each kernel go up to 32, or to the size that they show.
bool may_choose(const Leeway& leeway, std::uint32_t size, std::uint32_t usual) {
  return leeway.subgroup_size_varies && size <= std::max(usual, 32U);
}

/// Unless it `stays` as it is, it becomes a warning.
Finding at_size(Finding finding, std::uint32_t size, bool stays) {
  if (stays) {
    finding.message += fmt::format(" (with subgroups of {})", size);
    return finding;
  }
  const std::string_view kind = name_of(finding.kind);
  finding.message = fmt::format("with subgroups of {}, as other devices have, this fails: {}{}", size,
                                finding.message.starts_with(kind) ? "" : fmt::format("{}: ", kind), finding.message);
  finding.kind = FindingKind::subgroup_size;
  finding.warning = true;
  return finding;
}

}  // namespace

void try_schedules(const Job& job, const CpuOptions& options, const Leeway& leeway, const RunReport& first,
                   Inspection& inspection) {
  if (!first.marks.entry()) return;
  OrderFacts& order = inspection.order;
  order.outcomes.push_back({options.schedule, first.finished});
  CpuOptions seeded = with_budget_after(first, options);
  std::uint64_t steps = first.steps;
  for (seeded.schedule = 1; is_worth_a_run(seeded.schedule, steps); ++seeded.schedule) {
    std::optional<RunReport> rerun;
    try {
      rerun.emplace(run_checked(job, seeded, leeway.samples, Checked::all, inspection.findings));
    } catch (const LimitExceeded& error) {
      throw LimitExceeded(fmt::format("{} (under schedule {})", error.what(), seeded.schedule));
    }
    analysis::merge(inspection.coverage, rerun->checked.passes.coverage(), analysis::Counts::largest);
    for (Finding& finding : up_to_first_fault(rerun->checked.log.findings(), leeway)) {
      if (is_among(inspection.findings, finding)) continue;
      finding.message += fmt::format(" (under schedule {})", seeded.schedule);
      inspection.findings.push_back(std::move(finding));
    }
    if (!leeway.tolerates(inspection.findings)) return;
    steps += rerun->steps;
    order.waited = order.waited || rerun->waited;
    const auto is_same = [&rerun](const OrderFacts::Outcome& known) {
      return same_results(known.finished, rerun->finished);
    };
    if (std::ranges::any_of(order.outcomes, is_same)) continue;
    order.outcomes.push_back({seeded.schedule, rerun->finished});
    for (const auto& [memory, text] : differences(first.finished, rerun->finished, options)) {
      order.variations.try_emplace(memory, fmt::format("under schedule {} {}", seeded.schedule, text));
    }
  }
  if (!order.variations.empty()) inspection.findings.push_back(order.warning_about(order.variations.begin()->first));
}

void try_subgroup_sizes(const Job& job, const CpuOptions& options, const Leeway& leeway, const RunReport& first,
                        Inspection& inspection) {
  std::optional<Finding> dependence = at_subgroup_function(job, options);
  if (!dependence) return;
  const std::uint32_t usual = options.subgroup_size == 0 ? shader::Limits{}.subgroup_size : options.subgroup_size;
  // What changes with the order of atomics also changes with any size.
  const OrderMarks ignored = inspection.order.variations.empty() ? OrderMarks{} : first.marks;
  const std::vector<Finding> tolerated = inspection.findings;
  std::vector<Finding> known = tolerated;
  CpuOptions other = with_budget_after(first, options);
  for (const std::uint32_t size : {8U, 16U, 32U, 64U}) {
    if (size == usual) continue;
    other.subgroup_size = size;
    const bool may_be_chosen = may_choose(leeway, size, usual);
    std::string difference = "a loop does not end";
    try {
      const RunReport rerun =
          run_checked(job, other, leeway.samples, may_be_chosen ? Checked::all : Checked::some, tolerated);
      for (const Finding& finding : up_to_first_fault(rerun.checked.log.findings(), leeway)) {
        if (is_among(known, finding)) continue;
        known.push_back(finding);
        inspection.findings.push_back(at_size(finding, size, may_be_chosen || leeway.excuses(finding)));
      }
      if (same_results(first.finished, rerun.finished)) continue;
      inspection.depends_on_subgroup_size = true;
      if (!leeway.tolerates(rerun.checked.log.findings())) continue;  // the difference follows from that
      const auto texts = differences(first.finished, rerun.finished, options, ignored);
      if (texts.empty()) continue;
      difference = texts.begin()->second;
    } catch (const LimitExceeded&) {
      inspection.depends_on_subgroup_size = true;
    }
    if (!dependence->message.empty()) continue;
    dependence->message = fmt::format(
        "the output depends on the subgroup size, which differs between devices: with {} in place of {}, {}", size,
        usual, difference);
    inspection.findings.push_back(*dependence);
  }
}

}  // namespace glparity::findings
