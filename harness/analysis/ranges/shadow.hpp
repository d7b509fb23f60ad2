#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "harness/analysis/ranges/allowed.hpp"
#include "harness/analysis/ranges/near_palette.hpp"
#include "harness/analysis/ranges/packed_block.hpp"
#include "harness/analysis/zeroed_array.hpp"
#include "harness/exec/lane_kernels.hpp"
#include "harness/exec/storage.hpp"
#include "references/range.hpp"

namespace glparity::ranges {

/// The ranges in one memory, beside its plain values. Addresses are bytes, but it keeps one entry for each granule,
/// which is a word unless the memory holds small types. A word that holds one certain value costs a byte, and an
/// integer that is near its plain value two. Threads may share it, as long as they keep to different words.
class Shadow {
 public:
  struct Mark {
    Allowed::Written written : 2;
    bool ranged : 1;  ///< its cell holds a range; otherwise the plain value is the only one
    bool computed : 1;
    bool near : 1;  ///< that range is not in its cell, but in the palette
  };

  /// Those that are copied to each other must have the same `palette` and `granule`.
  Shadow(std::size_t bytes, bool has_contents, std::shared_ptr<NearPalette> palette = nullptr,
         std::uint32_t granule = exec::word_bytes);
  /// For shared and local memory, between batches.
  void reset();

  [[nodiscard]] Mark mark(std::uint32_t address) const { return marks_[word_of(address)]; }
  [[nodiscard]] bool has_value(std::uint32_t address) const {
    return has_contents_ || marks_[word_of(address)].written != Allowed::Written::no;
  }
  /// True while the plain value of every word that has one is certain.
  [[nodiscard]] bool is_plain() const {
    return !std::atomic_ref(has_ranges_).load(std::memory_order_relaxed) && !clobbered_;
  }
  [[nodiscard]] bool is_clobbered() const { return clobbered_; }
  [[nodiscard]] bool has_contents() const { return has_contents_; }

  /// A sum may be regrouped through memory only until the next barrier: its history counts if `epoch` is still that of
  /// the store, or is `any_epoch`.
  static constexpr std::uint8_t any_epoch = 0;
  [[nodiscard]] references::Range load(exec::Location at, numeric::Number plain, std::uint8_t epoch) const;

  /// The same for any location, also one of a small type.
  [[nodiscard]] references::Range load(const exec::Storage& storage, exec::Location at, std::uint8_t epoch) const {
    return is_small(at.stored) ? load_small(storage, at, epoch) : load(at, storage.load(at), epoch);
  }
  /// Whether every granule of it has a value, and none a range.
  [[nodiscard]] bool is_certain(exec::Location at) const {
    if (is_fine())
      return all_granules(at, [this](std::uint32_t address) { return has_value(address) && !mark(address).ranged; });
    return has_value(at.address) && !mark(at.address).ranged && !mark(at.last()).ranged;
  }

  /// The same for the first granule of each lane.
  [[nodiscard]] bool are_certain(std::span<const exec::Touch> touches, const exec::MemoryAccess& access) const;

  void store_plain(std::span<const exec::Touch> touches, const exec::MemoryAccess& access, bool computed);
  void store_plain(exec::Location at, bool computed) { set_marks(at, Mark{Allowed::Written::yes, false, computed}); }
  /// With `exactly` the bounds become the floats inside them; without, a sum that goes on keeps all its margin.
  void store(exec::Location at, const references::Range& range, Allowed::Written written, std::uint8_t epoch,
             bool exactly) {
    const bool is_plain = !range.computed || (range.is_point() && !numeric::is_float(at.type));
    set_marks(at, Mark{written, !is_plain, range.computed});
    if (is_plain) return;

    note_range();
    Cell& cell = cells_[word_of(at.address)];
    cell.origin = range.origin;
    cell.additions = pack_additions(range.additions);
    cell.grain = range.grain;
    cell.epoch = epoch;
    cell.type = at.type;
    cell.stored = at.stored;
    cell.traits = Traits{false, range.anything, range.mixed, range.fields, range.authority};
    if (is_fine()) mark_rest(at);
    if (at.type != numeric::Scalar::f32 && range.fields != references::Fields::float_bits)
      return store_bounds(at, range.low, range.high, range.size);
    const references::Arithmetic& floats = references::highp_float;
    const auto low = static_cast<float>(exactly ? floats.round_up(range.low) : floats.round_down(range.low));
    const auto high = static_cast<float>(exactly ? floats.round_down(range.high) : floats.round_up(range.high));
    cell.low = std::bit_cast<std::uint32_t>(std::min(low, high));
    cell.high = std::bit_cast<std::uint32_t>(std::max(low, high));
    cell.size = std::bit_cast<std::uint32_t>(static_cast<float>(range.size));
  }

  /// Its granules are less than words.
  [[nodiscard]] bool is_fine() const { return shift_ < 2; }

  /// What many certain writes of 32-bit scalars have in common.
  struct Writes {
    numeric::Scalar type;
    const PackedBlock* ranges;
    bool computed;  ///< for the lanes that have the plain bits
    std::uint8_t epoch;
  };
  /// Carries them out, up to the first that needs `store`, and gives their number. Not for a fine memory.
  std::size_t store_packed(std::span<const exec::Touch> touches, const Writes& writes);
  /// The reverse, for floats. Lanes with their plain value are `copied`, and those that need `load` are appended to
  /// `left`. Not for a memory that is fine or clobbered.
  void load_packed(std::span<const exec::Touch> touches, std::uint8_t epoch, PackedBlock* out, exec::Mask& left) const;

  /// See AllowedRanges::words_at.
  void describe(std::uint64_t address, std::span<const std::byte> plain, std::span<WordRange> words) const;

  /// The word has no value from now on. Only for a memory without contents.
  void forget(std::uint32_t address) { marks_[word_of(address)] = Mark{}; }

  /// Any word may hold anything from now on: a store went to an unknown place.
  void clobber(std::uint32_t origin);
  void copy(std::uint64_t address, const Shadow& from, std::uint64_t from_address, std::uint64_t bytes);

 private:
  [[nodiscard]] std::size_t word_of(std::uint64_t address) const { return address >> shift_; }
  template <class Test>
  [[nodiscard]] bool all_granules(exec::Location at, Test test) const {
    for (std::uint32_t offset = 0; offset < size_of(at.stored); offset += 1U << shift_) {
      if (!test(at.address + offset)) return false;
    }
    return true;
  }

  void set_marks(exec::Location at, Mark mark) {
    marks_[word_of(at.address)] = mark;
    if (at.is_wide()) marks_[word_of(at.last())] = mark;
    if (is_fine()) std::fill_n(&marks_[word_of(at.address)], size_of(at.stored) >> shift_, mark);
  }
  /// Says of the granules of a value but the first that they only continue it.
  void mark_rest(exec::Location at);
  /// Whether a range was stored at just these bytes, and no part has been overwritten since.
  [[nodiscard]] bool holds_whole(const exec::Location& at) const;
  [[nodiscard]] references::Range load_small(const exec::Storage& storage, exec::Location at, std::uint8_t epoch) const;

  struct Traits {
    bool is_second : 1;
    bool anything : 1;
    bool mixed : 1;
    references::Fields fields : 3;
    references::Authority authority : 2;
  };
  /// A 64-bit value keeps the upper halves of `low`, `high` and `size` in the cell of its second word.
  struct Cell {
    std::uint32_t low;
    std::uint32_t high;
    std::uint32_t size;
    std::uint32_t origin;
    std::uint16_t additions;
    std::int16_t grain;
    std::uint8_t epoch;
    numeric::Scalar type;
    numeric::Scalar stored;
    Traits traits;
  };

  /// Sums longer than this are counted in steps of it, rounded up, so that any length fits a cell.
  static constexpr float exact_additions = PackedBlock::most_additions + 1;
  static std::uint16_t pack_additions(float count) {
    if (count < exact_additions) return static_cast<std::uint16_t>(count);
    return static_cast<std::uint16_t>(std::min(exact_additions + std::ceil(count / exact_additions), 65535.0F));
  }
  static float unpack_additions(float code) {
    return code < exact_additions ? code : (code - exact_additions) * exact_additions;
  }

  void note_range() {
    if (is_plain()) std::atomic_ref(has_ranges_).store(true, std::memory_order_relaxed);
  }
  /// Of a word that has a range.
  [[nodiscard]] Cell cell_of(std::size_t word, std::uint32_t plain) const;
  /// Those of an integer or a double.
  void store_bounds(exec::Location at, double low, double high, double size);
  [[nodiscard]] references::Range unpack(const Cell& cell, exec::Location at) const;

  int shift_;  ///< from an address to its granule
  std::size_t words_;
  bool has_contents_;
  mutable bool has_ranges_ = false;
  bool clobbered_ = false;
  std::uint32_t clobber_origin_ = 0;
  analysis::ZeroedArray<Mark> marks_;
  analysis::ZeroedArray<Cell> cells_;
  std::shared_ptr<NearPalette> palette_;
  analysis::ZeroedArray<std::uint8_t> near_numbers_;
};

/// The range of a value that is certain, but for flushing.
inline references::Range given(numeric::Number number) {
  if (number.type == numeric::Scalar::f32)
    return references::given(number.as<float>(), std::numeric_limits<float>::min());
  return references::given(number.to_double(),
                           number.type == numeric::Scalar::f64 ? std::numeric_limits<double>::min() : 0);
}

}  // namespace glparity::ranges
