#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "harness/exec/lanes.hpp"

namespace glparity::ranges {

/// The paths that each lane is on. Where the range of a condition holds both answers, a lane takes both sides: the one
/// that its plain values choose, and a speculative one that some driver may choose. With a = b = 3:
///
///     int r = 7;
///     o[1] = 9;
///     float q = a / b;   // plain 1, in [0.9999997, 1.0000004]
///     if (q < 1.0) {     // plain false, in [false, true]: the lane forks
///       r = int(q);      // speculative
///       o[1] = 4;
///     }
///     o[0] = r;          // the paths join
///
/// 1. At the fork the lane goes into the masks of both sides. The plain path waits at the last line, with r = 7.
/// 2. The speculative path runs the body in the same lane of the same registers. That is safe for the reason that two
///    different lanes are: what waits at a block is in registers that nothing else writes until that block runs.
/// 3. In the body, q is known to be below 1, which its plain value is not. Left alone, that would make the plain value
///    of `int(q)` 1 and its range [0, 0]; but an integer that is certain keeps no range, only its plain value. So on a
///    speculative path each plain value is moved into its range.
/// 4. The store is a weak update. The plain memory keeps its 9, and the range of o[1] becomes [4, 9]. All stores of a
///    lane are weak while it is forked, those of its plain path too.
/// 5. At the join the range of r becomes [0, 7]. Its plain value is that of the plain path, whichever came first.
///
/// A loop can keep a speculative path alive for ever. After `max_speculative_turns` that path is widened: it makes one
/// last turn in which it takes every branch both ways and all that it assigns may be anything, which covers the later
/// turns. Then it ends.
class Paths {
 public:
  static constexpr std::uint32_t max_speculative_turns = 512;

  /// The lanes that take an edge.
  struct Crossing {
    exec::Mask plain;    ///< on their plain path
    exec::Mask joining;  ///< another path of theirs waits at the target
    exec::Mask leading;  ///< their plain values go into the target: they are plain, or the first there
  };

  explicit Paths(std::uint32_t lanes) : lanes_(lanes), forked_((lanes + exec::chunk_lanes - 1) / exec::chunk_lanes) {}

  void begin_batch();
  void begin_block(std::uint32_t block) { block_ = block; }

  [[nodiscard]] bool any_forked() const { return speculative_paths_ != 0; }
  [[nodiscard]] bool is_forked(std::uint32_t lane) const { return lanes_[lane].paths > 1; }
  /// Those of the chunk's lanes that are.
  [[nodiscard]] std::uint16_t forked_bits(exec::Chunk chunk) const {
    return chunk.bits & forked_[chunk.first / exec::chunk_lanes];
  }
  template <class Visit>
  void for_each_forked(exec::Chunks lanes, Visit visit) const {
    if (!any_forked()) return;
    for (exec::Chunk chunk : lanes) {
      chunk.bits = forked_bits(chunk);
      exec::for_each_lane({&chunk, 1}, visit);
    }
  }
  void without_forked(exec::Chunks lanes, exec::Mask& others) const;
  /// These two are about the path on which the lane runs the current block.
  [[nodiscard]] bool is_speculative(std::uint32_t lane) const {
    return is_forked(lane) && lanes_[lane].plain_block != block_;
  }
  [[nodiscard]] bool is_widened(std::uint32_t lane) const {
    return is_speculative(lane) && block_ < lanes_[lane].widened_until;
  }
  /// Of the condition at which a forked lane first did so.
  [[nodiscard]] std::uint32_t origin(std::uint32_t lane) const { return lanes_[lane].origin; }

  /// The lane takes both edges of the current block.
  void fork(std::uint32_t lane, std::uint32_t origin);
  /// At a loop's back edge: widens the paths that have had their turns, and takes out those that were widened before.
  /// `on_widening` gives the lane's origin from then on, for the one that it had.
  void limit_turns(exec::Mask& lanes, const std::function<std::uint32_t(std::uint32_t origin)>& on_widening);

  /// `plain_takes_it(lane)` says whether a lane's plain values choose this edge. Until `end_edge`, the lanes still
  /// count as in the current block.
  template <class Chooses>
  const Crossing& begin_edge(exec::Chunks lanes, exec::Chunks waiting, Chooses plain_takes_it) {
    for (exec::Mask* const mask : {&crossing_.plain, &crossing_.joining, &crossing_.leading}) mask->clear();
    for (const exec::Chunk chunk : lanes) {
      // A lane that is not forked has only the path that its plain values chose.
      const exec::Chunk forked{chunk.first, forked_bits(chunk)};
      unsigned plain = chunk.bits ^ forked.bits;
      unsigned joining = 0;
      exec::for_each_lane({&forked, 1}, [&](std::uint32_t lane) {
        if (!is_speculative(lane) && plain_takes_it(lane)) plain |= 1U << (lane - chunk.first);
        if (contains(waiting, lane)) joining |= 1U << (lane - chunk.first);
      });
      exec::add_chunk(crossing_.plain, chunk.first, plain);
      exec::add_chunk(crossing_.joining, chunk.first, joining);
      exec::add_chunk(crossing_.leading, chunk.first, plain | (chunk.bits ^ joining));
    }
    return crossing_;
  }
  void end_edge(std::uint32_t target);

 private:
  struct Lane {
    std::uint32_t paths = 1;
    std::uint32_t plain_block = 0;  ///< where the plain path is, while there are others
    std::uint32_t speculative_turns = 0;
    std::uint32_t widened_until = 0;  ///< the block after the loop whose last turn it is; 0 for none
    std::uint32_t origin = 0;
  };

  void end_path(std::uint32_t lane);

  std::vector<Lane> lanes_;
  std::vector<std::uint16_t> forked_;    ///< by chunk, a bit for each lane
  std::uint32_t speculative_paths_ = 0;  ///< of all lanes
  std::uint32_t block_ = 0;
  Crossing crossing_;
  exec::Mask continuing_;
};

}  // namespace glparity::ranges
