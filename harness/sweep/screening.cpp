#include "harness/sweep/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/check_judge.hpp"
#include "harness/judge/circumstances.hpp"
#include "harness/judge/compare.hpp"
#include "harness/judge/review.hpp"

namespace glparity::sweeps {

using analysis::Finding;

namespace {

bool zeros_would_pass(const Question& question, const Subject& subject, std::span<const Point> points) {
  const model::Tolerance& tolerance = question.sweep.tolerance;
  if (!tolerance.is_set()) return false;
  exact::ExactFunction exact = question.exact;
  bool expects_more = false;
  for (const Point& point : points) {
    for (const double value : exact.approximate(Arguments(question.axes, point))) {
      if (std::isnan(value)) continue;
      if (!judge::meets(tolerance, {subject.type, 0}, judge::Exact{value}, {&subject.format()})) return false;
      expects_more |= value != 0;
    }
  }
  return expects_more;
}

}  // namespace

Screening screen(const Question& question, Subject& subject, const judge::JudgeOptions& options) {
  Screening screening;
  judge::Facts& facts = screening.facts;
  const std::vector<Point> points = question.probes();
  const model::Plan plan{.job = subject.job_for(points),
                         .samples = analysis::Samples{.meant = std::vector<bool>(points.size(), question.is_bounded()),
                                                      .describe = [&](std::uint64_t sample) {
                                                        return describe(question.axes, points[sample]);
                                                      }}};
  judge::Analysis analysis(plan.job, {}, options.policy, plan.samples);
  const bool is_safe = judge::screen(plan, analysis, options, facts);
  std::vector<Finding>& found = facts.result.findings;
  subject.has_open_order = std::ranges::any_of(found, &Finding::depends_on_operand_order);
  if (!is_safe || !std::ranges::all_of(found, &Finding::warning)) return screening;
  screening.is_worth_running = true;
  if (const findings::Inspection* const inspection = options.policy.looks ? analysis.inspection() : nullptr) {
    screening.undefined_share = static_cast<double>(judge::count_undefined_samples(*inspection, options.policy)) /
                                static_cast<double>(points.size());
  }

  const model::Sweep& sweep = question.sweep;
  if (zeros_would_pass(question, subject, points)) {
    found.push_back(judge::weak_tolerance(sweep.call, sweep.tolerance, sweep.file.string(), sweep.line));
    options.policy.apply({&found.back(), 1});
  }
  return screening;
}

std::vector<model::Circumstance> circumstances_of(std::span<const model::SweepCase> failures, const Subject& subject,
                                                  const judge::JudgeOptions& options) {
  if (failures.empty()) return {};
  std::vector<Point> points(failures.size());
  std::ranges::transform(failures, points.begin(), parse_point, &model::SweepCase::at);
  const runtime::Job job = subject.job_for(points);
  judge::Analysis analysis(job, {}, options.policy);
  std::vector<model::Circumstance> circumstances = judge::find_circumstances(job, analysis, options);
  // No stray store is in question.
  std::erase_if(circumstances,
                [](const model::Circumstance& found) { return found.kind == model::Circumstance::Kind::unexamined; });

  const std::vector<ranges::Allowed> ranges = subject.allowed(points);
  const std::vector<numeric::Number> plain = subject.run_on_cpu(points);
  if (!std::ranges::equal(ranges, plain, &ranges::Allowed::admits)) circumstances.push_back(judge::cpu_escapes_too());
  return circumstances;
}

std::optional<model::Circumstance> find_cpu_miss(const Question& question, const Subject& subject,
                                                 const model::SweepFigures& figures) {
  const model::Sweep& sweep = question.sweep;
  if (sweep.against.empty()) return std::nullopt;
  std::vector<Point> points = question.probes();
  for (const auto* const cases : {&figures.failures, &figures.worst, &figures.worst_abs}) {
    std::ranges::transform(*cases, std::back_inserter(points), parse_point, &model::SweepCase::at);
  }
  exact::ExactFunction exact = question.exact;
  std::vector<model::KnownValue> known;
  analysis::Samples samples{.meant = std::vector<bool>(points.size(), question.is_bounded()),
                            .describe = [&](std::uint64_t sample) { return describe(question.axes, points[sample]); }};
  for (const Point& point : points) {
    const Arguments arguments(question.axes, point);
    for (const double value : exact.approximate(arguments)) {
      const bool is_real = numeric::is_float(subject.type);
      // A sweep lets 0 stand for a subnormal, and a double does not tell the last bits of a large integer.
      const bool asks = is_real ? std::fabs(value) >= subject.format().min_normal() : std::fabs(value) <= 0x1p53;
      known.push_back(
          {.number = is_real ? numeric::Number::of(value) : numeric::Number::from_double(subject.type, value),
           .defined = asks});
    }
    bool is_subnormal = false;
    for (std::size_t i = 0; i < question.axes.size(); ++i) {
      const double size = std::fabs(numeric::Number{question.axes[i].type, point.at(i)}.to_double());
      is_subnormal = is_subnormal || (size != 0 && size < subject.least_normal(question.axes[i]));
    }
    samples.subnormal.push_back(is_subnormal);
  }
  model::Tolerance tolerance = sweep.tolerance;
  // A sweep counts the ULP of mediump.
  if (tolerance.ulp) *tolerance.ulp *= subject.format().ulp(1) / numeric::format_of(subject.type).ulp(1);
  const model::Reference reference{
      .description = sweep.against, .values = [&](const runtime::Job&) { return known; }, .ideal = true};
  const model::Plan plan{.job = subject.job_for(points),
                         .checks = {{subject.result_view(points.size()), reference, tolerance}},
                         .samples = samples};
  judge::Analysis analysis(plan.job, {}, {}, plan.samples);
  if (analysis.yardstick() == nullptr) return std::nullopt;
  const judge::Facts facts =
      judge::examine(plan, *analysis.yardstick(), analysis, {.checks_only = true, .function = true});
  const auto miss = std::ranges::find(facts.complaints, judge::Symptom::inexact, &judge::Complaint::symptom);
  if (miss == facts.complaints.end()) return std::nullopt;
  const model::Mismatch& worst = miss->mismatches.front();
  return model::Circumstance{
      model::Circumstance::Kind::cpu_misses,
      fmt::format(
          "cpu is further from the reference than {}its rounding explains: at {} it gives {}, and the reference {}",
          tolerance.is_set() ? "that and " : "", worst.arguments, worst.spread, worst.expected->decimal())};
}

}  // namespace glparity::sweeps
