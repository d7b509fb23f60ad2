#pragma once

#include <array>
#include <cstdint>

#include "harness/exec/lanes.hpp"
#include "harness/exec/options.hpp"
#include "harness/exec/storage.hpp"

namespace glparity::exec {

/// Lanes, sorted by a condition.
struct Partition {
  Mask yes;
  Mask no;
};

/// A lane, and a granule that it accesses. Where granules are words, only the first of a 64-bit value counts.
struct Touch {
  std::uint32_t lane;
  std::uint32_t word;
};

/// What moves values between lanes and memory, for one width of value.
struct MoveKernels {
  /// Fills whole chunks, with 0 for an address outside.
  void (*load)(std::byte* out, const MemoryAccess& access, Chunks chunks);
  void (*store)(const Register& data, const MemoryAccess& access, Chunks chunks);
  /// Copies whole chunks.
  void (*copy)(std::byte* out, const Register& from, Chunks chunks);
  /// Copies only the lanes that are on.
  void (*blend)(std::byte* out, const Register& from, Chunks chunks);
};

struct LaneKernels {
  MoveKernels narrow;  ///< 32 bits
  MoveKernels wide;    ///< 64 bits
  MoveKernels small;   ///< 8 or 16 in memory, and 32 in a register
  /// Sorts the lanes by a condition.
  void (*split)(const Register& condition, Chunks chunks, Mask& yes, Mask& no);
  /// As `narrow`, for the word of the access and the three after it, in a storage whose stride is 1.
  void (*load_four)(const std::array<std::byte*, 4>& out, const MemoryAccess& access, Chunks chunks);
  void (*store_four)(const std::array<Register, 4>& data, const MemoryAccess& access, Chunks chunks);
  /// Lists the lanes whose 32-bit access is inside, and gives the end of the list.
  Touch* (*list_words)(Touch* out, const MemoryAccess& access, Chunks chunks);

  [[nodiscard]] const MoveKernels& moves_of(numeric::Scalar type) const {
    return size_of(type) == 4 ? narrow : is_small(type) ? small : wide;
  }
};

LaneKernels lane_kernels(InstructionSet set);

}  // namespace glparity::exec
