#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "harness/exec/lanes.hpp"

namespace glparity::exec {

class Machine;

/// Notices a loop whose turn changes nothing. That one never ends, so there is no need to spend the budget on it.
///
/// It compares two turns of each loop whenever the turns of a batch have doubled, from many on.
class Standstill {
 public:
  void begin_batch() {
    next_look_ = first_look;
    looks_.clear();
  }
  /// For each block that is left.
  void pass(std::uint32_t block) {
    if (!looks_.empty()) forget_before(block);
  }
  /// At the edge from `block` back to its loop's start. `turns` are those of the batch so far.
  bool is_reached(const Machine& machine, std::uint32_t block, Chunks lanes, std::uint64_t turns) {
    return (turns >= next_look_ || !looks_.empty()) && look(machine, block, lanes, turns);
  }

 private:
  static constexpr std::uint64_t first_look = 1 << 16;

  void forget_before(std::uint32_t block);
  bool look(const Machine& machine, std::uint32_t block, Chunks lanes, std::uint64_t turns);

  std::uint64_t next_look_ = first_look;
  /// By the last block of a loop: the state after a turn. Empty once that has been compared, or if it cannot be.
  std::map<std::uint32_t, std::vector<std::byte>> looks_;
};

}  // namespace glparity::exec
