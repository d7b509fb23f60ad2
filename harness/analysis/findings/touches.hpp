#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/exec/storage.hpp"

namespace glparity::findings {

/// A lane, and a granule that it accesses. Where granules are words, only the first of a 64-bit value counts.
struct Touch {
  std::uint32_t lane;
  std::uint32_t word;
};

/// Lists the lanes of an access that are inside their space, in `room`. It spares each check the addresses.
inline std::span<Touch> touches_of(const exec::MemoryAccess& access, exec::Chunks lanes, std::vector<Touch>& room,
                                   bool only_first) {
  // On copies, as the compiler must otherwise assume that each write changes the originals.
  const exec::Storage storage = access.storage;
  const exec::Register index = access.index;
  const exec::MemoryAccess own{storage, index, access.word_stride, access.first_word, access.type, access.stored};
  const int shift = storage.granule_shift;
  const std::uint32_t count = shift == 2 || only_first ? 1 : std::max(size_of(access.stored) >> shift, 1U);
  room.resize(std::max(room.size(), lanes.size() * exec::chunk_lanes * count));
  Touch* end = room.data();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t address = own.address(lane);
    if (address == exec::MemoryAccess::outside) return;
    *end++ = {lane, address >> shift};
    for (std::uint32_t i = 1; i < count; ++i) *end++ = {lane, (address >> shift) + i};
  });
  return {room.data(), end};
}

}  // namespace glparity::findings
