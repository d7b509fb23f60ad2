#include "harness/analysis/findings/lazy_clock.hpp"

#include <algorithm>
#include <vector>

namespace glparity::findings {

/// A clock, or the join of two nodes.
struct LazyClock::Node {
  /// Bounds the recursion, and the memory of a long chain of atomics.
  static constexpr std::uint32_t most_depth = 1 << 13;
  /// Searching for longer than this from one node would cost more than its joins.
  static constexpr std::uint32_t most_steps = 1 << 11;

  VectorClock clock;
  std::shared_ptr<Node> earlier;
  std::shared_ptr<Node> added;
  std::uint32_t depth = 0;
  std::uint32_t steps = 0;

  [[nodiscard]] bool is_joined() const { return earlier == nullptr; }

  const VectorClock& joined() {
    if (is_joined()) return clock;
    clock = earlier->joined().join(added->joined());
    earlier = added = nullptr;
    depth = 0;
    return clock;
  }
};

LazyClock::LazyClock(VectorClock clock)
    : node_(clock.empty() ? nullptr : std::make_shared<Node>(Node{std::move(clock)})) {}

LazyClock LazyClock::join(const LazyClock& other) const {
  if (is(other) || other.empty()) return *this;
  if (empty() || other.node_->earlier == node_ || other.node_->added == node_) return other;
  if (node_->earlier == other.node_ || node_->added == other.node_) return *this;
  LazyClock result;
  result.node_ = std::make_shared<Node>(Node{{}, node_, other.node_, std::max(node_->depth, other.node_->depth) + 1});
  if (result.node_->depth > Node::most_depth) result.node_->joined();
  return result;
}

bool LazyClock::is_past(std::span<const std::uint64_t> keys, std::uint32_t time, bool thorough) const {
  if (empty()) return false;
  const auto shows_it = [&](const VectorClock& clock) {
    return std::ranges::any_of(keys, [&](std::uint64_t key) { return time < clock.at(key); });
  };
  if (thorough || node_->is_joined()) return shows_it(node_->joined());
  // Along the history of each clock, from the latest back, before those of the clocks that it took in.
  std::vector<const Node*> histories{node_.get()};
  for (std::size_t i = 0; i < histories.size(); ++i) {
    for (const Node* node = histories[i]; node != nullptr; node = node->earlier.get()) {
      if (++node_->steps > Node::most_steps) return false;
      const Node* const part = node->is_joined() ? node : node->added.get();
      if (!part->is_joined()) {
        histories.push_back(part);
      } else if (shows_it(part->clock)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace glparity::findings
