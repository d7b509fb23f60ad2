#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace glparity::judge {

/// Both ends are included.
struct KeySpan {
  std::uint64_t low = 0;
  std::uint64_t high = ~std::uint64_t{0};
};

/// A k-d tree of items that have `width` keys each.
class KeyTree {
 public:
  /// `keys` must outlive it.
  KeyTree(std::span<const std::uint64_t> keys, std::size_t width);

  /// Starts with all items of the tree.
  class Subset {
   public:
    using Accept = std::function<bool(std::size_t item)>;

    explicit Subset(const KeyTree& tree);

    /// Removes and gives an item inside `box` that is accepted; with one key, the lowest. Of items with equal keys, it
    /// may ask about only one.
    std::optional<std::size_t> take(std::span<const KeySpan> box, const Accept& accept);

   private:
    struct Query {
      std::span<const KeySpan> box;
      const Accept& accept;
    };

    std::optional<std::size_t> take(const Query& query, std::size_t node, std::size_t begin, std::size_t end);

    const KeyTree& tree_;
    std::vector<std::uint32_t> taken_below_;  ///< by node
    std::vector<bool> is_taken_;              ///< by place in the tree's order
  };

 private:
  /// Node n has the children 2n and 2n + 1, and each of those half of its items.
  void build(std::size_t node, std::size_t begin, std::size_t end, std::size_t turn);
  [[nodiscard]] std::uint64_t key(std::size_t item, std::size_t part) const { return keys_[(item * width_) + part]; }
  [[nodiscard]] std::span<const KeySpan> bounds(std::size_t node) const {
    return std::span(bounds_).subspan(node * width_, width_);
  }

  std::span<const std::uint64_t> keys_;
  std::size_t width_;
  std::vector<std::size_t> order_;
  std::vector<KeySpan> bounds_;  ///< `width_` for each node
};

}  // namespace glparity::judge
