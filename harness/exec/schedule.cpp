#include "harness/exec/schedule.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "harness/base/mix.hpp"

namespace glparity::exec {
namespace {

/// Each part of a group takes registers of its own, and a pass over the code.
constexpr std::uint32_t most_parts = 4;

}  // namespace

Schedule::Schedule(std::uint32_t seed, std::uint64_t stream)
    : seed_(seed),
      order_(seed == 1   ? Order::backwards
             : seed <= 2 ? Order::forwards
                         : Order::shuffled),
      state_(base::mix(base::mix(seed) + stream)) {}

std::uint64_t Schedule::below(std::uint64_t bound) { return base::mix(++state_) % bound; }

std::uint32_t Schedule::resident_groups() const { return order_ == Order::shuffled ? 8U >> (seed_ % 3) : 1; }

std::uint64_t Schedule::group_at(std::uint64_t place, std::uint64_t count) const {
  if (order_ != Order::shuffled) return order_ == Order::forwards ? place : count - 1 - place;
  // Steps of any size that has no factor in common with the count visit each group once. Small ones cannot overflow.
  std::uint64_t step = (base::mix(seed_) % 1024) + 1;
  while (std::gcd(step, count) != 1) ++step;
  return ((place * step) + (base::mix(seed_) % count)) % count;
}

std::vector<std::uint32_t> Schedule::cuts(std::uint32_t lanes, std::uint32_t unit) {
  const std::uint32_t units = (lanes + unit - 1) / unit;
  if (seed_ == 0 || units == 1) return {};
  std::vector<std::uint32_t> result;
  if (order_ == Order::shuffled) {
    for (std::uint64_t parts = below(most_parts); parts > 0; --parts) {
      result.push_back(static_cast<std::uint32_t>(below(units - 1) + 1) * unit);
    }
    std::ranges::sort(result);
  } else {
    // The first and the last invocation are often the ones that act for their group.
    result = {unit, units / 2 * unit, (units - 1) * unit};
  }
  result.erase(std::ranges::unique(result).begin(), result.end());
  return result;
}

std::uint64_t Schedule::slice() {
  // Mostly short, and now and then long enough to get far ahead.
  return order_ == Order::shuffled ? below(std::uint64_t{2} << below(7)) + 1
                                   : std::numeric_limits<std::uint64_t>::max();
}

std::uint32_t Schedule::first_of(std::uint32_t count) {
  if (order_ == Order::shuffled) return static_cast<std::uint32_t>(below(count));
  return order_ == Order::forwards ? 0 : count - 1;
}

}  // namespace glparity::exec
