#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace glparity::judge {

struct Pairing {
  /// For each target, its item. What has no partner is paired in sorted order with what else has none.
  std::vector<std::size_t> item_of;
  bool gave_up = false;  ///< the search ran out of steps, so a complete pairing may exist after all
};

/// Pairs as many items as there are targets so that each `fits(item, target)`, if that is possible.
///
/// Each item and target has `width` keys, by whose order those that fit are near each other. With `only_equal_keys`,
/// sorting alone decides. Otherwise a search follows, since closeness within a tolerance is not transitive.
Pairing pair_up(std::span<const std::uint64_t> item_keys, std::span<const std::uint64_t> target_keys, std::size_t width,
                bool only_equal_keys, const std::function<bool(std::size_t item, std::size_t target)>& fits);

}  // namespace glparity::judge
