#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "harness/analysis/simulated/spread.hpp"
#include "harness/judge/evidence.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

/// How far rounding alone moves the values that `cpu` leaves in one memory.
class Rounding {
 public:
  /// Makes the simulated runs. `evidence` must outlive it.
  Rounding(Evidence& evidence, std::size_t memory);

  [[nodiscard]] simulated::Spot spot(const ViewSite& site) const;
  /// Null if the job cannot be simulated.
  [[nodiscard]] const simulated::Spread* spread() const { return spread_ ? &*spread_ : nullptr; }
  /// By ViewSite::index. Without a spread, the allowed ranges stand in for it.
  [[nodiscard]] std::vector<double> radii(const ViewScalars& scalars) const;

 private:
  [[nodiscard]] double radius(const ViewSite& site) const;

  Evidence& evidence_;
  std::size_t memory_;
  bool has_ranges_;
  std::optional<simulated::Spread> spread_;
};

}  // namespace glparity::judge
