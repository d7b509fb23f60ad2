#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/data/random.hpp"

namespace glparity::explore {

/// The same choices on every machine, which the distributions of the standard library do not promise.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  std::size_t below(std::size_t count) { return data::random_bits(seed_, throws_++) % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  /// From 0 to below 1.
  double fraction() { return static_cast<double>(below(std::size_t{1} << 53)) * 0x1p-53; }

  template <class List>
  const auto& pick(const List& list) {
    return list[below(list.size())];
  }
  template <class T>
  void shuffle(std::vector<T>& list) {
    for (std::size_t i = list.size(); i > 1; --i) std::swap(list[i - 1], list[below(i)]);
  }

 private:
  std::uint64_t seed_;
  std::uint64_t throws_ = 0;
};

}  // namespace glparity::explore
