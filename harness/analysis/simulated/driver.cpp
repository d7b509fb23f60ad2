#include "harness/analysis/simulated/driver.hpp"

#include <vector>

#include "harness/base/mix.hpp"

namespace glparity::simulated {
namespace {

using enum Freedom;
using enum HalfRounding;
using enum Grouping;

constexpr std::uint32_t loud_driver_count = 8;
constexpr std::uint32_t louder_driver_count = 2;

/// Only runs in 32 bits show what `cpu` loses there, so two stay with them.
std::vector<Driver> rounding_drivers() {
  constexpr Freedoms wide{rounding, decimals};
  constexpr Freedoms narrow = wide.with({mediump});
  return {{.seed = 16, .freedoms = wide, .half_rounding = toward_zero, .contrary = true},
          {17, wide, away_from_zero},
          {18, narrow, nearest},
          {19, narrow},
          {20, narrow},
          {21, narrow}};
}

/// `cpu` itself stands for the drivers that give mediump 32 bits, so nearly all of these do not. Two round to
/// nearest, as NVIDIA does: in a loop, which constant is added last then decides the bias.
std::vector<Driver> legal_drivers() {
  constexpr Freedoms all{builtins, filtering, choices, rounding, mediump};
  return {
      {.seed = 0, .freedoms = all.without({mediump}).with({fusing}), .half_rounding = toward_zero, .contrary = true},

      {1, all.without({rounding}).with({fusing, regrouping, flushing}), nearest, by_sign},
      {2, all.with({splitting, regrouping, flushing}), nearest, backwards},
      {3, all.with({fusing})},
      {.seed = 4, .freedoms = all.with({fusing, regrouping, flushing}), .grouping = shuffled, .leans = true},
      {5, all.with({fusing})},
      {6, all.without({rounding}).with({fusing, regrouping}), nearest, interleaved},
      {7, all.with({fusing})}};
}

std::vector<Driver> made_loud(std::span<const Driver> drivers) {
  std::vector<Driver> loud;
  for (std::uint32_t i = 0; i < loud_driver_count; ++i) {
    const Driver& quiet = drivers[i % drivers.size()];
    loud.push_back({.seed = drivers.front().seed + 32 + i,
                    .freedoms = quiet.freedoms.with({rounding}),
                    .grouping = quiet.grouping,
                    .loudness = usual_loudness});
  }
  // The chance of crossing a jump grows with the error. In 16 bits, errors of this size would leave no value alone.
  for (std::uint32_t i = 0; i < louder_driver_count; ++i) {
    Driver louder = loud[i];
    louder.seed += loud_driver_count;
    louder.freedoms = louder.freedoms.without({mediump});
    louder.loudness *= usual_loudness;
    loud.push_back(std::move(louder));
  }
  return loud;
}

}  // namespace

std::uint64_t Driver::draw(std::uint64_t what) const { return base::mix(base::mix(seed + 1) + what); }

std::span<const Driver> drivers_for(Disturbance disturbance) {
  static const std::vector<Driver> of_rounding = rounding_drivers();
  static const std::vector<Driver> legal = legal_drivers();
  return disturbance == Disturbance::rounding ? of_rounding : legal;
}

std::span<const Driver> loud_drivers_for(Disturbance disturbance) {
  static const std::vector<Driver> of_rounding = made_loud(drivers_for(Disturbance::rounding));
  static const std::vector<Driver> legal = made_loud(drivers_for(Disturbance::legal));
  return disturbance == Disturbance::rounding ? of_rounding : legal;
}

}  // namespace glparity::simulated
