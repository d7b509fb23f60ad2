#include "harness/sweep/tally.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "harness/sweep/curve.hpp"
#include "harness/sweep/figures.hpp"
#include "harness/sweep/scan.hpp"

namespace glparity::sweeps {
namespace {

/// In the order of Special.
constexpr std::array special_names{"NaN inputs",
                                   "infinite inputs",
                                   "subnormal inputs",
                                   "zero inputs",
                                   "inputs outside the domain",
                                   "exact results too large for the format",
                                   "exact results of zero or subnormal size"};

bool is_worse(const Observation& a, const Observation& b) {
  return std::tie(b.escapes, b.ulp, a.point, a.component) < std::tie(a.escapes, a.ulp, b.point, b.component);
}

/// A tie is correctly rounded, so an error that may be one goes to the lower bin.
float top_of(std::size_t bin) { return static_cast<float>(model::sweep_bins.at(bin) + resolution); }

}  // namespace

Tally::Tally() {
  counts.histogram.resize(model::sweep_bins.size() + 1);
  for (const char* name : special_names) counts.specials.push_back({name});
}

double Tally::worst_in(double binade) const {
  const auto found = binades_.find(binade);
  return found == binades_.end() ? -1 : found->second.ulp;
}

void Tally::offer(double binade, const Observation& observation) {
  const auto [place, is_new] = binades_.try_emplace(binade, observation);
  if (!is_new && observation.ulp > place->second.ulp) place->second = observation;
}

void Tally::offer_abs(const Observation& observation) {
  if (observation.abs > worst_abs()) worst_abs_ = observation;
}

void Tally::add_beyond_bound(const Observation& observation) {
  ++counts.beyond_bound;
  if (!beyond_bound_ || is_worse(observation, *beyond_bound_)) beyond_bound_ = observation;
}

void Tally::add_failures(const Observation& worst, std::uint64_t count) {
  counts.failed += count;
  list_failure(worst);
}

void Tally::list_failure(const Observation& observation) {
  std::erase_if(failures_, [&](const Observation& listed) {
    return listed.point == observation.point && listed.component == observation.component;
  });
  if (failures_.size() == listed_failures && !is_worse(observation, failures_.back())) return;
  failures_.insert(std::ranges::upper_bound(failures_, observation, is_worse), observation);
  failures_.resize(std::min(failures_.size(), listed_failures));
}

void Tally::add_error(double ulp) {
  std::size_t bin = 0;
  while (bin < model::sweep_bins.size() && ulp > top_of(bin)) ++bin;
  ++counts.histogram[bin];
}

void Tally::add_errors(std::span<const float> errors, float worst) {
  std::uint64_t left = errors.size();
  std::size_t bin = 0;
  for (; bin < model::sweep_bins.size() && !(worst <= top_of(bin)); ++bin) {
    const std::uint32_t above = count_above(errors, top_of(bin));
    counts.histogram[bin] += left - above;
    left = above;
  }
  counts.histogram[bin] += left;
}

void Tally::add_special(Special kind, double result, const numeric::FloatFormat& format) {
  model::SweepCensus& census = counts.specials[static_cast<std::size_t>(kind)];
  ++(std::isnan(result)                        ? census.nan
     : std::isinf(result)                      ? census.infinite
     : result == 0                             ? census.zero
     : std::fabs(result) < format.min_normal() ? census.subnormal
                                               : census.normal);
}

void Tally::add_specials(Special kind, std::span<const float> results, const numeric::FloatFormat& format) {
  model::SweepCensus& census = counts.specials[static_cast<std::size_t>(kind)];
  const std::array tops{0.0F, std::nextafter(static_cast<float>(format.min_normal()), 0.0F),
                        std::numeric_limits<float>::max(), INFINITY};
  const std::array fates{&census.zero, &census.subnormal, &census.normal, &census.infinite, &census.nan};
  // Nearly always all results are of one sort, which one pass shows.
  const auto [least, largest] = magnitudes(results);
  std::uint64_t left = results.size();
  for (std::size_t i = 0; i < tops.size() && left > 0; ++i) {
    const std::uint64_t above = !(least <= tops.at(i))  ? left
                                : largest <= tops.at(i) ? 0
                                                        : count_above(results, tops.at(i));
    *fates.at(i) += left - above;
    left = above;
  }
  census.nan += left;
}

model::SweepFigures Tally::figures(const std::function<model::SweepCase(const Observation&)>& confirm) const {
  model::SweepFigures part = counts;
  for (const auto& [from, observation] : binades_) {
    const model::SweepCase& found = part.worst.emplace_back(confirm(observation));
    if (from != 0) part.binades.push_back({.from = from, .max_ulp = found.ulp, .at = found.at});
  }
  if (worst_abs_) part.worst_abs.push_back(confirm(*worst_abs_));
  if (beyond_bound_) part.worst_beyond_bound.push_back(confirm(*beyond_bound_));
  for (const Observation& failure : failures_) part.failures.emplace_back(confirm(failure)).legal = !failure.escapes;
  return part;
}

}  // namespace glparity::sweeps
