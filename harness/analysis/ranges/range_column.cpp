#include "harness/analysis/ranges/range_column.hpp"

#include <limits>

#include "harness/exec/multiversion.hpp"
#include "references/finite_rules.hpp"

namespace glparity::ranges {

using exec::Chunk;
using exec::chunk_lanes;
using exec::Chunks;
using exec::InstructionSet;
using exec::Multiversion;
using numeric::Scalar;

namespace {

namespace finite = references::finite;
namespace lanewise = references::lanewise;
using Block = RangeColumn::Block;
using lanewise::Doubles;
using lanewise::Longs;

constexpr std::size_t block_lanes = RangeColumn::block_lanes;

/// As references::given.
template <class T>
void give(Block* out, const exec::Register& values, Chunks lanes) {
  for (const Chunk chunk : lanes) {
    for (std::size_t lane = chunk.first; lane < chunk.first + chunk_lanes; lane += block_lanes) {
      const Doubles x = lanewise::load(values.from<T>(lane));
      auto given = finite::point(x);
      Block& block = out[lane / block_lanes];
      block.tags = Longs{} + tags::held;
      if constexpr (std::is_floating_point_v<T>) {
        // A zero keeps its sign, which a copy does not change.
        constexpr double least = std::numeric_limits<T>::min();
        given.low = x > 0 && x < least ? Doubles{} : x;
        given.high = x < 0 && x > -least ? Doubles{} : x;
        if (lanewise::any(lanewise::is_nan(x))) {
          given = finite::select(lanewise::is_nan(x), finite::unbounded<Doubles>(), given);
          block.tags |= lanewise::is_nan(x) ? Longs{} + tags::anything : Longs{};
        }
      }
      block.bounded = given;
    }
  }
}

template <bool whole_chunks>
void move(Block* out, RangeColumn::Blocks from, Chunks lanes) {
  for (const Chunk chunk : lanes) {
    for (std::size_t i = 0; i < chunk_lanes; i += block_lanes) {
      const Block& source = from.of(chunk.first + i);
      Block& target = out[(chunk.first + i) / block_lanes];
      const std::uint64_t bits = whole_chunks ? 0xf : (chunk.bits >> i) & 0xf;
      if (bits == 0xf) {
        target.bounded = source.bounded;
        target.tags = source.tags;
      } else if (bits != 0) {
        const auto is_on = (Longs{1, 2, 4, 8} & bits) != 0;
        target.bounded = finite::select(is_on, source.bounded, target.bounded);
        target.tags = is_on ? source.tags : target.tags;
      }
    }
  }
}

}  // namespace

void RangeColumn::set_given(const exec::Register& values, Scalar type, Chunks lanes, InstructionSet set) {
  const auto kernel = type == Scalar::f32   ? Multiversion<give<float>>::up_to_avx2(set)
                      : type == Scalar::i32 ? Multiversion<give<std::int32_t>>::up_to_avx2(set)
                                            : Multiversion<give<std::uint32_t>>::up_to_avx2(set);
  kernel(data(), values, lanes);
}

void RangeColumn::copy(const RangeColumn& from, Chunks lanes, InstructionSet set) {
  Multiversion<move<true>>::up_to_avx2(set)(data(), from.blocks(), lanes);
}

void RangeColumn::blend(const RangeColumn& from, Chunks lanes, InstructionSet set) {
  Multiversion<move<false>>::up_to_avx2(set)(data(), from.blocks(), lanes);
}

}  // namespace glparity::ranges
