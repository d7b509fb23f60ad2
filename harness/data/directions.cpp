#include "harness/data/directions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/data/random.hpp"

namespace glparity::data {
namespace {

constexpr std::uint64_t max_direction_tries = 4096;

double squared_length(const Direction& vector) {
  return std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0);
}

}  // namespace

std::optional<Direction> normalized(Direction vector) {
  const double length = std::sqrt(squared_length(vector));
  if (length == 0 || !std::isfinite(length)) return std::nullopt;
  for (double& component : vector) component /= length;
  return vector;
}

DirectionSampler::DirectionSampler(std::vector<std::pair<double, double>> bounds) : bounds_(std::move(bounds)) {
  for (auto& [low, high] : bounds_) {
    low = std::max(low, -1.0);
    high = std::min(high, 1.0);
  }
  if (!find(0, false)) return;
  // Each component is 0, 1 or -1. Those with the most zeros come first.
  std::uint64_t patterns = 1;
  for (std::size_t i = 0; i < bounds_.size(); ++i) patterns *= 3;
  for (std::uint64_t pattern = 1; pattern < patterns; ++pattern) {
    Direction vector{};
    for (std::uint64_t i = 0, rest = pattern; rest != 0; ++i, rest /= 3)
      vector.at(i) = std::array{0.0, 1.0, -1.0}.at(rest % 3);
    if (admits(normalized(vector))) specials_.push_back(*normalized(vector));
  }
  std::ranges::stable_sort(specials_, {}, [](const Direction& vector) { return -std::ranges::count(vector, 0.0); });
  specials_.push_back(*find(0, false));
}

bool DirectionSampler::admits(const std::optional<Direction>& direction) const {
  for (std::size_t i = 0; direction && i < bounds_.size(); ++i) {
    if (!(direction->at(i) >= bounds_[i].first && direction->at(i) <= bounds_[i].second)) return false;
  }
  return direction.has_value();
}

/// Points of a ball have every direction alike. They are drawn from the box around the cone of the bounds.
std::optional<Direction> DirectionSampler::find(std::uint64_t bits, bool grazing) const {
  for (std::uint64_t attempt = 0; attempt < max_direction_tries; ++attempt) {
    Direction vector{};
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      const std::uint64_t own = random_bits(bits, (attempt * 4) + i);
      const double low = std::min(bounds_[i].first, 0.0);
      const double high = std::max(bounds_[i].second, 0.0);
      vector.at(i) = low + (static_cast<double>(own >> 11U) * 0x1p-53 * (high - low));
      if (grazing && (own & 1U) != 0) vector.at(i) = std::ldexp(vector.at(i), -static_cast<int>((own >> 1U) % 24));
    }
    if (squared_length(vector) <= 1 && admits(normalized(vector))) return normalized(vector);
  }
  return std::nullopt;
}

Direction DirectionSampler::draw(std::uint64_t sample, std::uint64_t bits) const {
  return find(bits, sample % 4 == 3).value_or(specials_[bits % specials_.size()]);
}

}  // namespace glparity::data
