#pragma once

#include <cstdint>
#include <span>
#include <vector>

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

  /// All of them. `sides` must outlive it.
  explicit Leftovers(const Sides& sides);

  [[nodiscard]] std::span<Block> blocks() { return blocks_; }

  /// In their order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Block& block : blocks_) for_each_in(block, visit);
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
