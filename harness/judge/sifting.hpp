#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/base/parallel.hpp"
#include "harness/judge/sides.hpp"
#include "harness/judge/widths.hpp"

// Nearly all of a large buffer is beyond any doubt. A sieve tells so in a few instructions and on all cores, and only
// ever accepts: what it leaves gets the full look.

namespace glparity::judge {

/// The scalars of a check that a sieve has not accepted.
class Leftovers {
 public:
  /// Some rows of a table, few enough to stay in the nearest caches.
  struct Block {
    const ScalarTable* table;
    std::uint64_t first_row;
    std::uint32_t rows;
    bool is_sifted = false;
    std::vector<std::uint32_t> left;  ///< in order, counted from the first scalar of the block

    [[nodiscard]] std::uint32_t width() const { return static_cast<std::uint32_t>(table->first_row.size()); }
    [[nodiscard]] std::uint32_t size() const { return rows * width(); }
  };

  /// The blocks that a thread takes at a time. Sums are added up by parts, so this must not depend on the threads.
  static constexpr std::size_t blocks_per_part = 32;
  static std::size_t part_count(std::span<const Block> blocks) {
    return (blocks.size() + blocks_per_part - 1) / blocks_per_part;
  }
  template <class AnyBlock>
  static std::span<AnyBlock> part_of(std::span<AnyBlock> blocks, std::size_t part) {
    const std::span<AnyBlock> rest = blocks.subspan(part * blocks_per_part);
    return rest.first(std::min(rest.size(), blocks_per_part));
  }

  /// All of them. `sides` must outlive it.
  explicit Leftovers(const Sides& sides);

  [[nodiscard]] std::span<Block> blocks() { return blocks_; }

  /// In their order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Block& block : blocks_) for_each_in(block, visit);
  }
  /// Whether that holds of any of them.
  template <class Test>
  [[nodiscard]] bool any_of(Test test) const {
    bool found = false;
    const auto visit = [&](const ViewSite& site) { found = found || test(site); };
    for (auto block = blocks_.begin(); block != blocks_.end() && !found; ++block) for_each_in(*block, visit);
    return found;
  }
  /// On all cores. Each part of them is gathered in a copy of `empty` by `visit(site, gathered)`. The copies come in
  /// order, and their number does not depend on the cores.
  template <class Gathered, class Visit>
  [[nodiscard]] std::vector<Gathered> gather(const Gathered& empty, Visit visit) const {
    std::vector<Gathered> parts(part_count(blocks_), empty);
    base::for_each_index(parts.size(), 0, [&](std::size_t part) {
      const auto add = [&](const ViewSite& site) { visit(site, parts[part]); };
      for (const Block& block : part_of(std::span(blocks_), part)) for_each_in(block, add);
    });
    return parts;
  }
  template <class Visit>
  void for_each_in(const Block& block, Visit& visit) const {
    const auto visit_at = [&](std::uint32_t i) {
      const ViewSite site = block.table->at(block.first_row + (i / block.width()), i % block.width());
      if (sides_.judges(site)) visit(site);
    };
    for (std::uint32_t i = 0; !block.is_sifted && i < block.size(); ++i) visit_at(i);
    for (const std::uint32_t i : block.left) visit_at(i);
  }

 private:
  const Sides& sides_;
  std::vector<Block> blocks_;
};

/// Accepts where the backend has written a finite value with the very bits that are expected.
void sift_equal(const Sides& sides, std::span<Leftovers::Block> blocks);

/// Accepts where the backend's value and any reference are inside a finite range, and adds those to the census; also
/// what is rightly left alone. With the `scales` of an earlier census, only ranges that they judge are accepted. Not
/// for the samples of a function.
void sift_inside(const Sides& sides, const Evidence& evidence, std::span<Leftovers::Block> blocks, WidthCensus& census,
                 std::span<const double> scales = {});

}  // namespace glparity::judge
