#include "harness/random/specimen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/judge/judge.hpp"
#include "harness/random/kernel_case.hpp"

namespace glparity::random {

Specimen::Specimen(TreeKernel tree_kernel, const shader::Target& target)
    : kernel(std::move(tree_kernel)),
      text(case_text(kernel)),
      plan(plan_of(text, target)),
      analysis(plan.job, target.limits) {}

std::optional<Failure> Specimen::try_on(Driver& driver, const TreeKernel& equivalent) {
  return run(case_text(equivalent), driver);
}

std::optional<Failure> Specimen::run(const std::string& given, Driver& driver) {
  if (!analysis.has_ranges()) throw Unsupported(analysis.obstacle());
  const runtime::Job finished = plan.job.clone();
  if (std::optional<Failure> mishap = driver.run(given, finished)) return mishap;
  const judge::Facts facts = judge::examine(plan, finished, analysis);
  // Not the verdict: a finding would come first in it, and some operands leave their domain on purpose.
  for (const judge::Symptom symptom : {judge::Symptom::escape, judge::Symptom::not_finite, judge::Symptom::stray}) {
    for (const judge::Complaint& complaint : facts.complaints) {
      if (complaint.symptom != symptom || !complaint.witness) continue;
      const ranges::ScalarPlace& place = complaint.witness->place;
      const ranges::Allowed allowed = analysis.allowed(place);
      // The judge rightly fails a NaN that stands for a number, but where the range is anything it has escaped nothing.
      if (symptom == judge::Symptom::not_finite && allowed.anything) continue;
      const model::View& view = *std::ranges::find(plan.buffers, place.memory, &model::View::memory);
      const auto value = numeric::Number::load(place.type, &finished.memories[place.memory]->read()[place.offset]);
      const std::string& path = complaint.mismatches.empty() ? view.name : complaint.mismatches.front().path;
      return Failure{symptom == judge::Symptom::stray ? Failure::Kind::stray : Failure::Kind::escape,
                     fmt::format("{} is {} ({}), allowed {}", path, value.decimal(), value.hex(), allowed.text()),
                     static_cast<std::uint32_t>(place.offset / view.type.stride % lanes)};
    }
  }
  return std::nullopt;
}

std::set<analysis::FindingKind> Specimen::findings() {
  std::set<analysis::FindingKind> kinds;
  const findings::Inspection* const inspection = analysis.inspection();
  if (inspection == nullptr) return kinds;
  for (const analysis::Finding& finding : inspection->findings) {
    if (!finding.warning) kinds.insert(finding.kind);
  }
  return kinds;
}

}  // namespace glparity::random
