#pragma once

#include <limits>
#include <utility>

#include "harness/analysis/ranges/column_kernels.hpp"
#include "references/finite_rules.hpp"

namespace glparity::ranges {

namespace finite = references::finite;
namespace lanewise = references::lanewise;
namespace regrouping = references::regrouping;

/// Reads, writes and searches columns in vectors of `width` lanes.
template <std::size_t width>
struct VectorLanes {
  using Doubles = lanewise::Vector<double, width>;
  using Longs = lanewise::Vector<std::uint64_t, width>;
  using Truth = lanewise::Truth<Doubles>;
  using Bounded = regrouping::Bounded<Doubles>;
  using Block = RangeColumn::Block;
  using Blocks = RangeColumn::Blocks;

  static constexpr unsigned all_on = (1U << width) - 1;

  template <class Number>
  static auto& vector_at(std::array<Number, RangeColumn::block_lanes>& field, std::size_t lane) {
    return *reinterpret_cast<lanewise::Vector<Number, width>*>(&field[lane & (RangeColumn::block_lanes - width)]);
  }
  template <class Number>
  static auto vector_at(const std::array<Number, RangeColumn::block_lanes>& field, std::size_t lane) {
    return *reinterpret_cast<const lanewise::Vector<Number, width>*>(&field[lane & (RangeColumn::block_lanes - width)]);
  }

  static Bounded ranges_at(Blocks column, std::size_t lane) {
    const Block& x = column.of(lane);
    return {vector_at(x.low, lane),     vector_at(x.high, lane),  vector_at(x.size, lane),
            vector_at(x.big, lane),     vector_at(x.small, lane), vector_at(x.additions, lane),
            vector_at(x.quantum, lane), vector_at(x.mixed, lane)};
  }
  static Longs tags_at(Blocks column, std::size_t lane) { return vector_at(column.of(lane).tags, lane); }

  static void put(Block* column, std::size_t lane, const Bounded& x, Longs tags) {
    Block& out = column[lane / RangeColumn::block_lanes];
    vector_at(out.low, lane) = x.low;
    vector_at(out.high, lane) = x.high;
    vector_at(out.size, lane) = x.size;
    vector_at(out.big, lane) = x.big;
    vector_at(out.small, lane) = x.small;
    vector_at(out.additions, lane) = x.additions;
    vector_at(out.quantum, lane) = x.quantum;
    vector_at(out.mixed, lane) = x.mixed;
    vector_at(out.tags, lane) = tags;
  }
  /// Only in the lanes where `is_on` holds.
  static void put_where(Truth is_on, Block* column, std::size_t lane, const Bounded& x, Longs tags) {
    const Blocks old{column, ~std::size_t{0}};
    put(column, lane, finite::select(is_on, x, ranges_at(old, lane)), is_on ? tags : tags_at(old, lane));
  }

  /// Appends the lanes that are on, and for which `test(first lane of the vector)` holds.
  template <class Test>
  static void find(exec::Chunks lanes, exec::Mask& found, Test test) {
    for (const exec::Chunk chunk : lanes) {
      unsigned bits = 0;
      for (std::size_t i = 0; i < exec::chunk_lanes; i += width)
        bits |= lanewise::true_lanes(test(chunk.first + i)) << i;
      if ((bits & chunk.bits) != 0) append_chunk(found, chunk.first, bits & chunk.bits);
    }
  }

  [[gnu::flatten]] static void find_overlaps(Blocks x, Blocks y, exec::Chunks lanes, exec::Mask& found) {
    find(lanes, found, [=](std::size_t lane) {
      const Bounded a = ranges_at(x, lane);
      const Bounded b = ranges_at(y, lane);
      return !(a.high < b.low || b.high < a.low);
    });
  }

  [[gnu::flatten]] static void find_unusual(Blocks x, const references::Arithmetic& arithmetic, exec::Chunks lanes,
                                            exec::Mask& found) {
    find(lanes, found, [x, min_normal = arithmetic.min_normal, max = arithmetic.max](std::size_t lane) {
      const Bounded a = ranges_at(x, lane);
      return regrouping::magnitude(a) != 0 && !(regrouping::least(a) >= min_normal && regrouping::magnitude(a) <= max);
    });
  }

  [[gnu::flatten]] static void find_doubts(std::span<const Blocks> operands, bool are_floats, exec::Chunks lanes,
                                           exec::Mask& found) {
    find(lanes, found, [=](std::size_t lane) {
      Truth any{};
      for (const Blocks operand : operands) {
        const Bounded x = ranges_at(operand, lane);
        const Longs bits = tags_at(operand, lane);
        Truth varies = x.low != x.high || (bits & tags::fields) != 0;
        if (are_floats) varies = varies || x.low == 0;
        any |= varies && (bits & tags::computed) != 0;
      }
      return any;
    });
  }

  /// As references::given.
  template <class T>
  static void give_all(Block* out, const exec::Register& values, exec::Chunks lanes) {
    for (const exec::Chunk chunk : lanes) {
      for (std::size_t lane = chunk.first; lane < chunk.first + exec::chunk_lanes; lane += width) {
        const auto x = lanewise::load<Doubles>(values.from<T>(lane));
        Bounded given = finite::point(x);
        Longs bits = Longs{} + tags::held;
        if constexpr (std::is_floating_point_v<T>) {
          // A zero keeps its sign, which a copy does not change.
          constexpr double least = std::numeric_limits<T>::min();
          given.low = x > 0 && x < least ? Doubles{} : x;
          given.high = x < 0 && x > -least ? Doubles{} : x;
          if (lanewise::any(lanewise::is_nan(x))) {
            given = finite::select(lanewise::is_nan(x), finite::unbounded<Doubles>(), given);
            bits |= lanewise::is_nan(x) ? Longs{} + tags::anything : Longs{};
          }
        }
        put(out, lane, given, bits);
      }
    }
  }

  [[gnu::flatten]] static void give(Block* out, const exec::Register& values, numeric::Scalar type,
                                    exec::Chunks lanes) {
    if (type == numeric::Scalar::f32) return give_all<float>(out, values, lanes);
    if (type == numeric::Scalar::i32) return give_all<std::int32_t>(out, values, lanes);
    give_all<std::uint32_t>(out, values, lanes);
  }

  template <std::size_t... i>
  static void transpose(std::array<Doubles, width>& rows, std::index_sequence<i...> /*all*/) {
    constexpr std::size_t half = width / 2;
#pragma GCC unroll 3
    for (std::size_t done = 1; done < width; done *= 2) {
      const std::array<Doubles, width> old = rows;
#pragma GCC unroll 4
      for (std::size_t row = 0; row < half; ++row) {
        rows[2 * row] = __builtin_shufflevector(old[row], old[row + half], ((i / 2) + (i % 2 * width))...);
        rows[(2 * row) + 1] = __builtin_shufflevector(old[row], old[row + half], (half + (i / 2) + (i % 2 * width))...);
      }
    }
  }

  [[gnu::flatten]] static void look_up(Block* out, const RangeTable& table, const exec::Register& numbers,
                                       exec::Chunks lanes) {
    const Longs bits = Longs{} + table.tags;
    for (const exec::Chunk chunk : lanes) {
      for (std::size_t lane = chunk.first; lane < chunk.first + exec::chunk_lanes; lane += width) {
        // A lane that is off may hold any float.
        const auto row_of = [&](std::size_t i) {
          return std::bit_cast<std::uint32_t>(numbers.at<float>(lane + i) + 0x1p23F) % RangeTable::size;
        };
        std::array<std::array<Doubles, width>, 8 / width> tiles;
#pragma GCC unroll 4
        for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
#pragma GCC unroll 8
          for (std::size_t i = 0; i < width; ++i) tiles[tile][i] = vector_at(table.rows[row_of(i)], tile * width);
          transpose(tiles[tile], std::make_index_sequence<width>{});
        }
        const auto member = [&](std::size_t i) { return tiles[i / width][i % width]; };
        put(out, lane, {member(0), member(1), member(2), member(3), member(4), member(5), member(6), member(7)}, bits);
      }
    }
  }

  template <bool whole_chunks>
  [[gnu::flatten]] static void move(Block* out, Blocks from, exec::Chunks lanes) {
    Longs lane_bits{};
    for (std::size_t i = 0; i < width; ++i) lane_bits[i] = std::uint64_t{1} << i;
    for (const exec::Chunk chunk : lanes) {
      for (std::size_t i = 0; i < exec::chunk_lanes; i += width) {
        const std::size_t lane = chunk.first + i;
        const std::uint64_t bits = whole_chunks ? all_on : (chunk.bits >> i) & all_on;
        if (bits == all_on) {
          put(out, lane, ranges_at(from, lane), tags_at(from, lane));
        } else if (bits != 0) {
          put_where((lane_bits & bits) != 0, out, lane, ranges_at(from, lane), tags_at(from, lane));
        }
      }
    }
  }
};

}  // namespace glparity::ranges
