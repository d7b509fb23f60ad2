#include "harness/judge/pairing.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

namespace glparity::judge {

namespace {

constexpr std::size_t nobody = std::numeric_limits<std::size_t>::max();

std::vector<std::size_t> sorted_order(std::span<const std::uint64_t> keys, std::size_t width) {
  std::vector<std::size_t> order(keys.size() / width);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(keys.subspan(a * width, width), keys.subspan(b * width, width));
  });
  return order;
}

/// A maximum bipartite matching: greedy at first, then by augmenting paths as Pothen and Fan search for them. The edges
/// are never listed. A tree finds the items near a target, so that each pass costs about n log n.
class Matcher {
 public:
  explicit Matcher(const PairingProblem& problem)
      : problem_(problem),
        items_(sorted_order(problem.item_keys, problem.width)),
        targets_(sorted_order(problem.target_keys, problem.width)),
        item_of_(items_.size(), nobody),
        target_of_(items_.size(), nobody) {}

  Pairing run() && {
    if (fit_in_sorted_order()) {
      for (std::size_t rank = 0; rank < items_.size(); ++rank) join(items_[rank], targets_[rank]);
    } else if (!problem_.reach) {
      join_equal_keys();
    } else {
      search();
    }
    const bool complete = std::ranges::count(item_of_, nobody) == 0;
    std::erase_if(items_, [this](std::size_t item) { return target_of_[item] != nobody; });
    for (auto item = items_.begin(); const std::size_t target : open_targets()) item_of_[target] = *item++;
    return {std::move(item_of_), complete};
  }

 private:
  void join(std::size_t item, std::size_t target) {
    item_of_[target] = item;
    target_of_[item] = target;
  }

  [[nodiscard]] std::vector<std::size_t> open_targets() const {
    std::vector<std::size_t> open;
    std::ranges::copy_if(targets_, std::back_inserter(open),
                         [this](std::size_t target) { return item_of_[target] == nobody; });
    return open;
  }

  [[nodiscard]] bool fit_in_sorted_order() const { return std::ranges::equal(items_, targets_, problem_.fits); }

  void join_equal_keys() {
    const auto keys = [this](std::span<const std::uint64_t> all, std::size_t i) {
      return all.subspan(i * problem_.width, problem_.width);
    };
    auto target = targets_.begin();
    for (const std::size_t item : items_) {
      const auto own = keys(problem_.item_keys, item);
      while (target != targets_.end() && std::ranges::lexicographical_compare(keys(problem_.target_keys, *target), own))
        ++target;
      if (target != targets_.end() && problem_.fits(item, *target)) join(item, *target++);
    }
  }

  /// Takes an item that fits out of `among`, no further than `radius` from the target's keys.
  std::optional<std::size_t> take(KeyTree::Subset& among, std::size_t target,
                                  std::uint64_t radius = ~std::uint64_t{0}) {
    for (std::size_t part = 0; part < problem_.width; ++part) {
      const std::size_t at = (target * problem_.width) + part;
      const std::uint64_t key = problem_.target_keys[at];
      box_[part] = {std::max(reaches_[at].low, key - std::min(radius, key)),
                    std::min(reaches_[at].high, key + std::min(radius, ~key))};
    }
    return among.take(box_, [&](std::size_t item) { return problem_.fits(item, target); });
  }

  void search() {
    box_.resize(problem_.width);
    reaches_.reserve(problem_.target_keys.size());
    for (std::size_t at = 0; at < problem_.target_keys.size(); ++at)
      reaches_.push_back(problem_.reach(at / problem_.width, at % problem_.width));
    const KeyTree tree(problem_.item_keys, problem_.width);
    KeyTree::Subset unpaired(tree);
    // An element's own partner is mostly much nearer than any other that fits.
    if (problem_.width > 1) {
      for (const std::uint64_t radius : {0U, 16U, 1024U, 65536U}) join_greedily(unpaired, open_targets(), radius);
    }
    // With one key, this order leaves nothing to improve.
    std::vector<std::size_t> open = open_targets();
    std::ranges::stable_sort(open, {}, [this](std::size_t target) { return reaches_[target * problem_.width].high; });
    join_greedily(unpaired, open, ~std::uint64_t{0});

    for (bool improved = true; improved;) {
      improved = false;
      KeyTree::Subset unvisited(tree);
      for (const std::size_t target : open_targets()) improved |= augment(target, unpaired, unvisited);
    }
  }

  void join_greedily(KeyTree::Subset& unpaired, const std::vector<std::size_t>& targets, std::uint64_t radius) {
    for (const std::size_t target : targets) {
      if (const std::optional<std::size_t> item = take(unpaired, target, radius)) join(*item, target);
    }
  }

  /// Looks depth first for a chain of targets that each take the item of the next, and the last one an unpaired item.
  bool augment(std::size_t start, KeyTree::Subset& unpaired, KeyTree::Subset& unvisited) {
    std::vector<std::size_t> chain{start};
    std::optional<std::size_t> item = take(unpaired, start);
    while (!item && !chain.empty()) {
      if (const std::optional<std::size_t> held = take(unvisited, chain.back())) {
        if (target_of_[*held] == nobody) continue;
        chain.push_back(target_of_[*held]);
        item = take(unpaired, chain.back());
      } else {
        chain.pop_back();
      }
    }
    if (!item) return false;
    for (std::size_t next = *item; !chain.empty(); chain.pop_back()) {
      const std::size_t released = item_of_[chain.back()];
      join(next, chain.back());
      next = released;
    }
    return true;
  }

  const PairingProblem& problem_;
  std::vector<std::size_t> items_;    ///< sorted
  std::vector<std::size_t> targets_;  ///< sorted
  std::vector<std::size_t> item_of_;
  std::vector<std::size_t> target_of_;
  std::vector<KeySpan> reaches_;  ///< as the targets' keys
  std::vector<KeySpan> box_;
};

}  // namespace

Pairing pair_up(const PairingProblem& problem) { return Matcher(problem).run(); }

}  // namespace glparity::judge
