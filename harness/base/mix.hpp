#pragma once

#include <cstdint>

namespace glparity::base {

/// SplitMix64's output function: each bit of the result depends on all of `bits`. Only 0 gives 0.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

}  // namespace glparity::base
