#include "harness/sweep/figures.hpp"
#include "harness/judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace glparity::sweeps {

using judge::Symptom;
using model::BinadeError;
using model::Result;
using model::Status;
using model::SweepCase;
using model::SweepFigures;

namespace {

/// Results outside their range come before all others. Of equal errors, the one at the lowest bits stands first.
void keep_worst(std::vector<SweepCase>& all, const std::vector<SweepCase>& more, double SweepCase::* error,
                std::size_t most = 1) {
  all.insert(all.end(), more.begin(), more.end());
  std::ranges::sort(all, [error](const SweepCase& a, const SweepCase& b) {
    return std::tie(a.legal, b.*error, a.at, a.component) < std::tie(b.legal, a.*error, b.at, b.component);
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

/// The gravest thing that is wrong with the results, if anything is.
std::optional<judge::Complaint> complaint_about(const SweepFigures& figures, const Result& result) {
  const auto some = [&](std::uint64_t count) {
    return fmt::format("{}{} of {} results", figures.failed_at_least ? "at least " : "", grouped(count),
                       grouped(figures.inputs * figures.components));
  };
  const bool has_tolerance = !figures.tolerance.empty();
  const auto complaint = [&](Symptom symptom, std::uint64_t count, const std::string& what) {
    return judge::Complaint{
        symptom, has_tolerance ? fmt::format("{} miss {}, and some {}", some(figures.failed), figures.tolerance, what)
                               : fmt::format("{} {}", some(count), what)};
  };
  if (!std::ranges::all_of(figures.failures, &SweepCase::legal)) {
    return complaint(Symptom::escape, figures.failed - figures.unreachable - figures.not_finite,
                     fmt::format("of {} are outside the allowed range", result.device));
  }
  if (figures.not_finite > 0)
    return complaint(Symptom::not_finite, figures.not_finite,
                     "are NaN or infinite, here or on cpu, where the reference has a number");
  if (figures.unreachable > 0) {
    judge::Complaint found =
        complaint(Symptom::unreachable, figures.unreachable, "have a reference outside what the expression may return");
    found.advice = {has_tolerance
                        ? "the expression is further from the reference than the tolerance and all rounding together"
                        : "if the expression only approximates the reference, give the tolerance that it should meet"};
    return found;
  }
  if (figures.failed > 0)
    return judge::Complaint{
        Symptom::missed, fmt::format("{} miss {}; the worst are legal GLSL", some(figures.failed), figures.tolerance)};

  const auto miss =
      std::ranges::find(figures.circumstances, model::Circumstance::Kind::cpu_misses, &model::Circumstance::kind);
  if (miss != figures.circumstances.end() && !has_tolerance) {
    return judge::Complaint{
        Symptom::inexact,
        miss->text,
        {"if the expression only approximates the reference, give the tolerance that it should meet"}};
  }

  if (result.judged == 0)
    return judge::Complaint{Symptom::undecided, "no input has a defined result; choose a range inside the domain"};
  // A part may lie outside the domain although the whole does not.
  const double undefined =
      static_cast<double>(figures.undefined) / static_cast<double>(figures.inputs * figures.components);
  // The vector loops accept a right result without asking whether it was promised.
  const double most = std::max(is_complete(figures) ? undefined : 0, figures.undefined_probes);
  if (figures.bounded && most > 0.5) return judge::mostly_undefined(most);
  if (figures.too_wide <= result.judged) return std::nullopt;
  return judge::Complaint{
      Symptom::undecided,
      "most results are inaccurate, in ranges too wide to judge by; narrow the range or give a tolerance"};
}

}  // namespace

void add_figures(SweepFigures& all, const SweepFigures& part) {
  all.inputs += part.inputs;
  all.failed += part.failed;
  all.failed_at_least |= part.failed_at_least;
  all.unreachable += part.unreachable;
  all.not_finite += part.not_finite;
  for (const model::Circumstance& circumstance : part.circumstances) {
    if (std::ranges::count(all.circumstances, circumstance.kind, &model::Circumstance::kind) == 0)
      all.circumstances.push_back(circumstance);
  }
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
  const SweepFigures figures = result.sweep.value();
  if (figures.inputs == 0) return result.conclude(Status::skip, "this part of the sweep has no inputs");
  result.unjudged = figures.undefined + figures.too_wide;
  result.judged = (figures.inputs * figures.components) - result.unjudged;
  result.message.clear();
  judge::Facts facts{.circumstances = figures.circumstances};
  if (std::optional<judge::Complaint> complaint = complaint_about(figures, result)) {
    complaint->mismatched = figures.failed;
    for (const SweepCase& failure : figures.failures) complaint->mismatches.push_back(mismatch_of(failure, figures));
    facts.complaints.push_back(*std::move(complaint));
  }
  result.advice.clear();
  facts.result = std::move(result);
  result = judge::decide(std::move(facts)).result;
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
