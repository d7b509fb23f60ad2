#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/exec/lane_kernels.hpp"

namespace glparity::exec {

/// Lists the lanes of an access that are inside their space, in `room`. It spares each check the addresses.
inline std::span<Touch> touches_of(const LaneKernels& kernels, const MemoryAccess& access, Chunks lanes,
                                   std::vector<Touch>& room, bool only_first) {
  // On copies, as the compiler must otherwise assume that each write changes the originals.
  const Storage storage = access.storage;
  const Register index = access.index;
  const MemoryAccess own{storage, index, access.word_stride, access.first_word, access.type, access.stored};
  const int shift = storage.granule_shift;
  const std::uint32_t count = shift == 2 || only_first ? 1 : std::max(size_of(access.stored) >> shift, 1U);
  room.resize(std::max(room.size(), lanes.size() * chunk_lanes * count));
  if (shift == 2 && size_of(access.stored) == word_bytes)
    return {room.data(), kernels.list_words(room.data(), access, lanes)};
  Touch* end = room.data();
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t address = own.address(lane);
    if (address == MemoryAccess::outside) return;
    *end++ = {lane, address >> shift};
    for (std::uint32_t i = 1; i < count; ++i) *end++ = {lane, (address >> shift) + i};
  });
  return {room.data(), end};
}

}  // namespace glparity::exec
