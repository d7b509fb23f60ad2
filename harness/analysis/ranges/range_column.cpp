#include "harness/analysis/ranges/range_column.hpp"

#include "harness/exec/multiversion.hpp"

namespace glparity::ranges {

using exec::Chunk;
using exec::Chunks;
using exec::InstructionSet;
using exec::Multiversion;

namespace {

using namespace references::regrouping;

/// The vectors are those of AVX2, and GCC splits their comparisons up when it has AVX-512's mask registers.
InstructionSet at_most_avx2(InstructionSet set) { return std::min(set, InstructionSet::avx2); }

/// GCC would copy the whole through the stack, in halves of vectors.
template <class T>
void assign(Bounded<T>& to, const Bounded<T>& from) {
  to.low = from.low;
  to.high = from.high;
  to.size = from.size;
  to.big = from.big;
  to.small = from.small;
  to.additions = from.additions;
  to.quantum = from.quantum;
  to.mixed = from.mixed;
}

}  // namespace

void RangeColumn::set_uniform(const references::Range& range) {
  reset(1);
  for (std::size_t lane = 0; lane < block_lanes; ++lane) set(lane, range);
}

void RangeColumn::copy(const RangeColumn& from, Chunks lanes) {
  for (const Chunk chunk : lanes) {
    std::copy_n(&from.blocks_[chunk.first / block_lanes], exec::chunk_lanes / block_lanes,
                &blocks_[chunk.first / block_lanes]);
  }
}

void RangeColumn::floats_kernel(Block* out, const exec::Register& values, Chunks lanes) {
  using Floats = float __attribute__((vector_size(block_lanes * sizeof(float)), aligned(4), may_alias));
  using Bits = std::uint64_t __attribute__((vector_size(sizeof(Doubles))));
  for (const Chunk chunk : lanes) {
    for (std::size_t lane = chunk.first; lane < chunk.first + exec::chunk_lanes; lane += block_lanes) {
      const Doubles x = __builtin_convertvector(*reinterpret_cast<const Floats*>(values.from<float>(lane)), Doubles);
      Block& block = out[lane / block_lanes];
      Bounded<Doubles> given{.low = x, .high = x, .size = greater(x, -x)};
      // Clearing the lowest bit of the fraction takes away the quantum. A power of two has no such bit.
      const auto bits = std::bit_cast<Bits>(given.size);
      const Doubles lowest_bit = given.size - std::bit_cast<Doubles>(bits & (bits - 1));
      given.quantum = x == 0 ? Doubles{} + references::infinity : (bits << 12) == 0 ? given.size : lowest_bit;
      start_product(given);
      given.big =
          given.size < references::infinity ? given.big : Doubles{} + references::infinity;  // a NaN is irregular too
      flush(given, std::numeric_limits<float>::min());
      assign(block.bounded, given);
      block.origin = block.authority = Doubles{};
    }
  }
}

void RangeColumn::set_floats(const exec::Register& values, Chunks lanes, InstructionSet set) {
  Multiversion<floats_kernel>::of(at_most_avx2(set))(blocks_.data(), values, lanes);
}

template <RangeColumn::Operator what, bool is_highp_float>
void RangeColumn::combine_kernel(Block* out, const Combination& combination, const RangeColumn& x, const RangeColumn& y,
                                 Chunks lanes, exec::Mask& irregular) {
  const references::Arithmetic arithmetic = is_highp_float ? references::highp_float : combination.arithmetic;
  const Doubles authority = Doubles{} + static_cast<double>(combination.authority);
  const Doubles here = Doubles{} + static_cast<double>(combination.origin);
  std::array<Flags, block_lanes> flags{};
  flags.fill({false, true, references::Fields::whole, arithmetic.precision});
  const auto result_of = [&arithmetic](const Bounded<Doubles>& a, const Bounded<Doubles>& b) {
    if constexpr (what == Operator::add) return add(a, b, arithmetic);
    if constexpr (what == Operator::subtract) return add(a, negate(b), arithmetic);
    if constexpr (what == Operator::multiply) return multiply(a, b, arithmetic);
    if constexpr (what == Operator::square) return multiply(root_of_square(a), root_of_square(a), arithmetic);
  };
  const auto any = [](auto mask) { return (mask[0] | mask[1] | mask[2] | mask[3]) != 0; };
  const auto is_wide = [](const Bounded<Doubles>& range) {
    return range.high - range.low > magnitude(range) * references::wide_share;
  };
  for (const Chunk chunk : lanes) {
    const std::size_t first = chunk.first / block_lanes;
    const std::size_t end = first + (exec::chunk_lanes / block_lanes);
    auto all_regular = Doubles{} == 0;
    auto some_wide = ~all_regular;
    for (std::size_t i = first; i < end; ++i) {
      const Block& a = x.blocks_[i & x.block_mask_];
      const Block& b = y.blocks_[i & y.block_mask_];
      const Bounded<Doubles> result = result_of(a.bounded, b.bounded);
      out[i].origin = Doubles{};
      out[i].authority = greater(greater(a.authority, b.authority), authority);
      assign(out[i].bounded, result);
      out[i].flags = flags;
      all_regular &= is_regular(result, arithmetic);
      some_wide |= is_wide(result);
    }
    if (!any(some_wide | ~all_regular)) continue;
    if (any(~all_regular)) irregular.push_back(chunk);
    for (std::size_t i = first; i < end; ++i) {
      out[i].origin = origin_of(is_wide(out[i].bounded), x.blocks_[i & x.block_mask_].origin,
                                y.blocks_[i & y.block_mask_].origin, here);
    }
  }
}

void RangeColumn::combine(const Combination& combination, const RangeColumn& x, const RangeColumn& y, Chunks lanes,
                          exec::Mask& irregular) {
  const InstructionSet set = at_most_avx2(combination.set);
  const auto kernels_for = [set]<bool is_highp_float>() {
    return std::array{Multiversion<combine_kernel<Operator::add, is_highp_float>>::of(set),
                      Multiversion<combine_kernel<Operator::subtract, is_highp_float>>::of(set),
                      Multiversion<combine_kernel<Operator::multiply, is_highp_float>>::of(set),
                      Multiversion<combine_kernel<Operator::square, is_highp_float>>::of(set)};
  };
  const references::Arithmetic& arithmetic = combination.arithmetic;
  const bool is_highp_float =
      arithmetic.type == numeric::Scalar::f32 && arithmetic.precision == numeric::Precision::high;
  const std::array kernels = is_highp_float ? kernels_for.operator()<true>() : kernels_for.operator()<false>();
  irregular.clear();
  kernels.at(static_cast<std::size_t>(combination.what))(blocks_.data(), combination, x, y, lanes, irregular);
}

}  // namespace glparity::ranges
