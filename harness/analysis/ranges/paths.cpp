#include "harness/analysis/ranges/paths.hpp"

#include <algorithm>

namespace glparity::ranges {

void Paths::begin_batch() {
  if (any_forked()) std::ranges::fill(lanes_, Lane{});
  speculative_paths_ = 0;
}

void Paths::fork(std::uint32_t lane, std::uint32_t origin) {
  if (!is_forked(lane)) lanes_[lane] = {.plain_block = block_, .origin = origin};
  ++lanes_[lane].paths;
  ++speculative_paths_;
}

void Paths::end_path(std::uint32_t lane) {
  --lanes_[lane].paths;
  --speculative_paths_;
}

void Paths::limit_turns(exec::Mask& lanes) {
  continuing_.clear();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    Lane& state = lanes_[lane];
    if (is_widened(lane)) {
      end_path(lane);
      if (state.widened_until == block_ + 1) state.widened_until = 0;  // and not at the end of an inner loop
      return;
    }
    if (is_speculative(lane) && ++state.speculative_turns > max_speculative_turns) state.widened_until = block_ + 1;
    exec::add_lane(continuing_, lane);
  });
  lanes.swap(continuing_);
}

void Paths::end_edge(std::uint32_t target) {
  exec::for_each_lane(crossing_.plain, [&](std::uint32_t lane) { lanes_[lane].plain_block = target; });
  exec::for_each_lane(crossing_.joining, [this](std::uint32_t lane) { end_path(lane); });
}

}  // namespace glparity::ranges
