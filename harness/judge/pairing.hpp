#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "harness/judge/key_tree.hpp"

namespace glparity::judge {

/// As many items as targets, each with `width` keys. Items of equal keys fit the same targets.
struct PairingProblem {
  std::size_t width = 1;
  std::vector<std::uint64_t> item_keys;
  std::vector<std::uint64_t> target_keys;  ///< those of the item that would fit best
  std::function<bool(std::size_t item, std::size_t target)> fits;
  /// Holds one key of every item that fits the target; the tighter, the faster. Unset: only its own keys fit.
  std::function<KeySpan(std::size_t target, std::size_t part)> reach;
};

struct Pairing {
  /// For each target, its item. What has no partner is paired in sorted order with what else has none.
  std::vector<std::size_t> item_of;
  bool complete = true;
};

/// Gives as many targets as possible an item that fits. Sorting alone does not, as closeness is not transitive.
Pairing pair_up(const PairingProblem& problem);

}  // namespace glparity::judge
