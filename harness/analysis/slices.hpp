#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <span>

#include "harness/exec/dispatch.hpp"
#include "harness/exec/lane_kernels.hpp"

namespace glparity::analysis {

/// Two slices have met in one word, so the result depends on which came first. The state of the run is lost.
struct SlicesMeet : std::exception {};

/// Which slice has touched each cell of a memory that the dispatch writes; 0 for none.
struct Owners {
  std::uint64_t* by_eight_cells = nullptr;  ///< a byte for each; null if the dispatch only reads the memory
  int cell_shift = 2;                       ///< from an address to its cell, which is one word or four

  [[nodiscard]] std::uint32_t eight_of(std::uint32_t address) const { return address >> cell_shift >> 3; }
  [[nodiscard]] std::uint64_t byte_of(std::uint32_t address) const {
    return std::uint64_t{0xff} << (8 * ((address >> cell_shift) & 7));
  }
  /// Some `bytes` of eight cells, at the cost of one. Throws SlicesMeet.
  void claim(std::uint32_t eight, std::uint64_t bytes, std::uint8_t slice) const;
};

/// A run of consecutive batches, which may be on a thread of its own. It claims all that it touches. Until two claim
/// the same cell, none can see what another does.
struct Slice {
  std::size_t index = 0;
  std::uint64_t first_batch = 0;
  std::uint64_t end_batch = 0;
  std::span<const Owners> owners;  ///< by space

  /// Whether other slices may write that memory.
  [[nodiscard]] bool contests(std::uint32_t space) const {
    return !owners.empty() && owners[space].by_eight_cells != nullptr;
  }
  /// These two throw SlicesMeet.
  void claim(std::uint32_t space, exec::Location at) const {
    if (!contests(space)) return;
    const Owners& own = owners[space];
    own.claim(own.eight_of(at.address), own.byte_of(at.address), number());
    if (at.is_wide()) own.claim(own.eight_of(at.last()), own.byte_of(at.last()), number());
  }
  void claim(std::uint32_t space, const exec::MemoryAccess& access, std::span<const exec::Touch> touches) const;

 private:
  [[nodiscard]] std::uint8_t number() const { return static_cast<std::uint8_t>(index + 1); }
};

/// Whether the dispatch is large, and has nothing that is sure to make its slices meet.
bool suits_slices(const exec::CpuDispatch& dispatch);
/// Of a dispatch that suits them.
std::size_t slice_count(const exec::CpuDispatch& dispatch);

/// Where the slices begin, and whether they meet, does not depend on the number of threads. Throws what `run` does.
/// `pause` is called now and then while no slice is under way. No later slice gets at the words of those before it.
void for_each_slice(const exec::CpuDispatch& dispatch, unsigned threads, const std::function<void(const Slice&)>& run,
                    const std::function<void()>& pause = {});

}  // namespace glparity::analysis
