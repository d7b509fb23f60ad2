#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/exec/lanes.hpp"
#include "harness/exec/options.hpp"
#include "references/regrouping.hpp"

namespace glparity::ranges {

/// The parts of a Range that are no numbers, as the bits of one word. An authority and a precision are counted in
/// ones, so that the `|` of two is the greater.
namespace tags {

inline constexpr std::uint64_t origin = 0xffffffff;
inline constexpr int authority_shift = 32;
inline constexpr std::uint64_t authority = std::uint64_t{7} << authority_shift;
inline constexpr int held_shift = 35;
inline constexpr std::uint64_t held = std::uint64_t{7} << held_shift;  ///< as a value: highp
inline constexpr std::uint64_t computed = std::uint64_t{1} << 38;
inline constexpr std::uint64_t anything = std::uint64_t{1} << 39;
inline constexpr int fields_shift = 40;
inline constexpr std::uint64_t fields = std::uint64_t{7} << fields_shift;

constexpr std::uint64_t ones(auto rank) { return (std::uint64_t{1} << static_cast<int>(rank)) - 1; }
constexpr std::uint64_t of(references::Authority source) { return ones(source) << authority_shift; }
constexpr std::uint64_t of(numeric::Precision precision) { return ones(precision) << held_shift; }
static_assert(of(references::Authority::policy) == authority && of(numeric::Precision::high) == held);

}  // namespace tags

/// A range for each lane, laid out so that the rules run on several lanes at once.
class RangeColumn {
 public:
  /// Those of the widest vector.
  static constexpr std::size_t block_lanes = 8;

  /// The members of a regrouping::Bounded, and the tags.
  struct alignas(block_lanes * sizeof(double)) Block {
    std::array<double, block_lanes> low, high, size, big, small, additions, quantum, mixed;
    std::array<std::uint64_t, block_lanes> tags;
  };

  /// For reading in a loop. It lasts until the column is reset.
  struct Blocks {
    const Block* first = nullptr;
    std::size_t mask = 0;

    [[nodiscard]] const Block& of(std::size_t lane) const { return first[(lane / block_lanes) & mask]; }
  };

  /// Makes room for a batch, or with 1 for a value that all lanes share. The ranges that it has stay.
  void reset(std::uint32_t lanes) {
    block_mask_ = lanes == 1 ? 0 : ~std::size_t{0};
    if (blocks_.size() * block_lanes < lanes) blocks_.resize((lanes + block_lanes - 1) / block_lanes);
  }
  [[nodiscard]] bool is_uniform() const { return block_mask_ == 0; }
  [[nodiscard]] Blocks blocks() const { return {blocks_.data(), block_mask_}; }
  Block* data() { return blocks_.data(); }

  [[nodiscard]] double low(std::size_t lane) const { return blocks().of(lane).low[lane % block_lanes]; }
  [[nodiscard]] double high(std::size_t lane) const { return blocks().of(lane).high[lane % block_lanes]; }

  [[nodiscard, gnu::always_inline]] references::Range get(std::size_t lane) const {
    const Block& block = blocks().of(lane);
    const std::size_t i = lane % block_lanes;
    const std::uint64_t bits = block.tags[i];
    const auto rank = [bits](int shift) { return std::bit_width((bits >> shift) & 7); };
    references::Range range =
        references::regrouping::to_range({block.low[i], block.high[i], block.size[i], block.big[i], block.small[i],
                                          block.additions[i], block.quantum[i], block.mixed[i]});
    range.origin = static_cast<std::uint32_t>(bits);
    range.authority = static_cast<references::Authority>(rank(tags::authority_shift));
    range.held = static_cast<numeric::Precision>(rank(tags::held_shift));
    range.anything = (bits & tags::anything) != 0;
    range.computed = (bits & tags::computed) != 0;
    range.fields = static_cast<references::Fields>(bits >> tags::fields_shift);
    return range;
  }

  void set(std::size_t lane, const references::Range& range) {
    Block& block = blocks_[lane / block_lanes];
    const std::size_t i = lane % block_lanes;
    const references::regrouping::Bounded<double> from = references::regrouping::bounded(range);
    block.low[i] = from.low;
    block.high[i] = from.high;
    block.size[i] = from.size;
    block.big[i] = from.big;
    block.small[i] = from.small;
    block.additions[i] = from.additions;
    block.quantum[i] = from.quantum;
    block.mixed[i] = from.mixed;
    block.tags[i] = range.origin | tags::of(range.authority) | tags::of(range.held) |
                    (range.anything ? tags::anything : 0) | (range.computed ? tags::computed : 0) |
                    (static_cast<std::uint64_t>(range.fields) << tags::fields_shift);
  }

  void set_uniform(const references::Range& range) {
    reset(1);
    set(0, range);
    Block& block = blocks_.front();
    for (auto* const field : {&block.low, &block.high, &block.size, &block.big, &block.small, &block.additions,
                              &block.quantum, &block.mixed})
      field->fill(double{field->front()});
    block.tags.fill(std::uint64_t{block.tags.front()});
  }
  /// The ranges of plain values of a 32-bit type, in whole chunks.
  void set_given(const exec::Register& values, numeric::Scalar type, exec::Chunks lanes, exec::InstructionSet set);
  /// Whole chunks of `from`.
  void copy(const RangeColumn& from, exec::Chunks lanes, exec::InstructionSet set);
  /// Only the lanes that are on.
  void blend(const RangeColumn& from, exec::Chunks lanes, exec::InstructionSet set);

 private:
  std::vector<Block> blocks_;
  std::size_t block_mask_ = 0;
};

}  // namespace glparity::ranges
