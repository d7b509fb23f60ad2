#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace glparity::exec {

/// One of the orders in which a driver may run a dispatch. All of it follows from a seed, the same on every machine.
///
///     0      groups and invocations from the first to the last, a group's in step
///     1, 2   from the last to the first, and the reverse; each part of a group goes on as far as it can
///     3...   in a random order, with several groups under way that take turns
class Schedule {
 public:
  enum class Order : std::uint8_t { forwards, backwards, shuffled };

  /// Each `stream` makes random choices of its own.
  explicit Schedule(std::uint32_t seed, std::uint64_t stream = 0);

  [[nodiscard]] Order order() const { return order_; }
  /// Whether an atomic that nothing waits for may take effect after later ones of its invocation.
  [[nodiscard]] bool has_late_atomics() const { return seed_ % 3 == 2; }
  /// How many groups are under way at once, unless they wait for more.
  [[nodiscard]] std::uint32_t resident_groups() const;
  /// The group that starts in this place, of `count`.
  [[nodiscard]] std::uint64_t group_at(std::uint64_t place, std::uint64_t count) const;

  /// The first lane of each further part of a group that goes its own pace: rising multiples of `unit`.
  std::vector<std::uint32_t> cuts(std::uint32_t lanes, std::uint32_t unit);
  /// How many blocks one part runs before another has its turn.
  std::uint64_t slice();
  /// Which of `count` goes first.
  std::uint32_t first_of(std::uint32_t count);
  /// Puts the lanes of one instruction into the order in which their writes take effect.
  template <class Lane>
  void arrange(std::span<Lane> lanes) {
    if (order_ == Order::backwards) std::ranges::reverse(lanes);
    // Not std::shuffle, whose result differs between libraries.
    for (std::size_t left = lanes.size(); order_ == Order::shuffled && left > 1; --left) {
      std::swap(lanes[left - 1], lanes[below(left)]);
    }
  }

 private:
  std::uint64_t below(std::uint64_t bound);

  std::uint32_t seed_;
  Order order_;
  std::uint64_t state_;
};

}  // namespace glparity::exec
