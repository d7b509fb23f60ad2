#include "harness/sweep/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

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

const references::Accuracy* bounded_rule(const Question& question, const Subject& subject) {
  if (!question.operation || subject.type != Scalar::f32 || subject.precision != numeric::Precision::high)
    return nullptr;
  const references::Accuracy* const rule = references::accuracy_of(*question.operation);
  return rule != nullptr && rule->bound != nullptr ? rule : nullptr;
}

std::string bound_of(Authority authority) {
  if (authority == Authority::specification) return "the specification's bound";
  return authority == Authority::deqp ? "dEQP's bound" : "glparity's own bound";
}

}  // namespace

Examiner::Examiner(const Question& question, const Subject& subject, exact::ExactFunction& exact)
    : question_(question),
      subject_(subject),
      exact_(exact),
      rule_(bounded_rule(question, subject)),
      format_(subject.format()),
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
  Observation seen{point, component, actual, exact};
  const Exact value = numeric::size_of(actual.type) == 8 && !numeric::is_float(actual.type)
                          ? exact_of(references::Real(actual))
                          : Exact{actual.to_double()};
  if (std::isfinite(value.value) && std::isfinite(exact.value)) {
    seen.abs = std::fabs((value.value - exact.value) + (value.rest - exact.rest));
    seen.ulp = numeric::is_float(actual.type) ? seen.abs / exact.ulp(format_) : seen.abs;
  } else if (!(std::fabs(exact.value) > max_ && value.value == exact.value * HUGE_VAL)) {
    seen.abs = seen.ulp = HUGE_VAL;
  }
  return seen;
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
  const model::Sweep& sweep = question_.sweep;
  if (!sweep.tolerance.is_set() && !sweep.against.empty()) return doubt(observation);
  if (std::isnan(observation.exact.value) || special_input(observation.point) == Special::nan_input) {
    ++tally.counts.undefined;
  } else if (sweep.tolerance.is_set()) {
    hold_to_tolerance(observation);
  } else if (!is_neighbour(observation) && !is_flushed(observation)) {
    doubt(observation);
  }
}

bool Examiner::meets(const Observation& observation, double slack) const {
  const model::Tolerance& tolerance = question_.sweep.tolerance;
  const double unit = observation.ulp == 0 ? 0 : observation.abs / observation.ulp;
  const double ulp = observation.ulp + slack;
  if (observation.ulp == 0 || std::isinf(observation.ulp)) return observation.ulp == 0;
  return ulp <= tolerance.ulp.value_or(tolerance.exact && is_float(subject_.type) ? 0.5 : 0) ||
         ulp * unit <=
             std::max(tolerance.abs.value_or(0), tolerance.rel.value_or(0) * std::fabs(observation.exact.value));
}

void Examiner::hold_to_tolerance(const Observation& observation) {
  const double slack = numeric::is_float(subject_.type) ? resolution + (observation.ulp * 0x1p-22) : 0;
  if (meets(observation, slack) || is_flushed(observation)) return;
  // Beside a power of two a double may also have the wrong one of the two gaps.
  const double magnitude = std::fabs(observation.exact.value);
  const bool gap_is_open = ulp_in(format_, magnitude * (1 - 0x1p-40)) != ulp_in(format_, magnitude * (1 + 0x1p-40));
  const bool is_close = meets(observation, -slack - (gap_is_open ? observation.ulp / 2 : 0));
  if (!is_close || !meets(confirmed(observation), 0)) tally.add_failures(observation);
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
  if (!std::isnan(there.exact.value)) return question_.sweep.tolerance.is_set() ? meets(there, 0) : there.ulp == 0;
  ++tally.counts.undefined;
  return true;
}

void Examiner::doubt(const Observation& observation) {
  doubts_.push_back(observation);
  if (doubts_.size() == most_doubts) consult_model();
}

bool Examiner::is_too_wide(double width, double magnitude) const {
  return width > std::max(magnitude, question_.scale) / 16;
}

double Examiner::bound_at(const Point& point, double exact) const {
  const double x = Number{question_.axes.front().type, point[0]}.to_double();
  return rule_->bound(references::arithmetic_of(subject_.type, subject_.precision), x, exact);
}

void Examiner::consult_model() {
  std::vector<Point> points(doubts_.size());
  std::ranges::transform(doubts_, points.begin(), &Observation::point);
  points.erase(std::ranges::unique(points).begin(), points.end());  // the components of one result
  const std::vector<Allowed> ranges = subject_.allowed(points);
  for (std::size_t i = 0; const Observation& seen : doubts_) {
    if (seen.point != points[i]) ++i;
    const Allowed& allowed = ranges[(i * subject_.components) + seen.component];
    if (allowed.anything) {
      ++tally.counts.undefined;
    } else if (!allowed.admits(seen.actual)) {
      tally.add_failures(seen);
    } else if (rule_ != nullptr && !special(seen) && seen.abs > bound_at(seen.point, seen.exact.value) &&
               confirmed(seen).abs > bound_at(seen.point, seen.exact.value)) {
      tally.add_beyond_bound(seen);
    } else if (numeric::is_float(subject_.type)
                   ? is_too_wide(allowed.high.to_double() - allowed.low.to_double(), std::fabs(seen.actual.to_double()))
                   : allowed.choices() > 3) {
      ++tally.counts.too_wide;
    }
  }
  doubts_.clear();
}

Observation Examiner::confirmed(const Observation& observation) {
  const references::Real& exact = exact_.real(Arguments(question_.axes, observation.point))[observation.component];
  return observe(observation.point, observation.component, observation.actual, exact_of(exact));
}

model::SweepFigures Examiner::finish() {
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
    failure.legal = allowed.admits(failure.actual);
    failure.allowed =
        allowed.anything ? allowed.text() : fmt::format("{}, by {}", allowed.text(), bound_of(allowed.authority));
  }
  for (model::BinadeError& binade : figures.binades) {
    binade.bound_ulp = bound_ulp(points[next], std::span(ranges).subspan(next * subject_.components));
    ++next;
  }
  for (SweepCase& found : figures.worst_beyond_bound) {
    const double bound = bound_at(parse_point(found.at), found.exact) / ulp_in(format_, found.exact);
    found.allowed = fmt::format("{} of {:.3g} ULP", bound_of(rule_->authority), bound);
  }
}

}  // namespace glparity::sweeps
