#include "harness/analysis/simulated/spread.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>

#include "harness/numeric/float_format.hpp"

namespace glparity::simulated {

using numeric::Number;
using numeric::Scalar;
using references::Fields;
using references::infinity;

namespace {

/// The float whose bits an integer holds, if it does.
Number meaning_of(Number number, Fields fields) {
  if (fields != Fields::float_bits || is_float(number.type)) return number;
  return {size_of(number.type) == 4 ? Scalar::f32 : Scalar::f64, number.bits};
}

bool is_packed(Fields fields) { return fields != Fields::whole && fields != Fields::float_bits; }

/// Calls `visit` with the shift and the mask of each field of a packed word.
template <class Visit>
void for_each_packed_field(Fields fields, Visit visit) {
  const int width = fields == Fields::bytes ? 8 : 16;
  for (int shift = 0; shift < 32; shift += width) visit(shift, (std::uint64_t{1} << width) - 1);
}

/// Where a field stands among the values that it can have. The two zeros of a half stand in one place.
double position_of(std::uint64_t field, Fields fields) {
  const bool is_negative = fields == Fields::half_floats && (field & references::half_sign) != 0;
  return is_negative ? -static_cast<double>(field ^ references::half_sign) : static_cast<double>(field);
}

/// The least and the largest code within `away` of a field's.
std::array<std::uint64_t, 2> codes_around(std::uint64_t field, double away, std::uint64_t mask, Fields fields) {
  const bool is_half = fields == Fields::half_floats;
  const std::uint64_t sign = is_half ? references::half_sign : 0;
  const auto code = static_cast<double>(field & ~sign);
  const auto low = static_cast<std::uint64_t>(std::max(code - away, 0.0));
  const auto high = static_cast<std::uint64_t>(std::min(code + away, static_cast<double>(mask & ~sign)));
  if (low == 0) return {0, high | sign};  // a half may then have either sign
  return {low | (field & sign), high | (field & sign)};
}

/// The nearest value of the type that is no further than `radius` from `centre`, on that side.
Number bound_at(Number centre, double radius, double side) {
  const double bound = centre.to_double() + (side * radius);
  return radius == 0 || !std::isfinite(centre.to_double()) ? centre : Number::from_double(centre.type, bound);
}

}  // namespace

double distance(Number value, Number own, Fields fields) {
  // Texels come by the million, and differ at random: this has no branch on that.
  if (value.type == Scalar::u32 && own.type == Scalar::u32 && fields == Fields::whole)
    return std::fabs(static_cast<double>(value.as<std::uint32_t>()) - own.as<std::uint32_t>());
  if (value == own) return 0;
  if (is_packed(fields)) {
    double largest = 0;
    for_each_packed_field(fields, [&](int shift, std::uint64_t mask) {
      largest = std::max(largest, std::fabs(position_of((value.bits >> shift) & mask, fields) -
                                            position_of((own.bits >> shift) & mask, fields)));
    });
    return largest;
  }
  const double x = meaning_of(value, fields).to_double();
  const double y = meaning_of(own, fields).to_double();
  // Large 64-bit integers may differ and yet be one double.
  if (!is_float(meaning_of(own, fields).type)) return std::max(std::fabs(x - y), value.type == own.type ? 1.0 : 0.0);
  if (x == y || (std::isnan(x) && std::isnan(y))) return 0;
  return std::isfinite(x) && std::isfinite(y) ? std::fabs(x - y) : infinity;
}

ranges::Allowed clipped(ranges::Allowed spread, const ranges::Allowed& allowed) {
  if (spread.anything) return allowed;
  spread.origin = allowed.origin;
  if (allowed.anything || is_packed(allowed.fields)) return spread;
  const auto value = [&](Number bound) { return meaning_of(bound, allowed.fields).to_double(); };
  spread.low = std::ranges::max(spread.low, allowed.low, {}, value);
  spread.high = std::ranges::min(spread.high, allowed.high, {}, value);
  return spread;
}

Spread::Spread(Simulation& simulation, Disturbance disturbance)
    : simulation_(simulation), disturbance_(disturbance), plain_(memories_of(simulation.plain())) {
  simulation.prepare(drivers_for(disturbance));
  for (const Driver& driver : drivers_for(disturbance)) runs_.push_back(memories_of(simulation.run(driver).finished));
}

Spread::Memories Spread::memories_of(const runtime::Job& job) {
  Memories memories;
  for (const auto& memory : job.memories) memories.push_back(memory->read());
  return memories;
}

Number Spread::load(const Memories& memories, const Spot& spot) {
  return Number::load(spot.place.type, &memories[spot.place.memory][spot.place.offset]);
}

double Spread::least_radius(Number centre, Fields fields) { return radius_for(0, centre, fields); }

double Spread::radius_for(double reach, Number centre, Fields fields) {
  const Number meant = meaning_of(centre, fields);
  // A whole number that moves by 1 has only crossed a step.
  if (!is_float(meant.type)) return reach <= 1 ? reach : 1 + (margin * (reach - 1));
  const double value = meant.to_double();
  return margin * std::max(reach, std::isfinite(value) ? numeric::format_of(meant.type).ulp(value) : 0);
}

[[gnu::flatten]] Spread::Reach Spread::reach_of(const Spot& spot) const {
  const Number own = centre(spot);
  Reach reach;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    const double away = distance(load(runs_[run], spot), own, spot.fields);
    reach.second = std::max(reach.second, std::min(away, reach.largest));
    reach.run = away > reach.largest ? run : reach.run;
    reach.largest = std::max(reach.largest, away);
  }
  return reach;
}

double Spread::radius(const Spot& spot) const { return radius_for(reach_of(spot).largest, centre(spot), spot.fields); }

ranges::Allowed Spread::around(const Spot& spot) const { return range_around(centre(spot), radius(spot), spot.fields); }

ranges::Allowed range_around(Number own, double away, Fields fields) {
  const Number meant = meaning_of(own, fields);
  ranges::Allowed range{.low = own,
                        .high = own,
                        .fields = fields,
                        .anything = std::isinf(away) || std::isnan(meant.to_double()),
                        .written = ranges::Allowed::Written::yes,
                        .computed = true};
  if (range.anything) return range;
  if (!is_packed(fields)) {
    range.low.bits = bound_at(meant, away, -1).bits;
    range.high.bits = bound_at(meant, away, 1).bits;
    return range;
  }
  range.low.bits = range.high.bits = 0;
  for_each_packed_field(fields, [&](int shift, std::uint64_t mask) {
    const auto [low, high] = codes_around((own.bits >> shift) & mask, away, mask, fields);
    range.low.bits |= low << shift;
    range.high.bits |= high << shift;
  });
  return range;
}

void Comparison::leave_out(const Spot& spot, const Spread::Reach& reach, double most_radius) {
  const double of_others = Spread::radius_for(reach.second, spread_.centre(spot), spot.fields);
  if (of_others > most_radius || reach.largest <= of_others || std::isinf(reach.largest)) return;
  if (drivers_for(spread_.disturbance_)[reach.run].contrary) return;  // no sample of what is usual
  ++left_out_[reach.run];
  usual_distance_ = std::max(usual_distance_, reach.largest);
}

void Comparison::add_unjudged(const Spot& spot, double radius) { leave_out(spot, spread_.reach_of(spot), radius); }

void Comparison::add(std::uint64_t tag, const Spot& spot, Number value, double slack) {
  const Number centre = spread_.centre(spot);
  const Spread::Reach reach = spread_.reach_of(spot);
  leave_out(spot, reach, infinity);
  const double radius = Spread::radius_for(reach.largest, centre, spot.fields);
  const double away = distance(value, centre, spot.fields) - slack;
  if (away > radius) suspects_.push_back({{tag, radius == 0 ? away : away / radius}, spot, away, radius});
}

void Comparison::append(const Comparison& later) {
  suspects_.insert(suspects_.end(), later.suspects_.begin(), later.suspects_.end());
  std::ranges::transform(left_out_, later.left_out_, left_out_.begin(), std::plus());
  usual_distance_ = std::max(usual_distance_, later.usual_distance_);
}

Comparison::Outcome Comparison::conclude() const {
  const std::uint64_t usual = std::ranges::max(left_out_);
  std::vector<Suspect> open = suspects_;
  Outcome outcome;
  const auto are_many = [&] { return open.size() > (2 * usual) + 3; };
  const auto excuse = [&](auto is_excused) {
    std::erase_if(open, [&](const Suspect& suspect) {
      if (is_excused(suspect)) outcome.excused.push_back(suspect.escape);
      return is_excused(suspect);
    });
  };
  // Many escapes are by chance only if one jump lies behind them all, and then a run that crosses it explains many.
  constexpr int most_fruitless_runs = 4;
  int fruitless_runs = 0;
  for (const Driver& driver : loud_drivers_for(spread_.disturbance_)) {
    if (open.empty() || (are_many() && fruitless_runs >= most_fruitless_runs)) break;
    if (driver.loudness > usual_loudness && (are_many() || !spread_.simulation_.has_jumps())) break;
    const Spread::Memories loud = Spread::memories_of(spread_.simulation_.run(driver).finished);
    for (Suspect& suspect : open) {
      const double away = distance(Spread::load(loud, suspect.spot), spread_.centre(suspect.spot), suspect.spot.fields);
      suspect.loudest = std::max(suspect.loudest, away);
    }
    const std::size_t before = open.size();
    // Louder errors move it out of all proportion, and far enough.
    excuse([&driver](const Suspect& suspect) {
      return suspect.loudest > driver.loudness * suspect.radius && Spread::margin * suspect.loudest >= suspect.distance;
    });
    if (2 * open.size() > before) ++fruitless_runs;
    // Where errors jump, they need not grow with the loudness.
    const double reach = usual > 0 ? 2 : 1;
    if (!are_many()) excuse([reach](const Suspect& suspect) { return reach * suspect.loudest >= suspect.distance; });
  }
  const auto is_usual = [this](const Suspect& suspect) { return suspect.distance <= Spread::margin * usual_distance_; };
  if (open.size() <= 2 * usual && std::ranges::all_of(open, is_usual)) excuse(is_usual);
  for (const Suspect& suspect : open) outcome.misses.push_back(suspect.escape);
  return outcome;
}

}  // namespace glparity::simulated
