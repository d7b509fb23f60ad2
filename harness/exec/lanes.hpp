#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace glparity::exec {

/// A lane is one invocation of a batch. Lanes are computed a chunk at a time, and idle chunks are skipped.
inline constexpr std::uint32_t chunk_lanes = 16;
inline constexpr std::uint16_t whole_chunk = 0xffff;

struct Chunk {
  std::uint16_t first;  ///< a multiple of `chunk_lanes`
  std::uint16_t bits;   ///< which lanes are on; never 0
};

/// A set of lanes, in order.
using Mask = std::vector<Chunk>;
using Chunks = std::span<const Chunk>;

template <class Visit>
void for_each_lane(Chunks chunks, Visit visit) {
  for (const Chunk chunk : chunks) {
    for (unsigned bits = chunk.bits; bits != 0; bits &= bits - 1) {
      visit(std::uint32_t{chunk.first} + static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
  }
}

/// Calls `visit(group, count)` for each group of `group_lanes` consecutive lanes that has any of them.
template <class Visit>
void for_each_group(Chunks chunks, std::uint32_t group_lanes, Visit visit) {
  std::uint32_t group = 0;
  std::uint32_t count = 0;
  for (const Chunk chunk : chunks) {
    for (unsigned bits = chunk.bits; bits != 0;) {
      const std::uint32_t lane = chunk.first + static_cast<std::uint32_t>(std::countr_zero(bits));
      if (lane >= (group + 1) * group_lanes) {
        if (count != 0) visit(group, count);
        group = lane / group_lanes;
        count = 0;
      }
      const unsigned own = bits & ((1U << std::min(((group + 1) * group_lanes) - chunk.first, chunk_lanes)) - 1);
      count += own == whole_chunk ? chunk_lanes : static_cast<std::uint32_t>(std::popcount(own));
      bits ^= own;
    }
  }
  if (count != 0) visit(group, count);
}

inline bool contains(Chunks chunks, std::uint32_t lane) {
  const std::uint32_t first = lane / chunk_lanes * chunk_lanes;
  const auto chunk = std::ranges::lower_bound(chunks, first, {}, &Chunk::first);
  return chunk != chunks.end() && chunk->first == first && ((chunk->bits >> (lane - first)) & 1) != 0;
}

inline std::size_t count_lanes(Chunks chunks) {
  std::size_t count = 0;
  for (const Chunk chunk : chunks) count += chunk.bits == whole_chunk ? chunk_lanes : std::popcount(chunk.bits);
  return count;
}

inline std::uint32_t first_lane(Chunks chunks) {
  return chunks.front().first + static_cast<std::uint32_t>(std::countr_zero(chunks.front().bits));
}

inline std::array<Chunk, 1> single_lane(std::uint32_t lane) {
  return {Chunk{static_cast<std::uint16_t>(lane / chunk_lanes * chunk_lanes),
                static_cast<std::uint16_t>(1U << (lane % chunk_lanes))}};
}

/// Appends a lane that comes after all those in `mask`.
inline void add_lane(Mask& mask, std::uint32_t lane) {
  const auto first = static_cast<std::uint16_t>(lane / chunk_lanes * chunk_lanes);
  if (mask.empty() || mask.back().first != first) mask.push_back({first, 0});
  mask.back().bits |= static_cast<std::uint16_t>(1U << (lane % chunk_lanes));
}

/// Appends a chunk that comes after all those in `mask`, unless it is empty.
inline void add_chunk(Mask& mask, std::uint16_t first, unsigned bits) {
  if (bits != 0) mask.push_back({first, static_cast<std::uint16_t>(bits)});
}

/// A value in every lane. One that is the same in all is kept as one chunk, and computed once.
struct Register {
  const std::byte* data = nullptr;  ///< the one chunk, or the lanes
  std::size_t lane_mask = 0;        ///< 0 if uniform, else all ones
  std::byte* storage = nullptr;     ///< room for the one chunk, then for the lanes

  static constexpr std::size_t uniform_bytes = std::size_t{chunk_lanes} * 8;

  [[nodiscard]] bool is_uniform() const { return lane_mask == 0; }

  template <class T>
  [[nodiscard]] const T* from(std::size_t lane) const {
    return reinterpret_cast<const T*>(data) + (lane & lane_mask);
  }
  template <class T>
  [[nodiscard]] T at(std::size_t lane) const {
    T value;
    std::memcpy(&value, from<T>(lane), sizeof value);
    return value;
  }

  /// Where to write the next value.
  std::byte* make_uniform() {
    lane_mask = 0;
    data = storage;
    return storage;
  }
  std::byte* make_varying() {
    lane_mask = ~std::size_t{0};
    data = storage + uniform_bytes;
    return storage + uniform_bytes;
  }
};

/// The chunk to compute for a uniform result.
inline constexpr Chunk uniform_chunk{0, whole_chunk};

}  // namespace glparity::exec
