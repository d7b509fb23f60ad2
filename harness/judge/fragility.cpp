#include "harness/judge/fragility.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/analysis/simulated/culprit.hpp"
#include "harness/judge/advice.hpp"
#include "harness/judge/compare.hpp"
#include "harness/judge/tallies.hpp"
#include "harness/judge/unordered.hpp"

namespace glparity::judge {

using numeric::Number;

namespace {

/// Whether the check fails on a backend that leaves `finished`.
bool misses_tolerance(Sides sides, const runtime::Job& finished) {
  const auto* const reference = std::get_if<model::Reference>(&sides.check.expected);
  const std::vector<model::KnownValue> known =
      reference != nullptr && reference->from_results ? reference->values(finished) : std::vector<model::KnownValue>{};
  if (!known.empty()) sides.known = known;
  sides.actual = finished.memories[sides.check.view.memory]->read();
  Reordering reordering(sides);
  const Sides paired = reordering.by_expected();
  const Differences differences = find_differences(paired);
  if (differences.failures.count() == 0) return false;
  // Which NaN a simulated driver makes is the host's choice.
  const auto is_nan = [](const std::optional<Number>& number) { return number && std::isnan(number->to_double()); };
  bool misses = false;
  paired.for_each([&](const ViewSite& site) {
    misses = misses || (differences.failed[site.index] &&
                        !(is_nan(paired.written(paired.actual, site)) && is_nan(paired.expected(site))));
  });
  return misses;
}

std::string cure_for(const simulated::Culprit& culprit, const std::string& tolerance) {
  if (culprit.cure.empty())
    return tolerance.empty() ? "no tolerance that a wrong result would miss allows for that" : tolerance;
  if (!culprit.rounding_suffices) return culprit.cure;
  return fmt::format("{}. Other roundings alone fail it too{}", culprit.cure,
                     tolerance.empty() ? "" : "; " + tolerance);
}

}  // namespace

std::optional<analysis::Finding> find_fragility(const Sides& sides, Evidence& evidence) {
  simulated::Simulation* const simulation = evidence.simulation();
  if (simulation == nullptr || simulation->is_exact()) return std::nullopt;
  const auto fails = [&](const runtime::Job& finished) { return misses_tolerance(sides, finished); };
  std::optional<simulated::Culprit> culprit;
  if (fails(simulation->plain())) {
    culprit = {.finding = {.kind = analysis::FindingKind::fragile, .warning = true},
               .condition = "each operation is correctly rounded, as on cpu",
               .cure = "take the reference from the true results, and not from one driver"};
  } else {
    culprit = simulated::find_culprit(*simulation, fails);
  }
  if (!culprit) return std::nullopt;

  analysis::Finding& finding = culprit->finding;
  if (finding.file.empty()) std::tie(finding.file, finding.line) = std::tie(sides.check.file, sides.check.line);
  const bool wants_tolerance = culprit->cure.empty() || culprit->rounding_suffices;
  finding.message =
      fmt::format("`{}` meets {} here, but fails if {}; {}", sides.check.view.name, describe(sides.check.tolerance),
                  culprit->condition, cure_for(*culprit, wants_tolerance ? advise_from_spread(sides, evidence) : ""));
  return finding;
}

}  // namespace glparity::judge
