#include "harness/judge/sifting.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

#include "harness/base/parallel.hpp"

namespace glparity::judge {

using numeric::Scalar;
using ranges::WordRange;

namespace {

using Block = Leftovers::Block;

std::uint32_t word_at(const std::byte* memory, std::uint64_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, memory + offset, sizeof word);
  return word;
}

/// One scalar of each row of a block.
struct Column {
  ViewSite first;
  std::uint32_t rows;
  std::uint32_t width;
  std::uint64_t stride;
  const std::vector<bool>* covered;
  std::uint8_t* is_left;  ///< of its first row; those of the others are `width` apart

  /// Leaves the rows that `accepts(index, offset)` does not.
  template <class Accepts>
  void sift(Accepts accepts) const {
    const Column own = *this;  // or each write to `is_left` might change the others
    for (std::uint64_t row = 0; row < own.rows; ++row) {
      const std::uint64_t offset = own.first.offset + (row * own.stride);
      const bool is_covered = own.covered != nullptr && (*own.covered)[offset];
      own.is_left[row * own.width] = !is_covered && accepts(own.first.index + (row * own.width), offset) ? 0 : 1;
    }
  }
};

/// Calls `sift(T{}, column)` for each column of floats or 32-bit integers, and leaves the others.
template <class Sift>
void sift_columns(const Sides& sides, Block& block, Sift sift) {
  std::vector<std::uint8_t> is_left(block.size(), 1);
  for (std::uint32_t i = 0; i < block.width(); ++i) {
    const Column column{block.table->at(block.first_row, i),
                        block.rows,
                        block.width(),
                        block.table->stride,
                        sides.covered,
                        &is_left[i]};
    if (column.first.type == Scalar::f32) sift(0.0F, column);
    if (column.first.type == Scalar::i32) sift(std::int32_t{}, column);
    if (column.first.type == Scalar::u32) sift(std::uint32_t{}, column);
  }
  block.is_sifted = true;
  const std::string_view flags(reinterpret_cast<const char*>(is_left.data()), is_left.size());
  for (std::size_t i = flags.find(1); i != std::string_view::npos; i = flags.find(1, i + 1))
    block.left.push_back(static_cast<std::uint32_t>(i));
}

template <class T>
void sift_equal_column(const Sides& sides, const Column& column) {
  column.sift([actual = sides.actual.data(), initial = sides.output ? sides.initial.data() : nullptr,
               yardstick = sides.yardstick.data(), known = sides.known](std::uint64_t index, std::uint64_t offset) {
    const std::uint32_t word = word_at(actual, offset);
    if ((initial != nullptr && word == word_at(initial, offset)) || !std::isfinite(std::bit_cast<T>(word)))
      return false;
    if (known.empty()) return word == word_at(yardstick, offset);
    return known[index].defined && known[index].number == numeric::Number{numeric::scalar_of<T>, word};
  });
}

/// Sifts the blocks of one part by their ranges.
class RangeSieve {
 public:
  RangeSieve(const Sides& sides, const Evidence& evidence, WidthCensus& census, std::span<const double> scales)
      : sides_(sides), evidence_(evidence), census_(census), scales_(scales) {}

  void sift(Block& block) {
    const auto [lowest, highest] = std::ranges::minmax(block.table->first_row, {}, &ViewSite::offset);
    start_ = (lowest.offset + (block.first_row * block.table->stride)) / 4 * 4;
    const std::uint64_t end = highest.offset + ((block.first_row + block.rows - 1) * block.table->stride) + 4;
    words_.resize((std::min<std::uint64_t>(end, sides_.actual.size()) - start_) / 4);
    evidence_.allowed_words(sides_.check.view.memory, start_, words_);
    sift_columns(sides_, block, [this]<class T>(T, const Column& column) { sift_column<T>(column); });
  }

 private:
  template <class T>
  void sift_column(const Column& column) {
    constexpr bool is_float = std::is_floating_point_v<T>;
    const double scale = scales_.empty() ? 0 : scales_[column.first.slot];
    WidthCensus::Tally tally;
    column.sift([&, words = words_.data(), start = start_, actual = sides_.actual.data(),
                 initial = sides_.initial.data(), known = sides_.known,
                 is_output = sides_.output](std::uint64_t index, std::uint64_t offset) {
      const WordRange word = words[(offset - start) / 4];
      const std::uint32_t value = word_at(actual, offset);
      if (word.kind == WordRange::Kind::untouched)
        return known.empty() && value == word_at(initial, offset) &&
               (is_output || std::isfinite(std::bit_cast<T>(value)));
      const T low = std::bit_cast<T>(word.low);
      const T high = std::bit_cast<T>(word.high);
      const auto holds = [low, high](std::uint32_t bits) {
        return low <= std::bit_cast<T>(bits) && std::bit_cast<T>(bits) <= high;
      };
      const bool is_certain = word.kind == WordRange::Kind::certain;
      if (!is_certain && (word.kind != WordRange::Kind::between || word.type != numeric::scalar_of<T>)) return false;
      const double width = static_cast<double>(high) - static_cast<double>(low);
      if (is_float && (!std::isfinite(width) || (is_certain && std::fpclassify(low) == FP_SUBNORMAL))) return false;
      if (!holds(value) || (is_output && value == runtime::Memory::unwritten_word)) return false;
      if (!known.empty() && (known[index].number.type != numeric::scalar_of<T> ||
                             !holds(known[index].number.template as<std::uint32_t>())))
        return false;
      const bool is_judged =
          (!is_float && width < max_judged_choices) ||
          !is_too_wide(width, std::max({-static_cast<double>(low), static_cast<double>(high), scale}));
      // That of a float may be only rounding, which a WordRange does not tell.
      if (!is_judged && (is_float || !scales_.empty() || !add_doubt(column, width, word.origin))) return false;
      tally.add(word.computed, std::max({static_cast<double>(low), -static_cast<double>(high), 0.0}));
      return true;
    });
    census_.add(column.first.slot, tally);
  }

  /// Leaves the first of each origin, of which the census needs an example.
  [[gnu::noinline]] bool add_doubt(const Column& column, double width, std::uint32_t origin) {
    if (std::ranges::find(origins_, origin) == origins_.end()) {
      origins_.push_back(origin);
      return false;
    }
    census_.add_doubt(column.first.slot, width, origin);
    return true;
  }

  const Sides& sides_;
  const Evidence& evidence_;
  WidthCensus& census_;
  std::span<const double> scales_;
  std::uint64_t start_ = 0;
  std::vector<WordRange> words_;  ///< from `start_` on
  std::vector<std::uint32_t> origins_;
};

}  // namespace

Leftovers::Leftovers(const Sides& sides) : sides_(sides) {
  constexpr std::uint64_t block_bytes = 8192;
  for (const ScalarTable& table : sides.scalars.tables()) {
    const std::uint64_t most = std::max<std::uint64_t>(block_bytes / std::max<std::uint64_t>(table.stride, 1), 1);
    for (std::uint64_t row = 0; row < table.rows; row += most)
      blocks_.push_back({&table, row, static_cast<std::uint32_t>(std::min(most, table.rows - row))});
  }
}

void sift_equal(const Sides& sides, std::span<Block> blocks) {
  if (sides.known.empty() && sides.yardstick.empty()) return;
  base::for_each_index(Leftovers::part_count(blocks), 0, [&](std::size_t part) {
    for (Block& block : Leftovers::part_of(blocks, part))
      sift_columns(sides, block, [&]<class T>(T, const Column& column) { sift_equal_column<T>(sides, column); });
  });
}

void sift_inside(const Sides& sides, const Evidence& evidence, std::span<Block> blocks, WidthCensus& census,
                 std::span<const double> scales) {
  std::vector<WidthCensus> parts(Leftovers::part_count(blocks), WidthCensus(sides.scalars));
  base::for_each_index(parts.size(), 0, [&](std::size_t part) {
    RangeSieve sieve(sides, evidence, parts[part], scales);
    for (Block& block : Leftovers::part_of(blocks, part)) sieve.sift(block);
  });
  for (WidthCensus& part : parts) census.append(std::move(part));
}

}  // namespace glparity::judge
