#include "harness/sweep/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace glparity::sweeps {

using model::BinadeError;
using model::Cause;
using model::Result;
using model::Status;
using model::SweepCase;
using model::SweepFigures;

namespace {

/// Of equal errors, the one at the lowest bits stands first.
void keep_worst(std::vector<SweepCase>& all, const std::vector<SweepCase>& more, double SweepCase::* error,
                std::size_t most = 1) {
  all.insert(all.end(), more.begin(), more.end());
  std::ranges::sort(all, [error](const SweepCase& a, const SweepCase& b) {
    return std::tie(b.*error, a.at, a.component) < std::tie(a.*error, b.at, b.component);
  });
  const auto is_same = [](const SweepCase& a, const SweepCase& b) {
    return a.at == b.at && a.component == b.component;
  };
  all.erase(std::unique(all.begin(), all.end(), is_same), all.end());
  all.resize(std::min(all.size(), most));
}

void add_binade(std::vector<BinadeError>& all, const BinadeError& binade) {
  const auto place = std::ranges::lower_bound(all, binade.from, {}, &BinadeError::from);
  if (place == all.end() || place->from != binade.from) {
    all.insert(place, binade);
  } else if (std::tie(place->max_ulp, binade.at) < std::tie(binade.max_ulp, place->at)) {
    *place = binade;
  }
}

void add_census(model::SweepCensus& all, const model::SweepCensus& part) {
  all = {part.kind,
         all.zero + part.zero,
         all.subnormal + part.subnormal,
         all.normal + part.normal,
         all.infinite + part.infinite,
         all.nan + part.nan};
}

void derive_headlines(SweepFigures& figures) {
  if (figures.worst.empty() || figures.worst_abs.empty() || figures.histogram.empty()) return;
  figures.max_ulp = figures.worst.front().ulp;
  figures.max_ulp_at = figures.worst.front().at;
  figures.max_abs = figures.worst_abs.front().abs;
  figures.max_abs_at = figures.worst_abs.front().at;
  figures.correctly_rounded = static_cast<double>(figures.histogram.front()) /
                              static_cast<double>(std::reduce(figures.histogram.begin(), figures.histogram.end()));
}

model::Mismatch mismatch_of(const SweepCase& failure, const SweepFigures& figures) {
  const bool is_real = numeric::is_float(failure.actual.type);
  return {.path = figures.components == 1 ? "result" : fmt::format("result.{}", "xyzw"[failure.component % 4]),
          .actual = failure.actual,
          .expected = numeric::Number::from_double(failure.actual.type, failure.exact),
          .allowed = failure.allowed,
          .error = is_real ? fmt::format("{:.6g} ULP, {:.3g} absolute", failure.ulp, failure.abs) : "",
          .arguments = failure.arguments};
}

void decide(Result& result, const SweepFigures& figures) {
  const std::string failed =
      fmt::format("{} of {} results", grouped(figures.failed), grouped(figures.inputs * figures.components));
  const bool all_legal = std::ranges::all_of(figures.failures, &SweepCase::legal);
  if (figures.failed > 0 && figures.tolerance.empty()) {
    result.fail(Cause::driver, fmt::format("{} of {} are outside the allowed range", failed, result.device));
  } else if (figures.failed > 0 && !all_legal) {
    result.fail(Cause::driver, fmt::format("{} of {} miss {}, and some are outside the allowed range", failed,
                                           result.device, figures.tolerance));
  } else if (figures.failed > 0) {
    result.fail(Cause::tolerance, fmt::format("{} miss {}; the worst are legal GLSL", failed, figures.tolerance));
  } else if (figures.inputs == 0) {
    result.conclude(Status::skip, "this part of the sweep has no inputs");
  } else if (result.judged == 0) {
    result.conclude(Status::inconclusive, "no input has a defined result; choose a range inside the domain");
  } else if (figures.too_wide > result.judged) {
    result.conclude(
        Status::inconclusive,
        "most results are inaccurate, in ranges too wide to judge by; narrow the range or give a tolerance");
  } else {
    result.conclude(Status::pass, "");
  }
}

}  // namespace

void add_figures(SweepFigures& all, const SweepFigures& part) {
  all.inputs += part.inputs;
  all.failed += part.failed;
  all.undefined += part.undefined;
  all.too_wide += part.too_wide;
  all.beyond_bound += part.beyond_bound;
  all.histogram.resize(std::max(all.histogram.size(), part.histogram.size()));
  for (std::size_t i = 0; i < part.histogram.size(); ++i) all.histogram[i] += part.histogram[i];
  all.specials.resize(std::max(all.specials.size(), part.specials.size()));
  for (std::size_t i = 0; i < part.specials.size(); ++i) add_census(all.specials[i], part.specials[i]);
  for (const BinadeError& binade : part.binades) add_binade(all.binades, binade);
  keep_worst(all.worst, part.worst, &SweepCase::ulp);
  keep_worst(all.worst_abs, part.worst_abs, &SweepCase::abs);
  keep_worst(all.worst_beyond_bound, part.worst_beyond_bound, &SweepCase::ulp);
  keep_worst(all.failures, part.failures, &SweepCase::ulp, listed_failures);
  derive_headlines(all);
}

void conclude_sweep(Result& result) {
  const SweepFigures& figures = result.sweep.value();
  result.unjudged = figures.undefined + figures.too_wide;
  result.judged = (figures.inputs * figures.components) - result.unjudged;
  result.mismatched = figures.failed;
  result.mismatches.clear();
  for (const SweepCase& failure : figures.failures) result.mismatches.push_back(mismatch_of(failure, figures));
  decide(result, figures);
  if (figures.inputs == 0) return;
  for (const std::string& line : summary_of(figures)) {
    result.message += (result.message.empty() ? "" : "\n") + line;
  }
}

bool merge_sweeps(Result& all, const Result& part) {
  if (!all.sweep || !part.sweep) return false;
  SweepFigures& figures = *all.sweep;
  const SweepFigures& more = *part.sweep;
  const auto identity = [](const SweepFigures& of) { return std::tuple(of.scope, of.tolerance, of.parts.size()); };
  if (figures.parts.empty() || identity(figures) != identity(more)) return false;
  std::string parts = figures.parts;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (more.parts[i] == '1' && std::exchange(parts[i], '1') == '1') return false;
  }
  figures.parts = std::move(parts);
  add_figures(figures, more);
  all.seconds += part.seconds;
  // A baseline's verdict on a part that failed also holds for the whole.
  if (part.fails_run() || (part.went_wrong() && !all.went_wrong())) {
    std::tie(all.expectation, all.reason, all.repeat) = std::tie(part.expectation, part.reason, part.repeat);
  }
  conclude_sweep(all);
  return true;
}

}  // namespace glparity::sweeps
