#pragma once

#include <limits>

#include "harness/analysis/ranges/near_palette.hpp"
#include "harness/analysis/ranges/vector_lanes.hpp"

namespace glparity::ranges {

/// Between columns and PackedBlocks, in vectors of `width` lanes. Shadow::store and Shadow::load do the same to a
/// Range.
template <std::size_t width>
class VectorPacking {
  using Lanes = VectorLanes<width>;
  using Doubles = Lanes::Doubles;
  using Longs = Lanes::Longs;
  using Truth = Lanes::Truth;
  using Bounded = Lanes::Bounded;

 public:
  [[gnu::flatten]] static void pack(PackedBlock* out, RangeColumn::Blocks from, const exec::Register& plain,
                                    numeric::Scalar type, bool exactly, exec::Chunks lanes) {
    for (const exec::Chunk chunk : lanes) {
      for (std::size_t lane = chunk.first; lane < chunk.first + exec::chunk_lanes; lane += width) {
        PackedBlock& block = out[lane / PackedBlock::lanes];
        const Bounded x = Lanes::ranges_at(from, lane);
        const Longs bits = Lanes::tags_at(from, lane);
        const bool is_float = type == numeric::Scalar::f32;
        const Truth fits = (is_float ? pack_floats(block, lane, x, exactly) : pack_integers(block, lane, x, type)) &&
                           (bits & (tags::anything | tags::fields)) == 0 && x.additions <= PackedBlock::most_additions;
        const Longs ranged = Longs{} + PackedBlock::ranged;
        const Longs kind = is_float ? ranged : x.low == x.high ? Longs{} + PackedBlock::point : ranged;
        put(block.kind, lane,
            (bits & tags::computed) == 0 ? Longs{} + PackedBlock::copied
            : fits                       ? kind
                                         : Longs{} + PackedBlock::other);
        put(block.origin, lane, bits);
        put(block.additions, lane, whole(x.additions));
        const Longs ones = bits >> tags::authority_shift;
        const Longs authority = (ones & 1) + ((ones >> 1) & 1) + ((ones >> 2) & 1);
        put(block.authority, lane, authority);
        put(block.mixed, lane, whole(x.mixed));
        const Longs exponent = (lanewise::bits_of(x.quantum) >> 52) - 1023;
        put(block.grain, lane,
            x.quantum == references::infinity                ? Longs{} + references::Range::any_grain
            : x.quantum < std::numeric_limits<double>::min() ? Longs{} - -references::Range::no_grain
                                                             : exponent);
        if (!is_float) put(block.near, lane, near_shape(x, plain, lane, exponent, authority, type));
      }
    }
  }

  /// Only the lanes that are `ranged`, which are floats.
  [[gnu::flatten]] static void unpack(RangeColumn::Block* out, const PackedBlock* from, exec::Chunks lanes) {
    for (const exec::Chunk chunk : lanes) {
      for (std::size_t lane = chunk.first; lane < chunk.first + exec::chunk_lanes; lane += width) {
        const PackedBlock& block = from[lane / PackedBlock::lanes];
        const auto number = [lane]<class Number>(Number, const auto& field) {
          return lanewise::load<Doubles>(reinterpret_cast<const Number*>(&field[lane % PackedBlock::lanes]));
        };
        const auto word = [lane](const PackedBlock::Words& field) {
          return __builtin_convertvector(Lanes::vector_at(field, lane), Longs);
        };
        const Doubles biased =
            lanewise::clamped(number(0, block.grain) + 1023, Doubles{}, lanewise::all<Doubles>(2047));
        Bounded x = finite::fresh(number(0.0F, block.low), number(0.0F, block.high),
                                  std::bit_cast<Doubles>(whole(biased) << 52));
        x.size = lanewise::greater(number(0.0F, block.size), x.size);
        x.additions = number(0, block.additions);
        x.mixed = number(0, block.mixed);
        const Longs authority = (((Longs{} + 1) << (word(block.authority) & 3)) - 1) << tags::authority_shift;
        Lanes::put_where(word(block.kind) == PackedBlock::ranged, out, lane, x,
                         word(block.origin) | authority | tags::held | tags::computed);
      }
    }
  }

 private:
  /// In the lower half of each lane.
  static Longs whole(Doubles x) { return lanewise::bits_of(x + lanewise::rounder); }

  template <class Word>
  static void put(std::array<Word, PackedBlock::lanes>& field, std::size_t lane, Longs values) {
    Lanes::vector_at(field, lane) = __builtin_convertvector(values, lanewise::Vector<Word, width>);
  }
  static void put_floats(PackedBlock::Words& field, std::size_t lane, Doubles values) {
    Lanes::vector_at(field, lane) = std::bit_cast<lanewise::Vector<std::uint32_t, width>>(
        __builtin_convertvector(values, lanewise::Vector<float, width>));
  }

  static Longs near_shape(const Bounded& x, const exec::Register& plain, std::size_t lane, Longs grain, Longs authority,
                          numeric::Scalar type) {
    const Doubles value = type == numeric::Scalar::i32 ? lanewise::load<Doubles>(plain.from<std::int32_t>(lane))
                                                       : lanewise::load<Doubles>(plain.from<std::uint32_t>(lane));
    const Truth is_near = x.low <= value && value <= x.high && x.high - x.low <= Near::most_width && grain <= 32 &&
                          x.additions == 0 && x.mixed == finite::straddles_zero(x.low, x.high);
    return is_near ? Near::shape_of(whole(value - x.low), whole(x.high - value), grain, authority, type) : Longs{};
  }

  /// These two say in which lanes the bounds fit.
  static Truth pack_floats(PackedBlock& block, std::size_t lane, const Bounded& x, bool exactly) {
    const references::Arithmetic& floats = references::highp_float;
    const Doubles low = exactly ? floats.round_up(x.low) : floats.round_down(x.low);
    const Doubles high = exactly ? floats.round_down(x.high) : floats.round_up(x.high);
    put_floats(block.low, lane, lanewise::lesser(high, low));
    put_floats(block.high, lane, lanewise::greater(high, low));
    put_floats(block.size, lane, x.size);
    return ~Truth{};
  }
  static Truth pack_integers(PackedBlock& block, std::size_t lane, const Bounded& x, numeric::Scalar type) {
    const double lowest = type == numeric::Scalar::i32 ? -0x1p31 : 0;
    put(block.low, lane, whole(x.low));
    put(block.high, lane, whole(x.high));
    return x.low >= lowest && x.high < lowest + 0x1p32;
  }
};

}  // namespace glparity::ranges
