#include "harness/judge/tallies.hpp"

#include <algorithm>
#include <cmath>

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;

namespace {

/// How bad a deviation is, in the measure that the check uses.
double score(const model::Tolerance& tolerance, const Deviation& error) {
  return tolerance.abs ? error.abs : tolerance.rel ? error.rel : error.ulp;
}

double distance_outside(const std::optional<Number>& value, const Allowed& allowed) {
  if (!value || allowed.written == Allowed::Written::no) return references::infinity;
  return std::min(deviation(allowed.low, *value).ulp, deviation(allowed.high, *value).ulp);
}

Deviation reach(const Allowed& allowed, Number expected) {
  if (allowed.anything) return {references::infinity, references::infinity, references::infinity};
  Deviation result = deviation(allowed.low, expected);
  result.include(deviation(allowed.high, expected));
  return result;
}

void add_failure(Differences& differences, const Sides& sides, const ViewSite& site, double badness) {
  differences.failures.add(site, badness);
  differences.failed.resize(sides.scalars.size());
  differences.failed[site.index] = true;
}

void add_unequal(Differences& differences, const Sides& sides, const ViewSite& site, Number actual, Number expected) {
  const Deviation error = deviation(actual, expected);
  if (std::isfinite(error.ulp)) {
    differences.largest.include(error);
    if (numeric::is_float(site.type)) differences.float_ulp = std::max(*differences.float_ulp, error.ulp);
  }
  differences.incomparable |= std::isinf(error.ulp);
  if (meets(sides.check.tolerance, actual, expected)) return;
  differences.beyond_rounding |= !numeric::is_float(site.type);
  add_failure(differences, sides, site, score(sides.check.tolerance, error));
}

}  // namespace

Differences find_differences(const Sides& sides) {
  Differences differences;
  const bool has_reference = !sides.known.empty();
  sides.for_each([&](const ViewSite& site) {
    const std::optional<Number> actual = sides.written(sides.actual, site);
    differences.changed = differences.changed || actual != sides.written(sides.initial, site);
    const std::optional<Number> expected = sides.expected(site);
    if (!expected && (has_reference || sides.yardstick.empty())) {
      differences.undefined += actual ? 1 : 0;
    } else if (actual && expected) {
      ++differences.compared;
      if (numeric::is_float(site.type) && !differences.float_ulp) differences.float_ulp = 0;
      if (*actual != *expected) add_unequal(differences, sides, site, *actual, *expected);
    } else if (actual || expected) {
      ++differences.compared;
      differences.beyond_rounding = true;
      add_failure(differences, sides, site, references::infinity);
    }
  });
  return differences;
}

Escapes find_escapes(const Sides& sides, const Evidence& evidence, const std::vector<bool>& only, bool function) {
  Escapes escapes;
  WidthCensus census(sides.scalars, function);
  const bool has_reference = !sides.known.empty();
  const bool has_tolerance = sides.check.tolerance.is_set();
  sides.for_each([&](const ViewSite& site) {
    const Allowed allowed = evidence.allowed(sides.place(site));
    const std::optional<Number> actual = sides.written(sides.actual, site);
    if (has_reference || allowed.written != Allowed::Written::no) {
      // A NaN or a subnormal need not survive even a copy, so its range is wide; but one that did survive is checked.
      const bool is_copy = !allowed.computed && allowed.origin == 0;
      if (is_copy && actual && actual == sides.expected(site)) {
        census.add_judged();
      } else {
        census.add(site, allowed);
      }
    }
    if (has_tolerance) {
      if (const std::optional<Number> expected = sides.expected(site))
        escapes.promised.include(reach(allowed, *expected));
    }
    if (!only.empty() && !only[site.index]) return;

    if (!sides.is_legal(actual, allowed, site)) {
      escapes.actual.add(site, distance_outside(actual, allowed));
      escapes.yardstick_escapes |= !sides.check.unordered && !sides.yardstick.empty() &&
                                   !sides.is_legal(sides.written(sides.yardstick, site), allowed, site);
    } else if (has_reference) {
      const model::KnownValue& known = sides.known[site.index];
      if (known.defined && (!actual || !sides.is_reachable(known, allowed))) {
        escapes.reference.add(site, distance_outside(known.number, allowed));
      }
    }
  });
  escapes.widths = census.summary();
  return escapes;
}

}  // namespace glparity::judge
