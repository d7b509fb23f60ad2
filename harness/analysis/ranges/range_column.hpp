#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/exec/lanes.hpp"
#include "harness/exec/options.hpp"
#include "references/regrouping.hpp"

namespace glparity::ranges {

/// A wide result keeps the origin of a wide operand; otherwise the width jumped `here`. For numbers or vectors.
template <class Origin, class Condition>
Origin origin_of(Condition is_wide, Origin first, Origin second, Origin here) {
  return is_wide ? (first != 0 ? first : second != 0 ? second : here) : Origin{};
}

/// A range for each lane, laid out so that sums and products run on several lanes at once.
class RangeColumn {
 public:
  enum class Operator : std::uint8_t { add, subtract, multiply, square };

  /// One sum or product, for `combine`.
  struct Combination {
    Operator what;
    references::Arithmetic arithmetic;
    references::Authority authority;
    std::uint32_t origin;  ///< for a result that is the first to be wide
    exec::InstructionSet set;
  };

  /// Makes room for a batch, or with 1 for a value that all lanes share. The ranges that it has stay.
  void reset(std::uint32_t lanes) {
    block_mask_ = lanes == 1 ? 0 : ~std::size_t{0};
    if (blocks_.size() * block_lanes < lanes) blocks_.resize((lanes + block_lanes - 1) / block_lanes);
  }
  [[nodiscard]] bool is_uniform() const { return block_mask_ == 0; }

  [[nodiscard]] double low(std::size_t lane) const { return block_of(lane).bounded.low[lane % block_lanes]; }
  [[nodiscard]] double high(std::size_t lane) const { return block_of(lane).bounded.high[lane % block_lanes]; }

  [[nodiscard]] references::Range get(std::size_t lane) const {
    const Block& block = block_of(lane);
    const std::size_t i = lane % block_lanes;
    const auto& v = block.bounded;
    references::Range range = references::regrouping::to_range(
        {v.low[i], v.high[i], v.size[i], v.big[i], v.small[i], v.additions[i], v.quantum[i], v.mixed[i]});
    range.origin = static_cast<std::uint32_t>(block.origin[i]);
    range.authority = static_cast<references::Authority>(block.authority[i]);
    range.anything = block.flags[i].anything;
    range.computed = block.flags[i].computed;
    range.fields = block.flags[i].fields;
    range.held = block.flags[i].held;
    return range;
  }

  void set(std::size_t lane, const references::Range& range) {
    Block& block = blocks_[lane / block_lanes];
    const std::size_t i = lane % block_lanes;
    const references::regrouping::Bounded<double> from = references::regrouping::bounded(range);
    auto& v = block.bounded;
    v.low[i] = from.low;
    v.high[i] = from.high;
    v.size[i] = from.size;
    v.big[i] = from.big;
    v.small[i] = from.small;
    v.additions[i] = from.additions;
    v.quantum[i] = from.quantum;
    v.mixed[i] = from.mixed;
    block.origin[i] = range.origin;
    block.authority[i] = static_cast<double>(range.authority);
    block.flags[i] = {range.anything, range.computed, range.fields, range.held};
  }

  void set_uniform(const references::Range& range);
  /// Whole chunks of `from`, which has room for as many lanes.
  void copy(const RangeColumn& from, exec::Chunks lanes);
  /// The ranges of plain floats, as an operand for `combine`, `low` and `high` only.
  void set_floats(const exec::Register& values, exec::Chunks lanes, exec::InstructionSet set);
  /// Fills whole chunks, and gives in `irregular` the lanes that need the slower rules for infinities and overflow.
  void combine(const Combination& combination, const RangeColumn& x, const RangeColumn& y, exec::Chunks lanes,
               exec::Mask& irregular);

 private:
  static constexpr std::size_t block_lanes = 4;
  using Doubles = double __attribute__((vector_size(block_lanes * sizeof(double))));

  struct Flags {
    bool anything;
    bool computed;
    references::Fields fields;
    numeric::Precision held;
  };
  struct alignas(sizeof(Doubles)) Block {
    references::regrouping::Bounded<Doubles> bounded;
    Doubles origin;
    Doubles authority;
    std::array<Flags, block_lanes> flags;
  };

  [[nodiscard]] const Block& block_of(std::size_t lane) const { return blocks_[(lane / block_lanes) & block_mask_]; }
  static void floats_kernel(Block* out, const exec::Register& values, exec::Chunks lanes);
  template <Operator what, bool is_highp_float>
  static void combine_kernel(Block* out, const Combination& combination, const RangeColumn& x, const RangeColumn& y,
                             exec::Chunks lanes, exec::Mask& irregular);

  std::vector<Block> blocks_;
  std::size_t block_mask_ = 0;
};

}  // namespace glparity::ranges
