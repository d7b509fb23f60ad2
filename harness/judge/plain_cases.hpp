#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <span>

#include "harness/judge/sides.hpp"

// Nearly all of a large buffer is beyond any doubt. These tell so in a few instructions, and only ever accept: what
// they leave gets the full look.

namespace glparity::judge {

inline bool is_word(numeric::Scalar type) {
  return type == numeric::Scalar::f32 || type == numeric::Scalar::i32 || type == numeric::Scalar::u32;
}

inline std::uint32_t word_at(std::span<const std::byte> memory, const ViewSite& site) {
  std::uint32_t word = 0;
  std::memcpy(&word, &memory[site.offset], sizeof word);
  return word;
}

/// For a type that `is_word`.
inline double value_of(std::uint32_t word, numeric::Scalar type) {
  if (type == numeric::Scalar::f32) return std::bit_cast<float>(word);
  return type == numeric::Scalar::i32 ? static_cast<double>(static_cast<std::int32_t>(word)) : word;
}

/// The backend has written a finite value with the very bits that are expected.
[[gnu::always_inline]] inline bool is_plainly_equal(const Sides& sides, const ViewSite& site) {
  if (!is_word(site.type)) return false;
  const std::uint32_t actual = word_at(sides.actual, site);
  if ((sides.output && actual == word_at(sides.initial, site)) || !std::isfinite(value_of(actual, site.type)))
    return false;
  if (sides.known.empty()) return !sides.yardstick.empty() && actual == word_at(sides.yardstick, site);
  return sides.known[site.index].defined && sides.known[site.index].number == numeric::Number{site.type, actual};
}

/// Finds the scalars that are plainly inside their ranges, from a window that moves along the memory.
class RangeWindow {
 public:
  struct Inside {
    double low;
    double high;
    bool computed;
  };

  RangeWindow(const Sides& sides, const Evidence& evidence) : sides_(sides), evidence_(evidence) {}

  /// The finite range of a scalar, if the backend's value and any reference are in it.
  [[gnu::always_inline]] std::optional<Inside> find(const ViewSite& site) {
    if (!is_word(site.type)) return std::nullopt;
    if (site.offset - start_ >= bytes_) move_to(site.offset);
    const ranges::WordRange& word = words_[(site.offset - start_) / 4];
    const Inside range{value_of(word.low, site.type), value_of(word.high, site.type), word.computed};
    if (word.kind == ranges::WordRange::Kind::certain) {
      if (range.low != 0 && std::fabs(range.low) < std::numeric_limits<float>::min()) return std::nullopt;
    } else if (word.kind != ranges::WordRange::Kind::between || word.type != site.type) {
      return std::nullopt;
    }
    const auto holds = [&](std::uint32_t bits) {
      const double value = value_of(bits, site.type);
      return range.low <= value && value <= range.high;
    };
    const std::uint32_t actual = word_at(sides_.actual, site);
    if (!std::isfinite(range.high - range.low) || !holds(actual) ||
        (sides_.output && actual == runtime::Memory::unwritten_word))
      return std::nullopt;
    if (sides_.known.empty()) return range;
    const numeric::Number known = sides_.known[site.index].number;
    return known.type == site.type && holds(known.as<std::uint32_t>()) ? std::optional(range) : std::nullopt;
  }

 private:
  [[gnu::noinline]] void move_to(std::uint64_t offset) {
    const std::size_t count = std::min<std::size_t>(words_.size(), (sides_.actual.size() - offset) / 4);
    start_ = offset;
    bytes_ = count * 4;
    evidence_.allowed_words(sides_.check.view.memory, offset, {words_.data(), count});
  }

  const Sides& sides_;
  const Evidence& evidence_;
  std::uint64_t start_ = 0;
  std::uint64_t bytes_ = 0;
  std::array<ranges::WordRange, 128> words_;
};

}  // namespace glparity::judge
