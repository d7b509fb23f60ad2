#include "harness/judge/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "harness/judge/sifting.hpp"
#include "harness/judge/tallies.hpp"

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;
using simulated::Comparison;
using simulated::Disturbance;
using simulated::Spot;
using simulated::Spread;

namespace {

/// The simulated drivers take one order of the invocations, and make up no undefined values.
bool leaves_result_open(const analysis::Finding& finding, bool is_function) {
  if (finding.kind == analysis::FindingKind::order_dependent) return true;
  // The ranges tell which samples of a function have undefined operands.
  return !analysis::only_warns(finding.kind) && !(is_function && analysis::is_about_operands(finding.kind));
}

/// How far from `expected` the tolerance lets a value of that type be.
double allowance_of(const model::Tolerance& tolerance, numeric::Scalar type, double expected) {
  const double ulp = numeric::is_float(type) ? numeric::format_of(type).ulp(expected) : 1;
  return std::max(
      {tolerance.abs.value_or(0), tolerance.rel.value_or(0) * std::fabs(expected), tolerance.ulp.value_or(0) * ulp});
}

/// The largest that would judge the value.
double widest_radius(const Spread& spread, const Spot& spot, double scale) {
  const double own = spot.fields == references::Fields::whole ? std::fabs(spread.centre(spot).to_double()) : 0;
  return widest_judged(std::max(scale, own)) / 2;
}

}  // namespace

Sampling::Sampling(const Sides& sides, const WidthCensus::Summary& widths, Evidence& evidence)
    : sides_(sides),
      widths_(widths),
      evidence_(evidence),
      reference_(std::get_if<model::Reference>(&sides.check.expected)) {}

const Spread* Sampling::spread(Disturbance disturbance) {
  std::optional<Spread>& kept = spreads_.at(static_cast<std::size_t>(disturbance));
  if (simulated::Simulation* const simulation = kept ? nullptr : evidence_.simulation())
    kept.emplace(*simulation, disturbance);
  return kept ? &*kept : nullptr;
}

Spot Sampling::spot_of(const ViewSite& site, const Allowed& allowed) const {
  return {sides_.place(site), allowed.fields};
}

Allowed Sampling::spread_at(const ViewSite& site, Disturbance disturbance) const {
  return spreads_.at(static_cast<std::size_t>(disturbance))
      .value()
      .around(spot_of(site, evidence_.allowed(sides_.place(site))));
}

bool Sampling::may_sample(const ViewSite& site, const Allowed& allowed) {
  const bool is_wide = !is_judged(allowed, 0);
  if (allowed.written == Allowed::Written::no || allowed.is_open) return false;
  if (!is_determinate_) {
    const findings::Inspection* const inspection = evidence_.inspection();
    is_determinate_ =
        inspection != nullptr && std::ranges::none_of(inspection->findings, [this](const analysis::Finding& found) {
          return leaves_result_open(found, sides_.samples != nullptr);
        });
  }
  if (!*is_determinate_ || evidence_.inspection()->order.marks.contains(sides_.check.view.memory, site.offset))
    return !is_wide;
  // Beyond the user's bounds lie the overflows and underflows, where drivers do more than a sample shows.
  if (sides_.samples == nullptr || !is_wide) return true;
  const std::uint64_t sample = sides_.sample_of(site);
  return sides_.samples->meant[sample] && !sides_.samples->subnormal[sample];
}

bool Sampling::is_judged_in(const WidthCensus::Summary& widths, const ViewSite& site, const Allowed& range) const {
  return is_judged(range, widths.scales[site.slot]);
}

bool Sampling::is_left_to_sample(const ViewSite& site, const Allowed& allowed) {
  return !is_judged_in(widths_, site, allowed) && may_sample(site, allowed);
}

std::optional<Allowed> Sampling::likely_range(const ViewSite& site, const Allowed& allowed, const Spread& legal) {
  if (!is_left_to_sample(site, allowed)) return std::nullopt;
  const Spot spot = spot_of(site, allowed);
  // What a driver makes of an overflow is no matter of small errors.
  if (!std::isfinite(legal.centre(spot).to_double())) return std::nullopt;
  const Allowed likely = legal.around(spot);
  // The filling of an output is no value.
  if (likely.anything ||
      (sides_.is_marked(site) && likely.admits(load(sides_.initial, site)) && likely.low == likely.high))
    return std::nullopt;
  return simulated::clipped(likely, allowed);
}

std::span<const model::KnownValue> Sampling::plain_reference() {
  if (reference_ == nullptr || !reference_->from_results) return sides_.known;
  if (plain_reference_.empty()) plain_reference_ = reference_->values(*evidence_.yardstick());
  return plain_reference_;
}

std::vector<double> Sampling::slack_of_reference(Disturbance disturbance) {
  if (!reference_->from_results) return {};
  const std::span<const model::KnownValue> plain = plain_reference();
  std::vector<double> slack(plain.size());
  for (const simulated::Driver& driver : simulated::drivers_for(disturbance)) {
    const std::vector<model::KnownValue> moved = reference_->values(evidence_.simulation()->run(driver).finished);
    for (std::size_t i = 0; i < slack.size(); ++i) {
      slack[i] = std::max(
          slack[i], Spread::margin * simulated::distance(moved[i].number, plain[i].number, references::Fields::whole));
    }
  }
  return slack;
}

WorstSites Sampling::worst_of(std::span<const Comparison::Escape> escapes) const {
  WorstSites worst;
  if (escapes.empty()) return worst;
  auto escape = escapes.begin();
  sides_.for_each([&](const ViewSite& site) {
    if (escape != escapes.end() && escape->tag == site.index) worst.add(site, (escape++)->excess);
  });
  return worst;
}

const WorstSites& Sampling::beyond_rounding() {
  if (beyond_rounding_) return *beyond_rounding_;
  beyond_rounding_.emplace();
  const runtime::Job* const yardstick =
      reference_ != nullptr && !sides_.check.unordered ? evidence_.yardstick() : nullptr;
  if (yardstick == nullptr) return *beyond_rounding_;
  const std::span<const std::byte> plain = yardstick->memories[sides_.check.view.memory]->read();
  const std::span<const model::KnownValue> known = plain_reference();

  // Calls `visit(site, allowed, slack)` for each value that the reference has and `cpu` has written.
  const auto for_each_claim = [&](auto visit) {
    sides_.for_each([&](const ViewSite& site) {
      const model::KnownValue& claim = known[site.index];
      const double value = claim.number.to_double();
      if (!claim.defined || !std::isfinite(value) || !sides_.written(plain, site)) return;
      const Allowed allowed = evidence_.allowed(sides_.place(site));
      double slack = claim.slack + allowance_of(sides_.check.tolerance, site.type, value);
      // What underflows on the way is lost altogether, and is nothing beside the other values.
      if (numeric::is_float(site.type) && (allowed.origin != 0 || !is_judged(allowed, 0)))
        slack += numeric::format_of(site.type).ulp(widths_.scales[site.slot]);
      visit(site, allowed, slack);
    });
  };
  bool is_any_far = false;
  for_each_claim([&](const ViewSite& site, const Allowed& allowed, double slack) {
    const Number own = load(plain, site);
    is_any_far = is_any_far || (simulated::distance(known[site.index].number, own, allowed.fields) - slack >
                                    Spread::least_radius(own, allowed.fields) &&
                                may_sample(site, allowed));
  });
  const Spread* const rounding = is_any_far ? spread(Disturbance::rounding) : nullptr;
  if (rounding == nullptr) return *beyond_rounding_;

  WidthCensus census(sides_.scalars);
  for_each_claim([&](const ViewSite& site, const Allowed& allowed, double) {
    census.add(site, rounding->around(spot_of(site, allowed)));
  });
  const WidthCensus::Summary widths = census.summary();
  const std::vector<double> moved = slack_of_reference(Disturbance::rounding);
  Comparison comparison(*rounding);
  for_each_claim([&](const ViewSite& site, const Allowed& allowed, double slack) {
    const Spot spot = spot_of(site, allowed);
    if (!std::isfinite(load(plain, site).to_double()) || !may_sample(site, allowed)) return;
    if (!is_judged_in(widths, site, rounding->around(spot)))
      return comparison.add_unjudged(spot, widest_radius(*rounding, spot, widths.scales[site.slot]));
    comparison.add(site.index, spot, known[site.index].number, slack + (moved.empty() ? 0 : moved[site.index]));
  });
  const std::vector<Comparison::Escape> misses = comparison.conclude().misses;
  is_beyond_rounding_.resize(misses.empty() ? 0 : sides_.scalars.size());
  for (const Comparison::Escape& miss : misses) is_beyond_rounding_[miss.tag] = true;
  return *(beyond_rounding_ = worst_of(misses));
}

std::optional<Sampling::WideValues> Sampling::judge_wide_values(const std::vector<bool>& only) {
  if (widths_.unjudged == 0 || sides_.check.unordered) return std::nullopt;
  std::vector<bool> excused(sides_.scalars.size());
  // A value that its range judges stays so: spreads lie inside ranges, and can only raise the scale.
  Leftovers rest(sides_);
  WidthCensus judged(sides_.scalars, sides_.samples);
  if (sides_.samples == nullptr) sift_inside(sides_, evidence_, rest.blocks(), judged, widths_.scales);
  // All that is made when first needed is made here, before the threads ask.
  const auto wants_spread = [this](const ViewSite& site) {
    return is_left_to_sample(site, evidence_.allowed(sides_.place(site)));
  };
  const bool has_spread = spreads_.at(static_cast<std::size_t>(Disturbance::legal)).has_value();
  if ((!rest.any_of(wants_spread) && !has_spread) || spread(Disturbance::legal) == nullptr) return std::nullopt;
  const Spread& legal = *spread(Disturbance::legal);
  const auto take_census = [&] {
    const auto count = [&](const ViewSite& site, WidthCensus& part) {
      const Allowed allowed = evidence_.allowed(sides_.place(site));
      count_width(sides_, site, excused[site.index] ? allowed : likely_range(site, allowed, legal).value_or(allowed),
                  part);
    };
    WidthCensus census = judged;
    for (WidthCensus& part : rest.gather(WidthCensus(sides_.scalars, sides_.samples), count))
      census.append(std::move(part));
    return census.summary();
  };
  WideValues found{take_census()};

  const bool doubts_reference = !sides_.check.tolerance.is_set() && beyond_rounding().count() > 0;
  const std::vector<double> moved = doubts_reference ? slack_of_reference(Disturbance::legal) : std::vector<double>{};
  const std::span<const model::KnownValue> plain = doubts_reference ? plain_reference() : sides_.known;
  struct Compared {
    Comparison of_backend;
    Comparison of_reference;
    std::uint64_t sampled = 0;
  };
  const auto compare = [&](const ViewSite& site, Compared& part) {
    const Allowed allowed = evidence_.allowed(sides_.place(site));
    if (is_judged_in(found.widths, site, allowed)) return;
    const std::optional<Allowed> likely = likely_range(site, allowed, legal);
    if (!likely) return;
    const Spot spot = spot_of(site, allowed);
    if (!is_judged_in(found.widths, site, *likely)) {
      const double radius = widest_radius(legal, spot, found.widths.scales[site.slot]);
      if (doubts_reference) part.of_reference.add_unjudged(spot, radius);
      return part.of_backend.add_unjudged(spot, radius);
    }
    ++part.sampled;
    part.of_backend.add(site.index, spot,
                        only.empty() || only[site.index] ? load(sides_.actual, site) : legal.centre(spot));
    if (!doubts_reference) return;
    // Rounding is legal too, and takes in the digits that the inputs have lost.
    const model::KnownValue known =
        is_beyond_rounding_[site.index] ? plain[site.index] : model::KnownValue{legal.centre(spot)};
    part.of_reference.add(site.index, spot, known.number, known.slack + (moved.empty() ? 0 : moved[site.index]));
  };
  Comparison of_backend(legal);
  Comparison of_reference(legal);
  for (const Compared& part : rest.gather(Compared{of_backend, of_reference}, compare)) {
    of_backend.append(part.of_backend);
    of_reference.append(part.of_reference);
    found.sampled += part.sampled;
  }

  const Comparison::Outcome outcome = of_backend.conclude();
  found.actual = worst_of(outcome.misses);
  if (outcome.misses.empty()) found.reference = worst_of(of_reference.conclude().misses);
  for (const Comparison::Escape& escape : outcome.excused) excused[escape.tag] = true;
  found.sampled -= outcome.excused.size();
  if (!outcome.excused.empty()) found.widths = take_census();
  return found;
}

std::optional<Deviation> tolerance_from_spread(const Sides& sides, Evidence& evidence) {
  simulated::Simulation* const simulation = evidence.simulation();
  if (simulation == nullptr) return std::nullopt;
  const Spread legal(*simulation, Disturbance::legal);
  Deviation widest;
  sides.for_each([&](const ViewSite& site) {
    if (!sides.known.empty() && !sides.known[site.index].defined) return;
    const Spot spot{sides.place(site)};
    const double own = legal.centre(spot).to_double();
    double radius = legal.radius(spot);
    if (radius != 0 && !std::isfinite(own)) radius = references::infinity;
    // A reference may be as far from `cpu` as the old tolerance lets it.
    if (!sides.known.empty() && std::isfinite(own)) radius += allowance_of(sides.check.tolerance, site.type, own);
    // Gaps are smallest at the end nearest to 0.
    const double gap =
        numeric::is_float(site.type) ? numeric::format_of(site.type).ulp(std::max(std::fabs(own) - radius, 0.0)) : 1;
    if (radius != 0) widest.include({.ulp = radius / gap, .abs = radius});
  });
  return std::isfinite(widest.abs) ? std::optional(widest) : std::nullopt;
}

}  // namespace glparity::judge
