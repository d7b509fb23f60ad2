#include "harness/analysis/findings/inspect.hpp"

#include <algorithm>

#include "harness/analysis/findings/reruns.hpp"

namespace glparity::findings {

bool Leeway::tolerates(std::span<const analysis::Finding> findings) const {
  return std::ranges::all_of(findings, [this](const analysis::Finding& finding) {
    return excuses(finding) || finding.kind == analysis::FindingKind::nan;
  });
}

Inspection inspect(const runtime::Job& job, const exec::CpuOptions& options, const Leeway& leeway) {
  RunReport first = run_checked(job, options, leeway.samples);
  Inspection inspection{.findings = first.checked.log.findings(),
                        .loop_turns = first.loop_turns,
                        .undefined_indices = first.checked.undefined_indices.findings(),
                        .nans = std::move(first.checked.nans),
                        .undefined_samples = first.checked.log.undefined_samples(),
                        .order = {.marks = first.marks, .waited = first.waited},
                        .coverage = first.checked.passes.coverage()};
  // After a fault, whatever else another run shows may only follow from it.
  for (const auto rerun : {try_schedules, try_subgroup_sizes}) {
    if (leeway.tolerates(inspection.findings)) rerun(job, options, leeway, first, inspection);
  }
  if (!leeway.tolerates(inspection.findings)) inspection.order = {.marks = first.marks};
  return inspection;
}

}  // namespace glparity::findings
