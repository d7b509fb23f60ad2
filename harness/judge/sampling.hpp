#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/analysis/simulated/spread.hpp"
#include "harness/judge/compare.hpp"
#include "harness/judge/sides.hpp"
#include "harness/judge/widths.hpp"

namespace glparity::judge {

/// Puts to the simulated drivers what the allowed ranges of one check leave open. Each question makes the runs that it
/// needs, and none if a look at `cpu` answers it.
class Sampling {
 public:
  /// The values whose range is too wide, by the legal spread.
  struct WideValues {
    WidthCensus::Summary widths;
    std::uint64_t sampled = 0;  ///< of the judged
    WorstSites actual;          ///< the backend's values outside their spread
    WorstSites reference;
  };

  /// `sides` has ranges, and `widths` is their census. All must outlive it.
  Sampling(const Sides& sides, const WidthCensus::Summary& widths, Evidence& evidence);

  /// The values of the reference that `cpu` misses by more than the tolerance, if there is one, and its own rounding.
  const WorstSites& beyond_rounding();
  /// Nothing if the sample can tell no more than the ranges. Only the scalars that `only` marks by their index are
  /// compared; if it is empty, all.
  std::optional<WideValues> judge_wide_values(const std::vector<bool>& only = {});

  /// After the question that has used it.
  [[nodiscard]] ranges::Allowed spread_at(const ViewSite& site, simulated::Disturbance disturbance) const;

 private:
  /// Null if the job cannot be simulated.
  const simulated::Spread* spread(simulated::Disturbance disturbance);
  [[nodiscard]] simulated::Spot spot_of(const ViewSite& site, const ranges::Allowed& allowed) const;
  bool may_sample(const ViewSite& site, const ranges::Allowed& allowed);
  [[nodiscard]] bool is_judged_in(const WidthCensus::Summary& widths, const ViewSite& site,
                                  const ranges::Allowed& range) const;
  bool is_left_to_sample(const ViewSite& site, const ranges::Allowed& allowed);
  /// The part of a range that is inside the legal spread, where the range is too wide; else nothing.
  std::optional<ranges::Allowed> likely_range(const ViewSite& site, const ranges::Allowed& allowed,
                                              const simulated::Spread& legal);

  /// The reference as it is for `cpu`'s results.
  std::span<const model::KnownValue> plain_reference();
  /// By index: how far a reference that is computed from results moves with them. Empty for any other.
  std::vector<double> slack_of_reference(simulated::Disturbance disturbance);
  [[nodiscard]] WorstSites worst_of(std::span<const simulated::Comparison::Escape> escapes) const;

  const Sides& sides_;
  const WidthCensus::Summary& widths_;
  Evidence& evidence_;
  const model::Reference* reference_;
  std::array<std::optional<simulated::Spread>, 2> spreads_;  ///< by Disturbance
  std::vector<model::KnownValue> plain_reference_;
  std::optional<WorstSites> beyond_rounding_;
  std::vector<bool> is_beyond_rounding_;  ///< by index
  std::optional<bool> is_determinate_;
};

/// The `ulp` and the `abs` that every simulated driver meets, with the margin. Nothing if there are none.
std::optional<Deviation> tolerance_from_spread(const Sides& sides, Evidence& evidence);

}  // namespace glparity::judge
