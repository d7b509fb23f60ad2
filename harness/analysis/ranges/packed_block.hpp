#pragma once

#include <array>
#include <cstdint>

#include "harness/analysis/ranges/range_column.hpp"

namespace glparity::ranges {

/// The ranges of a block of 32-bit scalars, cut down to what a Shadow keeps of them. Vector loops make and read these,
/// so that only copying is left to do a lane at a time.
struct alignas(RangeColumn::block_lanes * sizeof(std::uint32_t)) PackedBlock {
  static constexpr std::size_t lanes = RangeColumn::block_lanes;
  /// Longer sums are not packed.
  static constexpr std::uint32_t most_additions = 32767;

  /// In `kind`. Only for `ranged` do the other members mean anything.
  static constexpr std::uint32_t other = 0;   ///< it takes a whole Range
  static constexpr std::uint32_t copied = 1;  ///< it has the plain bits
  static constexpr std::uint32_t point = 2;   ///< a computed integer that is certain
  static constexpr std::uint32_t ranged = 3;

  using Words = std::array<std::uint32_t, lanes>;
  Words kind;
  Words low, high;  ///< values of the type
  Words size;       ///< a float
  Words origin, additions, authority, mixed;
  Words near;  ///< the `shape` of an integer that is Near, or 0
  std::array<std::int32_t, lanes> grain;
};

}  // namespace glparity::ranges
