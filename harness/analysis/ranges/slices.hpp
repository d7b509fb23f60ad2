#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <span>

#include "harness/analysis/ranges/range_state.hpp"

namespace glparity::ranges {

/// Two slices have met in one word, so the ranges depend on which came first. The state of the run is lost.
struct SlicesMeet : std::exception {};

/// Which slice has touched each cell of a memory that the dispatch writes; 0 for none.
struct Owners {
  std::uint8_t* by_cell = nullptr;  ///< null if the dispatch only reads the memory
  int cell_shift = 2;               ///< from an address to its cell, which is one word or four

  /// Throws SlicesMeet.
  void claim(std::uint32_t address, std::uint8_t slice) const {
    const std::atomic_ref owner(by_cell[address >> cell_shift]);
    std::uint8_t before = owner.load(std::memory_order_relaxed);
    if (before == 0 && owner.compare_exchange_strong(before, slice, std::memory_order_relaxed)) return;
    if (before != slice) throw SlicesMeet();
  }
};

/// A run of consecutive batches, which may be on a thread of its own. It claims all that it touches. Until two claim
/// the same cell, none can see what another does.
struct Slice {
  std::uint8_t number = 0;         ///< from 1
  std::span<const Owners> owners;  ///< by memory
};

/// Whether the dispatch is large, and has nothing that is sure to make its slices meet.
bool suits_slices(const exec::CpuDispatch& dispatch);

/// Where the slices begin, and whether they meet, does not depend on the number of threads. Throws SlicesMeet, and as
/// the Scheduler does.
void run_in_slices(const exec::CpuDispatch& dispatch, RangeState& state, unsigned threads);

}  // namespace glparity::ranges
