#include "harness/judge/rounding.hpp"

namespace glparity::judge {

Rounding::Rounding(Evidence& evidence, std::size_t memory)
    : evidence_(evidence), memory_(memory), has_ranges_(evidence.has_ranges()) {
  if (simulated::Simulation* const simulation = evidence.simulation())
    spread_.emplace(*simulation, simulated::Disturbance::rounding);
}

simulated::Spot Rounding::spot(const ViewSite& site) const {
  const ranges::ScalarPlace place{memory_, site.offset, site.type};
  return {place, has_ranges_ ? evidence_.allowed(place).fields : references::Fields::whole};
}

double Rounding::radius(const ViewSite& site) const {
  const simulated::Spot at = spot(site);
  if (spread_) return spread_->radius(at);
  if (!has_ranges_) return numeric::is_float(site.type) ? references::infinity : 0;
  const ranges::Allowed allowed = evidence_.allowed(at.place);
  return allowed.anything ? references::infinity : simulated::distance(allowed.low, allowed.high, at.fields);
}

std::vector<double> Rounding::radii(const ViewScalars& scalars) const {
  std::vector<double> all(scalars.size());
  scalars.for_each([&](const ViewSite& site) { all[site.index] = radius(site); });
  return all;
}

}  // namespace glparity::judge
