#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "harness/base/mix.hpp"
#include "harness/numeric/scalar.hpp"

namespace glparity::data {

/// SplitMix64, addressed by position: the same on every machine, and a longer buffer keeps a shorter one's values.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  return base::mix(seed + ((index + 1) * 0x9e3779b97f4a7c15U));
}

/// So that two buffers without a seed still differ.
constexpr std::uint64_t seed_from_name(std::string_view name) {
  std::uint64_t seed = 0;
  for (const char c : name) seed = random_bits(seed, static_cast<unsigned char>(c));
  return seed;
}

/// Uniform in [low, high] for integers and in [low, high) for floats.
class Uniform {
 public:
  /// Both have the same type.
  Uniform(numeric::Number low, numeric::Number high);

  numeric::Number operator()(std::uint64_t bits) const;
  /// Of a 32-bit type: the values for the `random_bits` at `first`, `first + step`, ...
  void fill(std::span<std::uint32_t> words, std::uint64_t seed, std::uint64_t first, std::uint64_t step) const;

 private:
  static void fill_words(Uniform own, std::span<std::uint32_t> words, std::uint64_t seed, std::uint64_t first,
                         std::uint64_t step);
  [[nodiscard]] std::uint64_t integer_for(std::uint64_t bits) const;
  [[nodiscard]] double real_for(std::uint64_t bits) const;

  numeric::Number low_;
  std::uint64_t mask_;
  std::uint64_t span_;  ///< of integers
  double from_;
  double to_;
  double last_;  ///< the float before `to_`
};

inline numeric::Number uniform_number(std::uint64_t bits, numeric::Number low, numeric::Number high) {
  return Uniform(low, high)(bits);
}

}  // namespace glparity::data
