#pragma once

#include <cstdint>
#include <string_view>

#include "harness/numeric/scalar.hpp"

namespace glparity::data {

/// SplitMix64, addressed by position: the same on every machine, and a longer buffer keeps a shorter one's values.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + ((index + 1) * 0x9e3779b97f4a7c15U);
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// So that two buffers without a seed still differ.
constexpr std::uint64_t seed_from_name(std::string_view name) {
  std::uint64_t seed = 0;
  for (const char c : name) seed = random_bits(seed, static_cast<unsigned char>(c));
  return seed;
}

/// Uniform in [low, high] for integers and in [low, high) for floats. Both have the same type.
numeric::Number uniform_number(std::uint64_t bits, numeric::Number low, numeric::Number high);

}  // namespace glparity::data
