#pragma once

#include <cstdint>
#include <iterator>

#include "harness/data/random.hpp"

namespace glparity::random {

/// The same draws on every machine. C++ leaves the order of arguments open, so never draw twice in one call.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  std::uint64_t bits() { return data::random_bits(seed_, drawn_++); }
  std::uint64_t below(std::uint64_t count) { return bits() % count; }
  bool chance(std::uint64_t percent) { return below(100) < percent; }
  double real(double low, double high) { return low + ((high - low) * static_cast<double>(bits() >> 11) * 0x1p-53); }
  const auto& pick(const auto& choices) { return choices[below(std::size(choices))]; }

  /// Dice for another part of the stream, whose draws leave these as they are.
  Dice aside() {
    Dice other = *this;
    other.drawn_ = bits();
    return other;
  }

 private:
  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
};

}  // namespace glparity::random
