#include "harness/judge/pairing.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace glparity::judge {
namespace {

constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
/// Comparisons after sorting; a few seconds' worth.
constexpr std::int64_t search_budget = 100'000'000;

using Keys = std::span<const std::uint64_t>;
using Fits = std::function<bool(std::size_t, std::size_t)>;

std::vector<std::size_t> sorted_order(Keys keys, std::size_t width) {
  std::vector<std::size_t> order(keys.size() / width);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(keys.subspan(a * width, width), keys.subspan(b * width, width));
  });
  return order;
}

/// A bipartite matching. Targets are known by their rank in sorted order.
class Matcher {
 public:
  Matcher(Keys item_keys, Keys target_keys, std::size_t width, const Fits& fits)
      : fits_(fits), targets_(sorted_order(target_keys, width)), item_at_(targets_.size(), none) {
    std::size_t rank = 0;
    for (const std::size_t item : sorted_order(item_keys, width)) {
      const auto is_passed = [&] {
        return std::ranges::lexicographical_compare(target_keys.subspan(targets_[rank] * width, width),
                                                    item_keys.subspan(item * width, width));
      };
      while (rank < targets_.size() && !fits(item, targets_[rank]) && is_passed()) free_.insert(free_.end(), rank++);
      if (rank < targets_.size() && fits(item, targets_[rank])) {
        item_at_[rank++] = item;
      } else {
        loose_.push_back({item, rank});
      }
    }
    while (rank < targets_.size()) free_.insert(free_.end(), rank++);
  }

  /// Stops at the first item that cannot be placed: then no complete pairing exists.
  void search() {
    std::size_t placed = 0;
    while (placed < loose_.size() && (take_free(loose_[placed]) || displace(loose_[placed].item))) ++placed;
    loose_.erase(loose_.begin(), loose_.begin() + static_cast<std::ptrdiff_t>(placed));
  }

  Pairing finish() {
    auto rank = free_.begin();
    for (const Loose& loose : loose_) item_at_[*rank++] = loose.item;
    Pairing pairing{std::vector<std::size_t>(targets_.size()), !loose_.empty() && budget_ <= 0};
    for (std::size_t i = 0; i < targets_.size(); ++i) pairing.item_of[targets_[i]] = item_at_[i];
    return pairing;
  }

 private:
  struct Loose {
    std::size_t item;
    std::size_t near;  ///< the rank at which it would sort
  };

  bool fits(std::size_t item, std::size_t rank) {
    --budget_;
    return fits_(item, targets_[rank]);
  }

  /// Tries the free targets, outward from where the item would sort.
  bool take_free(const Loose& loose) {
    auto above = free_.lower_bound(loose.near);
    auto below = above;
    for (bool up = true; budget_ > 0 && (above != free_.end() || below != free_.begin()); up = !up) {
      if (up ? above == free_.end() : below == free_.begin()) continue;
      const auto candidate = up ? above++ : --below;
      if (!fits(loose.item, *candidate)) continue;
      item_at_[*candidate] = loose.item;
      free_.erase(candidate);
      return true;
    }
    return false;
  }

  /// Looks breadth first for a chain of items that each move to another target, the last one to a free target.
  bool displace(std::size_t item) {
    struct Move {
      std::size_t item;
      std::size_t leaves;    ///< the rank that it holds now
      std::size_t previous;  ///< the move that takes that rank
    };
    std::vector<Move> moves{{item, none, none}};
    std::vector<bool> reached(targets_.size());
    for (std::size_t move = 0; move < moves.size() && budget_ > 0; ++move) {
      for (std::size_t rank = 0; rank < targets_.size(); ++rank) {
        if (reached[rank] || !fits(moves[move].item, rank)) continue;
        reached[rank] = true;
        if (item_at_[rank] != none) {
          moves.push_back({item_at_[rank], rank, move});
          continue;
        }
        free_.erase(rank);
        for (std::size_t i = move, to = rank; i != none; to = moves[i].leaves, i = moves[i].previous) {
          item_at_[to] = moves[i].item;
        }
        return true;
      }
    }
    return false;
  }

  const Fits& fits_;
  std::vector<std::size_t> targets_;  ///< by rank
  std::vector<std::size_t> item_at_;  ///< by rank
  std::set<std::size_t> free_;
  std::vector<Loose> loose_;
  std::int64_t budget_ = search_budget;
};

}  // namespace

Pairing pair_up(Keys item_keys, Keys target_keys, std::size_t width, bool only_equal_keys, const Fits& fits) {
  Matcher matcher(item_keys, target_keys, width, fits);
  if (!only_equal_keys) matcher.search();
  return matcher.finish();
}

}  // namespace glparity::judge
