#include "harness/analysis/findings/vector_clock.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace glparity::findings {

VectorClock::VectorClock(std::uint64_t first, const Run& times)
    : root_(new Node{.level = std::countr_zero(run_length), .first = first, .times = times}) {}

VectorClock::VectorClock(std::uint64_t key, int level, VectorClock low, VectorClock high)
    : root_(new Node{.level = level, .first = key >> level << level, .halves = {std::move(low), std::move(high)}}) {}

VectorClock VectorClock::of(std::uint64_t key, std::uint32_t time) {
  if (time == 0) return {};
  Run times{};
  times.at(key % run_length) = time;
  return {key - (key % run_length), times};
}

std::uint32_t VectorClock::at(std::uint64_t key) const {
  for (const Node* node = root_; node != nullptr && node->covers(key); node = node->halves[node->half_of(key)].root_) {
    if (node->is_leaf()) return node->times[key % run_length];
  }
  return 0;
}

VectorClock VectorClock::join(const VectorClock& other) const {
  if (is(other) || other.empty()) return *this;
  if (empty()) return other;
  const Node& a = *root_;
  const Node& b = *other.root_;
  // Of two equal nodes always the same one is kept, so that clocks which meet often come to share their parts.
  if (a.level < b.level || (a.level == b.level && std::less{}(&b, &a))) return other.join(*this);
  if (!a.covers(b.first)) {
    const auto level = static_cast<int>(std::bit_width(a.first ^ b.first));
    return a.first < b.first ? VectorClock(a.first, level, *this, other) : VectorClock(a.first, level, other, *this);
  }
  if (a.is_leaf()) {
    Run times{};
    std::ranges::transform(a.times, b.times, times.begin(), std::ranges::max);
    if (times == a.times) return *this;
    return times == b.times ? other : VectorClock(a.first, times);
  }
  std::array<VectorClock, 2> halves = a.halves;
  for (std::size_t i = 0; i < halves.size(); ++i) {
    if (a.level == b.level || a.half_of(b.first) == i)
      halves[i] = halves[i].join(a.level == b.level ? b.halves[i] : other);
  }
  const auto is_all = [&halves](const Node& node) {
    return halves[0].is(node.halves[0]) && halves[1].is(node.halves[1]);
  };
  if (is_all(a)) return *this;
  return is_all(b) ? other : VectorClock(a.first, a.level, std::move(halves[0]), std::move(halves[1]));
}

}  // namespace glparity::findings
