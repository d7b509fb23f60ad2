#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "harness/analysis/findings/vector_clock.hpp"

namespace glparity::findings {

/// A VectorClock that puts its joins off. With a lock for each bucket, all clocks soon differ everywhere, and every
/// join would take long; yet nearly each question is about a recent holder of the same lock, whom a short search finds.
class LazyClock {
 public:
  LazyClock() = default;
  explicit LazyClock(VectorClock clock);

  [[nodiscard]] bool empty() const { return node_ == nullptr; }
  [[nodiscard]] bool is(const LazyClock& other) const { return node_ == other.node_; }
  [[nodiscard]] LazyClock join(const LazyClock& other) const;

  /// Whether the time of one of `keys` is later than `time`. It may miss one, unless it is to be `thorough`.
  [[nodiscard]] bool is_past(std::span<const std::uint64_t> keys, std::uint32_t time, bool thorough) const;

 private:
  struct Node;

  std::shared_ptr<Node> node_;
};

}  // namespace glparity::findings
