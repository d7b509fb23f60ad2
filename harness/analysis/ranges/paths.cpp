#include "harness/analysis/ranges/paths.hpp"

#include <algorithm>

namespace glparity::ranges {

void Paths::begin_batch() {
  if (any_forked()) std::ranges::fill(lanes_, Lane{});
  std::ranges::fill(forked_, 0);
  speculative_paths_ = 0;
}

void Paths::fork(std::uint32_t lane, std::uint32_t origin) {
  if (!is_forked(lane)) lanes_[lane] = {.plain_block = block_, .origin = origin};
  ++lanes_[lane].paths;
  ++speculative_paths_;
  forked_[lane / exec::chunk_lanes] |= exec::single_lane(lane)[0].bits;
}

void Paths::end_path(std::uint32_t lane) {
  --lanes_[lane].paths;
  --speculative_paths_;
  if (!is_forked(lane))
    forked_[lane / exec::chunk_lanes] &= static_cast<std::uint16_t>(~exec::single_lane(lane)[0].bits);
}

void Paths::without_forked(exec::Chunks lanes, exec::Mask& others) const {
  others.clear();
  for (const exec::Chunk chunk : lanes) exec::add_chunk(others, chunk.first, chunk.bits ^ forked_bits(chunk));
}

void Paths::limit_turns(exec::Mask& lanes, const std::function<std::uint32_t(std::uint32_t)>& on_widening) {
  continuing_.clear();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    Lane& state = lanes_[lane];
    if (is_widened(lane)) {
      end_path(lane);
      if (state.widened_until == block_ + 1) state.widened_until = 0;  // and not at the end of an inner loop
      return;
    }
    if (is_speculative(lane) && ++state.speculative_turns > max_speculative_turns) {
      state.widened_until = block_ + 1;
      state.origin = on_widening(state.origin);
    }
    exec::add_lane(continuing_, lane);
  });
  lanes.swap(continuing_);
}

void Paths::end_edge(std::uint32_t target) {
  for_each_forked(crossing_.plain, [&](std::uint32_t lane) { lanes_[lane].plain_block = target; });
  exec::for_each_lane(crossing_.joining, [this](std::uint32_t lane) { end_path(lane); });
}

}  // namespace glparity::ranges
