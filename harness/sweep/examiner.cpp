#include "harness/sweep/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "harness/judge/analysis.hpp"
#include "harness/judge/reach.hpp"
#include "harness/judge/widths.hpp"
#include "harness/sweep/call_shape.hpp"
#include "harness/sweep/curve.hpp"

namespace glparity::sweeps {

using model::SweepCase;
using numeric::Number;
using numeric::Scalar;
using ranges::Allowed;
using references::Authority;

namespace {

/// Enough to spread the cost of starting the model.
constexpr std::size_t most_doubts = 4096;
/// A poor approximation is wrong on billions of inputs. Of each part only so many, and the worst, go to the model.
constexpr std::size_t most_examined_failures = 256;

/// Those of the observations, in their order. The components of one result share theirs.
std::vector<Point> points_of(std::span<const Observation> observations) {
  std::vector<Point> points(observations.size());
  std::ranges::transform(observations, points.begin(), &Observation::point);
  points.erase(std::ranges::unique(points).begin(), points.end());
  return points;
}

/// Calls `visit` with each observation and its own among what `compute` gives for their points.
void for_each_answer(std::span<const Observation> observations, std::uint32_t components, auto compute, auto visit) {
  const std::vector<Point> points = points_of(observations);
  const auto answers = compute(points);
  for (std::size_t i = 0; const Observation& seen : observations) {
    if (seen.point != points[i]) ++i;
    visit(seen, answers[(i * components) + seen.component]);
  }
}

const references::Accuracy* bounded_rule(const Question& question, const Subject& subject) {
  if (!question.operation || subject.type != Scalar::f32 || subject.precision != numeric::Precision::high)
    return nullptr;
  using references::Rules;
  const references::Op op = *question.operation;
  // Vulkan gives these a formula.
  if (subject.module->vulkan && (op == references::Op::asin || op == references::Op::acos)) return nullptr;
  const references::Accuracy* const rule =
      references::accuracy_of(op, subject.module->vulkan ? Rules::vulkan : Rules::glsl);
  return rule != nullptr && rule->bound != nullptr ? rule : nullptr;
}

std::string bound_of(Authority authority) {
  if (authority == Authority::specification) return "the specification's bound";
  if (authority == Authority::vulkan) return "Vulkan's bound";
  return authority == Authority::deqp ? "dEQP's bound" : "glparity's own bound";
}

}  // namespace

Examiner::Examiner(const Question& question, const Subject& subject, exact::ExactFunction& exact)
    : question_(question),
      subject_(subject),
      exact_(exact),
      rule_(bounded_rule(question, subject)),
      format_(subject.format()),
      leeway_{&format_, true},
      by_tolerance_(question.sweep.tolerance.is_set()),
      has_reference_(!question.sweep.against.empty()),
      min_normal_(format_.min_normal()),
      max_(format_.max()),
      exacts_(subject.components) {
  for (std::size_t i = 0; const Axis& axis : question.axes) {
    least_normal_.at(i++) = numeric::is_float(axis.type) ? subject.least_normal(axis) : 0;
  }
}

std::span<const Exact> Examiner::exact_at(const Point& point) {
  const Arguments arguments(question_.axes, point);
  if (numeric::size_of(subject_.type) == 8) {
    std::ranges::transform(exact_.real(arguments), exacts_.begin(), exact_of);
  } else {
    std::ranges::transform(exact_.approximate(arguments), exacts_.begin(), [](double value) { return Exact{value}; });
  }
  return exacts_;
}

Observation Examiner::observe(const Point& point, std::uint32_t component, Number actual, Exact exact) const {
  const judge::Deviation error = judge::deviation(actual, exact, format_);
  return {point, component, actual, exact, error.ulp, error.abs};
}

std::optional<Special> Examiner::special_input(const Point& point) const {
  std::optional<Special> first;
  for (std::size_t i = 0; i < question_.axes.size(); ++i) {
    const double x = std::fabs(Number{question_.axes[i].type, point[i]}.to_double());
    if (x >= least_normal_[i] && x < HUGE_VAL) continue;
    const Special kind = std::isnan(x)   ? Special::nan_input
                         : std::isinf(x) ? Special::infinite_input
                         : x > 0         ? Special::subnormal_input
                                         : Special::zero_input;
    first = std::min(first.value_or(kind), kind);
  }
  return first;
}

std::optional<Special> Examiner::special(const Observation& observation) const {
  if (const std::optional<Special> kind = special_input(observation.point)) return kind;
  const double magnitude = std::fabs(observation.exact.value);
  if (magnitude >= min_normal_ && magnitude <= max_) return std::nullopt;
  return std::isnan(magnitude) ? Special::outside_domain : magnitude > max_ ? Special::overflow : Special::underflow;
}

double Examiner::binade_of(const Point& point) const {
  const Scalar type = question_.axes.front().type;
  constexpr std::uint64_t sign_and_exponent = 0xfffULL << 52;
  const auto bits = std::bit_cast<std::uint64_t>(Number{type, point[0]}.to_double());
  return numeric::is_float(type) ? std::bit_cast<double>(bits & sign_and_exponent) : 0;
}

bool Examiner::examine(const Observation& observation) {
  judge(observation);
  if (!numeric::is_float(subject_.type)) return false;
  if (const std::optional<Special> kind = special(observation)) {
    tally.add_special(*kind, observation.actual.to_double(), format_);
    return false;
  }
  tally.add_error(observation.ulp);
  tally.offer(binade_of(observation.point), observation);
  tally.offer_abs(observation);
  return true;
}

void Examiner::judge(const Observation& observation) {
  if (!by_tolerance_ && has_reference_) return doubt(observation);
  if (std::isnan(observation.exact.value) || special_input(observation.point) == Special::nan_input) {
    ++tally.counts.undefined;
  } else if (by_tolerance_) {
    hold_to_tolerance(observation);
  } else if (!is_neighbour(observation) && !is_flushed(observation)) {
    doubt(observation);
  }
}

bool Examiner::meets(const Observation& observation, double slack) const {
  return judge::meets(question_.sweep.tolerance, observation.actual, observation.exact,
                      {leeway_.format, leeway_.flushes, slack});
}

void Examiner::add_misses(const Observation& worst, std::uint64_t count) {
  tally.add_failures(worst, count);
  if (++misses_ <= most_examined_failures) doubts_.push_back(worst);
}

void Examiner::hold_to_tolerance(const Observation& observation) {
  const double slack = numeric::is_float(subject_.type) ? resolution + (observation.ulp * 0x1p-22) : 0;
  if (meets(observation, slack) || is_flushed(observation)) return;
  // Beside a power of two a double may also have the wrong one of the two gaps.
  const double magnitude = std::fabs(observation.exact.value);
  const bool gap_is_open = format_.ulp(magnitude * (1 - 0x1p-40)) != format_.ulp(magnitude * (1 + 0x1p-40));
  const bool is_close = meets(observation, -slack - (gap_is_open ? observation.ulp / 2 : 0));
  if (!is_close || !meets(confirmed(observation), 0)) add_misses(observation);
}

bool Examiner::is_neighbour(const Observation& observation) const {
  if (!numeric::is_float(subject_.type)) return observation.ulp == 0;
  if (observation.ulp < 0.25 && subject_.precision == numeric::Precision::high) return true;
  if (!(observation.ulp < 1 - resolution) || subject_.type == Scalar::f64) return false;
  const double unit = observation.exact.ulp(format_);
  const double steps = observation.exact.value / unit;
  const double value = observation.actual.as<float>();
  return std::isinf(value) || (value >= std::floor(steps) * unit && value <= std::ceil(steps) * unit);
}

/// GLSL lets a driver take any subnormal for 0: a result, or an argument.
bool Examiner::is_flushed(const Observation& observation) {
  if (!numeric::is_float(subject_.type)) return false;
  if (std::fabs(observation.exact.value) < min_normal_ && observation.actual.to_double() == 0) return true;
  Point point = observation.point;
  for (std::size_t i = 0; i < question_.axes.size(); ++i) {
    const Scalar type = question_.axes[i].type;
    const double x = Number{type, point[i]}.to_double();
    if (std::fabs(x) < least_normal_[i]) point[i] = Number::from_double(type, x * 0).bits;
  }
  if (point == observation.point) return false;
  if (flushed_ != point) {
    const std::span<const Exact> exact = exact_at(point);
    at_flushed_.assign(exact.begin(), exact.end());
    flushed_ = point;
  }
  const Observation there =
      observe(point, observation.component, observation.actual, at_flushed_[observation.component]);
  if (!std::isnan(there.exact.value)) return by_tolerance_ ? meets(there, 0) : there.ulp == 0;
  ++tally.counts.undefined;
  return true;
}

void Examiner::doubt(const Observation& observation) {
  doubts_.push_back(observation);
  if (doubts_.size() == most_doubts) consult_model();
}

void Examiner::doubt_reference(const Observation& observation) {
  // The nearest float to the reference is then that of `cpu`, which every range holds.
  if (Number::from_double(subject_.type, observation.exact.value) == observation.actual &&
      !std::isnan(observation.exact.value))
    return;
  if (tally.counts.failed < most_examined_failures) return doubt(observation);
  tally.counts.failed_at_least = true;
}

bool Examiner::is_too_wide(double width, double magnitude) const {
  return judge::is_too_wide(width, std::max(magnitude, question_.scale));
}

double Examiner::bound_at(const Point& point, double exact) const {
  const double x = Number{question_.axes.front().type, point[0]}.to_double();
  return rule_->bound->at(references::arithmetic_of(subject_.type, subject_.precision), x, exact);
}

void Examiner::fail(const Observation& observation) {
  by_tolerance_ ? tally.list_failure(observation) : tally.add_failures(observation);
}

/// One float in 256 is a NaN, and a driver may differ from `cpu` on every one of them.
std::vector<Allowed> Examiner::ranges_at(std::span<const Point> points) {
  const auto is_nan = [](const Point& point) { return std::isnan(Number{Scalar::f32, point[0]}.as<float>()); };
  if (points.size() < 2 || question_.axes.size() != 1 || question_.axes.front().type != Scalar::f32 ||
      !std::ranges::all_of(points, is_nan))
    return subject_.allowed(points);
  if (!takes_nans_alike_) takes_nans_alike_ = takes_nans_alike(subject_);
  if (!*takes_nans_alike_) return subject_.allowed(points);
  const std::vector<Allowed> first = subject_.allowed(points.first(1));
  std::vector<Allowed> all;
  all.reserve(points.size() * first.size());
  for (std::size_t i = 0; i < points.size(); ++i) all.insert(all.end(), first.begin(), first.end());
  return all;
}

void Examiner::consult_model() {
  std::vector<Observation> unreached;
  std::vector<Observation> unbounded;
  for_each_answer(
      doubts_, subject_.components, [this](const auto& points) { return ranges_at(points); },
      [&](const Observation& seen, const Allowed& allowed) { settle(seen, allowed, unreached, unbounded); });
  doubts_.clear();
  settle_references(unreached);
  settle_unbounded(unbounded);
}

void Examiner::settle(Observation seen, const Allowed& allowed, std::vector<Observation>& unreached,
                      std::vector<Observation>& unbounded) {
  const bool is_held = has_reference_ || by_tolerance_;
  if (!allowed.admits(seen.actual)) {
    seen.escapes = !is_legal_in_other_order(seen);
    if (seen.escapes) fail(seen);
  } else if (is_held && (allowed.anything || judge::misses_finite(seen.actual, seen.exact.value))) {
    unbounded.push_back(seen);
  } else if (has_reference_ && !is_reachable(seen, allowed)) {
    unreached.push_back(seen);
  } else if (!by_tolerance_) {
    weigh(seen, allowed);
  }
}

bool Examiner::is_legal_in_other_order(const Observation& seen) const {
  return subject_.has_open_order && std::ranges::any_of(judge::other_operand_orders, [&](shader::OperandOrder order) {
           return subject_.allowed({&seen.point, 1}, ranges::Inputs::as_stored, order)[seen.component].admits(
               seen.actual);
         });
}

bool Examiner::is_reachable(const Observation& seen, const Allowed& allowed) const {
  const model::KnownValue reference{.number = Number::of(seen.exact.value), .defined = !std::isnan(seen.exact.value)};
  return judge::is_reachable(reference, allowed, question_.sweep.tolerance, leeway_);
}

void Examiner::weigh(const Observation& seen, const Allowed& allowed) {
  if (allowed.anything) {
    ++tally.counts.undefined;
  } else if (rule_ != nullptr && !special(seen) && seen.abs > bound_at(seen.point, seen.exact.value) &&
             confirmed(seen).abs > bound_at(seen.point, seen.exact.value)) {
    tally.add_beyond_bound(seen);
  } else if (!judge::is_judged(allowed, question_.scale)) {
    ++tally.counts.too_wide;
  }
}

void Examiner::settle_references(std::span<const Observation> unreached) {
  const auto as_written = [this](const auto& points) { return subject_.allowed(points, ranges::Inputs::as_written); };
  for_each_answer(unreached, subject_.components, as_written, [this](const Observation& seen, const Allowed& allowed) {
    if (!is_reachable(seen, allowed)) {
      ++tally.counts.unreachable;
      fail(seen);
    } else if (!by_tolerance_) {
      weigh(seen, allowed);
    }
  });
}

void Examiner::settle_unbounded(std::span<const Observation> unbounded) {
  const auto on_cpu = [this](const auto& points) { return subject_.run_on_cpu(points); };
  for_each_answer(unbounded, subject_.components, on_cpu, [this](const Observation& seen, Number plain) {
    const bool is_strict = question_.is_bounded() && special_input(seen.point) != Special::subnormal_input;
    if (judge::fails_as_not_finite(seen.actual, plain, seen.exact.value, is_strict)) {
      ++tally.counts.not_finite;
      fail(seen);
    } else if (!by_tolerance_) {
      ++tally.counts.undefined;
    }
  });
}

Observation Examiner::confirmed(const Observation& observation) {
  const references::Real& exact = exact_.real(Arguments(question_.axes, observation.point))[observation.component];
  return observe(observation.point, observation.component, observation.actual, exact_of(exact));
}

model::SweepFigures Examiner::finish() {
  if (std::exchange(misses_, 0) > most_examined_failures) {
    const auto place = [](const Observation& seen) { return std::tie(seen.point, seen.component); };
    for (const Observation& worst : tally.failures()) {
      if (std::ranges::find(doubts_, place(worst), place) == doubts_.end()) doubts_.push_back(worst);
    }
  }
  consult_model();
  return std::exchange(tally, {}).figures([this](const Observation& observation) {
    const Observation seen = confirmed(observation);
    return SweepCase{Arguments(question_.axes, seen.point).bits(),
                     describe(question_.axes, seen.point),
                     seen.component,
                     seen.actual,
                     seen.exact.value,
                     seen.ulp,
                     seen.abs};
  });
}

double Examiner::bound_ulp(const Point& point, std::span<const Allowed> ranges) {
  const model::Tolerance& tolerance = question_.sweep.tolerance;
  double widest = tolerance.ulp.value_or(0);
  for (std::size_t i = 0; const Exact& exact : exact_at(point)) {
    const Allowed& allowed = ranges[i++];
    const double reach =
        tolerance.is_set() ? std::max(tolerance.abs.value_or(0), tolerance.rel.value_or(0) * std::fabs(exact.value))
        : rule_ != nullptr ? bound_at(point, exact.value)
        : allowed.anything ? HUGE_VAL
                           : std::max(allowed.high.to_double() - exact.value, exact.value - allowed.low.to_double());
    if (std::isfinite(exact.value)) widest = std::max(widest, reach / exact.ulp(format_));
  }
  return widest;
}

void Examiner::annotate(model::SweepFigures& figures) {
  std::vector<Point> points;
  points.reserve(figures.failures.size() + figures.binades.size());
  for (const SweepCase& failure : figures.failures) points.push_back(parse_point(failure.at));
  for (const model::BinadeError& binade : figures.binades) points.push_back(parse_point(binade.at));
  const std::vector<Allowed> ranges = subject_.allowed(points);
  std::size_t next = 0;
  for (SweepCase& failure : figures.failures) {
    const Allowed& allowed = ranges[(next++ * subject_.components) + failure.component];

    failure.allowed =
        allowed.anything ? allowed.text() : fmt::format("{}, by {}", allowed.text(), bound_of(allowed.authority));
  }
  for (model::BinadeError& binade : figures.binades) {
    binade.bound_ulp = bound_ulp(points[next], std::span(ranges).subspan(next * subject_.components));
    ++next;
  }
  for (SweepCase& found : figures.worst_beyond_bound) {
    const double bound = bound_at(parse_point(found.at), found.exact) / format_.ulp(found.exact);
    found.allowed = fmt::format("{} of {:.3g} ULP", bound_of(rule_->authority), bound);
  }
}

}  // namespace glparity::sweeps
