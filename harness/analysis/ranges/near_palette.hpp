#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "harness/numeric/scalar.hpp"
#include "references/authority.hpp"

namespace glparity::ranges {

/// The range of a 32-bit integer, as its distances from the plain value.
struct Near {
  /// Wider ones come in too many kinds.
  static constexpr double most_width = 15;

  std::uint32_t origin;
  std::uint32_t shape;

  /// For a vector of them.
  template <class Word>
  static Word shape_of(Word below, Word above, Word grain, Word authority, numeric::Scalar type) {
    return below | (above << 8) | (grain << 16) | (authority << 25) | (type == numeric::Scalar::i32 ? 1U << 24 : 0U);
  }
  [[nodiscard]] std::uint8_t below() const { return static_cast<std::uint8_t>(shape); }
  [[nodiscard]] std::uint8_t above() const { return static_cast<std::uint8_t>(shape >> 8); }
  [[nodiscard]] std::uint8_t grain() const { return static_cast<std::uint8_t>(shape >> 16); }
  [[nodiscard]] numeric::Scalar type() const {
    return (shape & (1U << 24)) != 0 ? numeric::Scalar::i32 : numeric::Scalar::u32;
  }
  [[nodiscard]] references::Authority authority() const { return static_cast<references::Authority>(shape >> 25); }
};

/// Numbers the first few hundred different ones. The texels of an image have only a few, so each needs just a byte.
/// Safe to share between threads.
class NearPalette {
 public:
  /// Nothing if there is no room for it. It must be more than one value.
  std::optional<std::uint8_t> number_of(Near near) {
    const std::uint64_t key = near.origin | (std::uint64_t{near.shape} << 32);
    auto number = static_cast<std::uint8_t>((key * 0x9e3779b97f4a7c15U) >> 56);
    for (int tries = 0; tries < most_tries; ++tries, ++number) {
      std::uint64_t found = keys_[number].load(std::memory_order_relaxed);
      if (found == 0 && keys_[number].compare_exchange_strong(found, key, std::memory_order_relaxed)) return number;
      if (found == key) return number;
    }
    return std::nullopt;
  }

  Near operator[](std::uint8_t number) const {
    const std::uint64_t key = keys_[number].load(std::memory_order_relaxed);
    return {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)};
  }

 private:
  static constexpr int most_tries = 8;

  std::array<std::atomic<std::uint64_t>, 256> keys_{};
};

}  // namespace glparity::ranges
