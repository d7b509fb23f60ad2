#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/exec/dispatch.hpp"
#include "harness/exec/lanes.hpp"

namespace glparity::exec {

/// What a kernel is run on: plain values, values that are checked, or ranges. The Scheduler decides which lanes run
/// which block, and a domain holds all values. Calls are for a whole block or edge, never for a lane.
class Domain {
 public:
  enum class Branch : std::uint8_t { all_true, all_false, split };

  Domain() = default;
  Domain(const Domain&) = delete;
  Domain& operator=(const Domain&) = delete;
  virtual ~Domain() = default;

  virtual void begin_batch(const Batch& batch) = 0;
  virtual void run_block(std::uint32_t block, Chunks lanes) = 0;
  /// Decides the condition of the block that has just run. With `split` it fills `sides`, where a lane may be in both.
  virtual Branch branch(std::uint32_t block, Chunks lanes, Partition& sides) = 0;
  /// Carries out the moves of an edge. `waiting` are at its target already, and must keep their values. Lanes that it
  /// takes out of `lanes` go no further.
  virtual void take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, Chunks waiting) = 0;
};

}  // namespace glparity::exec
