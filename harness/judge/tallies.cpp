#include "harness/judge/tallies.hpp"

#include <algorithm>
#include <cmath>

#include "harness/judge/reach.hpp"
#include "harness/judge/sifting.hpp"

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

/// A NaN or a subnormal need not survive even a copy, so its range is wide; but one that did survive is checked.
bool is_copy(const Allowed& allowed) { return !allowed.computed && allowed.origin == 0; }

/// Holds the reference to the range. Gives the range that decided, which is wider if the digits that the inputs lost
/// were needed.
Allowed judge_reference(const Sides& sides, Evidence& evidence, const ViewSite& site, const Allowed& allowed,
                        Escapes& escapes) {
  const model::KnownValue& known = sides.known[site.index];
  if (sides.is_reachable(known, allowed)) return allowed;
  if (allowed.written != Allowed::Written::no) {
    if (const Allowed loosened = evidence.allowed_as_written(sides.place(site)); sides.is_reachable(known, loosened))
      return loosened;
  }
  escapes.reference.add(site, distance_outside(known.number, allowed));
  return allowed;
}

/// The same for all that one scalar may have wrong.
Allowed judge_scalar(const Sides& sides, Evidence& evidence, const ViewSite& site, const Allowed& allowed,
                     Escapes& escapes) {
  const std::optional<Number> actual = sides.written(sides.actual, site);
  if (!sides.is_legal(actual, allowed, site)) {
    escapes.actual.add(site, distance_outside(actual, allowed));
    escapes.yardstick_escapes |= !sides.check.unordered && !sides.yardstick.empty() &&
                                 !sides.is_legal(sides.written(sides.yardstick, site), allowed, site);
    return allowed;
  }
  // In an unordered check only the reference has been brought into the order of the ranges.
  const std::optional<Number> expected =
      sides.check.unordered && sides.known.empty() ? std::nullopt : sides.expected(site);
  if (!expected) return allowed;
  if (actual && sides.is_not_finite(*actual, *expected, site)) {
    // One that came in with the inputs is no fault of the kernel's.
    (is_copy(allowed) && !sides.known.empty() ? escapes.reference : escapes.not_finite).add(site, references::infinity);
  } else if (!sides.known.empty() && !actual) {
    escapes.reference.add(site, references::infinity);
  } else if (!sides.known.empty()) {
    return judge_reference(sides, evidence, site, allowed, escapes);
  }
  return allowed;
}

}  // namespace

Differences find_differences(const Sides& sides) {
  Differences differences;
  const bool has_reference = !sides.known.empty();
  const auto compare = [&](const ViewSite& site) {
    const std::optional<Number> actual = sides.written(sides.actual, site);
    differences.changed = differences.changed || !sides.is_unchanged(sides.actual, site);
    differences.unwritten += actual ? 0 : 1;
    const std::optional<Number> expected = sides.expected(site);
    if (!expected && (has_reference || sides.yardstick.empty())) {
      differences.undefined += actual ? 1 : 0;
    } else if (actual && expected) {
      ++differences.compared;
      if (numeric::is_float(site.type) && !differences.float_ulp) differences.float_ulp = 0;
      differences.expects_more = differences.expects_more || expected->to_double() != 0;
      differences.zeros_meet = differences.zeros_meet && meets(sides.check.tolerance, Number{site.type, 0}, *expected);
      if (sides.is_not_finite(*actual, *expected, site)) {
        differences.incomparable = true;
        add_failure(differences, sides, site, references::infinity);
      } else if (*actual != *expected) {
        add_unequal(differences, sides, site, *actual, *expected);
      }
    } else if (actual || expected) {
      ++differences.compared;
      differences.beyond_rounding = true;
      add_failure(differences, sides, site, references::infinity);
    }
  };
  // Once some things are known, a value that is as expected only has to be counted.
  Leftovers rest(sides);
  std::span<Leftovers::Block> blocks = rest.blocks();
  const auto is_settled = [&] {
    return differences.changed && differences.expects_more && !differences.zeros_meet && sides.samples == nullptr;
  };
  for (; !blocks.empty() && !is_settled(); blocks = blocks.subspan(1)) rest.for_each_in(blocks.front(), compare);
  sift_equal(sides, blocks);
  for (const Leftovers::Block& block : blocks) {
    const bool has_floats = std::ranges::count(block.table->first_row, numeric::Scalar::f32, &ViewSite::type) != 0;
    const bool needs_a_float = has_floats && !differences.float_ulp;
    if (block.is_sifted && !needs_a_float) differences.compared += block.size() - block.left.size();
    rest.for_each_in(needs_a_float ? Leftovers::Block{block.table, block.first_row, block.rows} : block, compare);
  }
  return differences;
}

void count_width(const Sides& sides, const ViewSite& site, const Allowed& allowed, WidthCensus& census) {
  if (sides.known.empty() && allowed.written == Allowed::Written::no) return;
  const std::optional<Number> copied = is_copy(allowed) ? sides.written(sides.actual, site) : std::nullopt;
  if (copied && copied == sides.expected(site)) {
    census.add_judged();
  } else {
    census.add(site, allowed);
  }
}

Escapes find_escapes(const Sides& sides, Evidence& evidence, const std::vector<bool>& only) {
  Escapes escapes;
  WidthCensus census(sides.scalars, sides.samples);
  const bool has_reference = !sides.known.empty();
  const auto examine = [&](const ViewSite& site) {
    Allowed allowed = evidence.allowed(sides.place(site));
    if (const std::optional<Number> expected = sides.check.tolerance.is_set() ? sides.expected(site) : std::nullopt) {
      escapes.promised.include(reach(allowed, *expected));
      escapes.needs_tolerance =
          escapes.needs_tolerance ||
          (has_reference && !is_reachable(sides.known[site.index], allowed, {}) &&
           !is_reachable(sides.known[site.index], evidence.allowed_as_written(sides.place(site)), {}));
    }
    if (only.empty() || only[site.index]) allowed = judge_scalar(sides, evidence, site, allowed, escapes);
    count_width(sides, site, allowed, census);
  };
  Leftovers rest(sides);
  if (!sides.check.tolerance.is_set() && !sides.check.unordered && sides.samples == nullptr)
    sift_inside(sides, evidence, rest.blocks(), census);
  rest.for_each(examine);
  escapes.widths = census.summary();
  return escapes;
}

}  // namespace glparity::judge
