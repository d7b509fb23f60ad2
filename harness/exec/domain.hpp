#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/exec/dispatch.hpp"
#include "harness/exec/lanes.hpp"

namespace glparity::exec {

class Machine;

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

  /// The plain values, if they alone decide where lanes go.
  [[nodiscard]] virtual const Machine* steering() const { return nullptr; }
};

/// A domain whose invocations can be set aside while others run; see `run_interleaved`.
class PausableDomain : public Domain {
 public:
  /// Its plain values tell whether a loop only waits.
  [[nodiscard]] virtual const Machine& plain() const = 0;

  /// Lanes that go out of step need registers of their own, as an operation may write any lane. Without banks of them,
  /// only whole batches are set aside.
  [[nodiscard]] virtual bool has_register_banks() const { return false; }
  virtual void use_registers(std::uint32_t /*bank*/) {}
  /// Fills a bank from the one in use.
  virtual void copy_registers(std::uint32_t /*bank*/) {}
};

}  // namespace glparity::exec
