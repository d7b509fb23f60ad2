#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/exec/dispatch.hpp"

namespace glparity::findings {

/// The bytes that an access may touch, whatever its index: `width` of them at `first`, and again at every `stride`.
struct Footprint {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::uint64_t stride = 1;
  std::uint64_t width = 1;

  [[nodiscard]] bool contains(std::uint64_t offset) const {
    return offset >= first && offset < end && (offset - first) % stride < width;
  }
  [[nodiscard]] bool may_overlap(const Footprint& other) const;

  friend auto operator<=>(const Footprint&, const Footprint&) = default;
};

/// An access to memory that invocations share.
struct SharedAccess {
  const ir::Instruction* instruction;
  std::uint32_t block;
  std::size_t memory;  ///< that of the job, or for a shared space its number with all bits flipped
  Footprint footprint;

  [[nodiscard]] bool may_meet(const SharedAccess& other) const {
    return memory == other.memory && footprint.may_overlap(other.footprint);
  }
};

std::vector<SharedAccess> shared_accesses(const exec::CpuDispatch& dispatch);

}  // namespace glparity::findings
