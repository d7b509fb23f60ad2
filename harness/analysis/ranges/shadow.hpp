#pragma once

#include <cstdint>

#include "harness/analysis/ranges/allowed.hpp"
#include "harness/analysis/zeroed_array.hpp"
#include "harness/exec/storage.hpp"
#include "references/range.hpp"

namespace glparity::ranges {

/// The ranges in one memory, beside its plain values. Addresses are bytes, but it keeps one entry for each word. A word
/// that holds one certain value costs a byte.
class Shadow {
 public:
  struct Mark {
    Allowed::Written written : 2;
    bool ranged : 1;  ///< its cell holds a range; otherwise the plain value is the only one
    bool computed : 1;
  };

  Shadow(std::size_t bytes, bool has_contents);
  /// For shared and local memory, between batches.
  void reset();

  [[nodiscard]] Mark mark(std::uint32_t address) const { return marks_[word_of(address)]; }
  [[nodiscard]] bool has_value(std::uint32_t address) const {
    return has_contents_ || marks_[word_of(address)].written != Allowed::Written::no;
  }
  /// True while the plain value of every word that has one is certain.
  [[nodiscard]] bool is_plain() const { return !has_ranges_ && !clobbered_; }
  [[nodiscard]] bool is_clobbered() const { return clobbered_; }
  [[nodiscard]] bool has_contents() const { return has_contents_; }

  /// A sum may be regrouped through memory only until the next barrier: its history counts if `epoch` is still that of
  /// the store, or is `any_epoch`.
  static constexpr std::uint8_t any_epoch = 0;
  [[nodiscard]] references::Range load(exec::Location at, numeric::Number plain, std::uint8_t epoch) const;

  void store_plain(exec::Location at, bool computed) {
    marks_[word_of(at.address)] = Mark{Allowed::Written::yes, false, computed};
    if (at.is_wide()) marks_[word_of(at.last())] = marks_[word_of(at.address)];
  }
  /// With `exactly` the bounds become the floats inside them; without, a sum that goes on keeps all its margin.
  void store(exec::Location at, const references::Range& range, Allowed::Written written, std::uint8_t epoch,
             bool exactly) {
    const bool is_plain = !range.computed || (range.is_point() && !numeric::is_float(at.type));
    marks_[word_of(at.address)] = Mark{written, !is_plain, range.computed};
    if (at.is_wide()) marks_[word_of(at.last())] = marks_[word_of(at.address)];
    if (is_plain) return;

    has_ranges_ = true;
    Cell& cell = cells_[word_of(at.address)];
    cell.origin = range.origin;
    cell.additions = pack_additions(range.additions);
    cell.grain = range.grain;
    cell.epoch = epoch;
    cell.type = at.type;
    cell.traits = Traits{false, range.anything, range.mixed, range.fields, range.authority};
    if (at.type != numeric::Scalar::f32 && range.fields != references::Fields::float_bits)
      return store_bounds(at, range.low, range.high, range.size);
    const auto low =
        static_cast<float>(exactly ? references::float_above(range.low) : references::float_below(range.low));
    const auto high =
        static_cast<float>(exactly ? references::float_below(range.high) : references::float_above(range.high));
    cell.low = std::bit_cast<std::uint32_t>(std::min(low, high));
    cell.high = std::bit_cast<std::uint32_t>(std::max(low, high));
    cell.size = std::bit_cast<std::uint32_t>(static_cast<float>(range.size));
  }

  /// Any word may hold anything from now on: a store went to an unknown place, or there is a race.
  void clobber(std::uint32_t origin);
  void copy(std::uint64_t address, const Shadow& from, std::uint64_t from_address, std::uint64_t bytes);

 private:
  static std::size_t word_of(std::uint64_t address) { return address / exec::word_bytes; }

  struct Traits {
    bool is_second : 1;
    bool anything : 1;
    bool mixed : 1;
    references::Fields fields : 2;
    references::Authority authority : 3;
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
    Traits traits;
  };

  /// Sums longer than this are counted in steps of it, rounded up, so that any length fits a cell.
  static constexpr float exact_additions = 32768;
  static std::uint16_t pack_additions(float count) {
    if (count < exact_additions) return static_cast<std::uint16_t>(count);
    return static_cast<std::uint16_t>(std::min(exact_additions + std::ceil(count / exact_additions), 65535.0F));
  }
  static float unpack_additions(float code) {
    return code < exact_additions ? code : (code - exact_additions) * exact_additions;
  }

  /// Those of an integer or a double.
  void store_bounds(exec::Location at, double low, double high, double size);
  [[nodiscard]] references::Range unpack(exec::Location at) const;

  std::size_t words_;
  bool has_contents_;
  bool has_ranges_ = false;
  bool clobbered_ = false;
  std::uint32_t clobber_origin_ = 0;
  analysis::ZeroedArray<Mark> marks_;
  analysis::ZeroedArray<Cell> cells_;
};

/// The range of a value that is certain, but for flushing.
inline references::Range given(numeric::Number number) {
  if (number.type == numeric::Scalar::f32)
    return references::given(number.as<float>(), std::numeric_limits<float>::min());
  return references::given(number.to_double(),
                           number.type == numeric::Scalar::f64 ? std::numeric_limits<double>::min() : 0);
}

}  // namespace glparity::ranges
