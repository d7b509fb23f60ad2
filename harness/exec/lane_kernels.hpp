#pragma once

#include <cstdint>

#include "harness/exec/lanes.hpp"
#include "harness/exec/options.hpp"

namespace glparity::exec {

/// Where the words of a space are, for the lanes of one batch: a lane's `word` is at `word * stride + bases[lane]`.
struct Storage {
  std::uint32_t* words = nullptr;
  std::uint32_t size = 0;  ///< the words that one lane sees
  std::uint32_t stride = 1;
  const std::uint32_t* bases = nullptr;  ///< null if all lanes share one copy

  static constexpr std::uint32_t outside = 0xffffffff;

  /// `outside` unless the `width` words from `word` on are all inside.
  [[nodiscard]] std::uint32_t address(std::uint32_t word, std::uint32_t width, std::size_t lane) const {
    if (word >= size || size - word < width) return outside;
    return (word * stride) + (bases == nullptr ? 0 : bases[lane]);
  }
};

/// A load or store of the word `index * scale + offset`.
struct MemoryAccess {
  const Storage& storage;
  const Register& index;
  std::uint32_t scale;
  std::uint32_t offset;

  [[nodiscard]] std::uint32_t word(std::size_t lane) const { return (index.at<std::uint32_t>(lane) * scale) + offset; }
  [[nodiscard]] std::uint32_t address(std::size_t lane, std::uint32_t width) const {
    return storage.address(word(lane), width, lane);
  }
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
  /// Sorts the lanes by a condition.
  void (*split)(const Register& condition, Chunks chunks, Mask& yes, Mask& no);
};

LaneKernels lane_kernels(InstructionSet set);

}  // namespace glparity::exec
