#pragma once

#include <cstdint>
#include <vector>

#include "harness/judge/compare.hpp"
#include "harness/judge/sides.hpp"
#include "harness/judge/widths.hpp"

namespace glparity::judge {

/// The backend's values beside the expected ones, under the check's tolerance.
struct Differences {
  std::uint64_t compared = 0;
  std::uint64_t undefined = 0;  ///< where the reference asks for nothing
  std::uint64_t unwritten = 0;
  bool changed = false;       ///< the backend changed some scalar
  bool zeros_meet = true;     ///< a backend that wrote 0 everywhere would meet the tolerance
  bool expects_more = false;  ///< than zeros
  WorstSites failures;
  std::vector<bool> failed;         ///< by ViewSite::index; empty while there is no failure
  bool beyond_rounding = false;     ///< an integer differs, or only one side wrote a value
  bool incomparable = false;        ///< a NaN or an infinity stands against something else
  Deviation largest;                ///< among finite deviations
  std::optional<double> float_ulp;  ///< the same among floats, if there are any
};

Differences find_differences(const Sides& sides);

/// The backend's and the reference's values beside the allowed ranges.
struct Escapes {
  WorstSites actual;
  WorstSites not_finite;
  WorstSites reference;
  bool yardstick_escapes = false;  ///< at one of the backend's escapes, so the range itself is in doubt
  bool needs_tolerance = false;    ///< without it, some value of the reference would be outside its range
  Deviation promised;              ///< how far from the expected values the ranges reach; only with a tolerance
  WidthCensus::Summary widths;     ///< of the scalars that are written or have a reference
};

/// Adds a scalar with this range to the census, unless it is neither written nor has a reference.
void count_width(const Sides& sides, const ViewSite& site, const ranges::Allowed& allowed, WidthCensus& census);

/// Looks for escapes among the scalars that `only` marks by their index; if it is empty, among all.
Escapes find_escapes(const Sides& sides, Evidence& evidence, const std::vector<bool>& only);

}  // namespace glparity::judge
