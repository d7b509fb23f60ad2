#include "harness/judge/key_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace glparity::judge {

namespace {

constexpr std::size_t leaf_size = 8;

bool is_single(const KeySpan& span) { return span.low == span.high; }

}  // namespace

KeyTree::KeyTree(std::span<const std::uint64_t> keys, std::size_t width)
    : keys_(keys),
      width_(width),
      order_(keys.size() / width),
      bounds_(2 * std::bit_ceil((order_.size() / leaf_size) + 1) * width) {
  std::iota(order_.begin(), order_.end(), 0);
  if (!order_.empty()) build(1, 0, order_.size(), 0);
}

void KeyTree::build(std::size_t node, std::size_t begin, std::size_t end, std::size_t turn) {
  const std::span<std::size_t> items = std::span(order_).subspan(begin, end - begin);
  for (std::size_t part = 0; part < width_; ++part) {
    const auto [low, high] = std::ranges::minmax(items, {}, [&](std::size_t item) { return key(item, part); });
    bounds_[(node * width_) + part] = {key(low, part), key(high, part)};
  }
  if (std::ranges::all_of(bounds(node), is_single)) return;
  // The keys take turns, as their steps are not comparable.
  while (is_single(bounds(node)[turn % width_])) ++turn;
  const auto by_key = [this, part = turn % width_](std::size_t item) { return key(item, part); };
  if (items.size() <= leaf_size) {
    std::ranges::sort(items, {}, by_key);
    return;
  }
  const std::size_t middle = std::midpoint(begin, end);
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(middle - begin), {}, by_key);
  build(2 * node, begin, middle, turn + 1);
  build((2 * node) + 1, middle, end, turn + 1);
}

KeyTree::Subset::Subset(const KeyTree& tree)
    : tree_(tree), taken_below_(tree.bounds_.size() / tree.width_), is_taken_(tree.order_.size()) {}

std::optional<std::size_t> KeyTree::Subset::take(std::span<const KeySpan> box, const Accept& accept) {
  return take({box, accept}, 1, 0, is_taken_.size());
}

std::optional<std::size_t> KeyTree::Subset::take(const Query& query, std::size_t node, std::size_t begin,
                                                 std::size_t end) {
  const auto overlaps = [](const KeySpan& a, const KeySpan& b) { return a.low <= b.high && b.low <= a.high; };
  if (taken_below_[node] == end - begin || !std::ranges::equal(tree_.bounds(node), query.box, overlaps))
    return std::nullopt;

  std::optional<std::size_t> found;
  if (std::ranges::all_of(tree_.bounds(node), is_single)) {
    if (const std::size_t item = tree_.order_[begin + taken_below_[node]]; query.accept(item)) found = item;
  } else if (end - begin > leaf_size) {
    const std::size_t middle = std::midpoint(begin, end);
    found = take(query, 2 * node, begin, middle);
    if (!found) found = take(query, (2 * node) + 1, middle, end);
  } else {
    const auto holds = [](const KeySpan& span, std::uint64_t key) { return span.low <= key && key <= span.high; };
    for (std::size_t at = begin; at < end && !found; ++at) {
      const std::size_t item = tree_.order_[at];
      if (is_taken_[at] ||
          !std::ranges::equal(query.box, tree_.keys_.subspan(item * tree_.width_, tree_.width_), holds) ||
          !query.accept(item))
        continue;
      is_taken_[at] = true;
      found = item;
    }
  }
  if (found) ++taken_below_[node];
  return found;
}

}  // namespace glparity::judge
