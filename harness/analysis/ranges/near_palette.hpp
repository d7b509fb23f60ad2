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
  std::uint32_t origin;
  std::uint8_t below;
  std::uint8_t above;
  std::uint8_t grain;
  std::uint8_t traits;  ///< its Authority, and then one bit that says that it is signed

  [[nodiscard]] numeric::Scalar type() const { return (traits & 1) != 0 ? numeric::Scalar::i32 : numeric::Scalar::u32; }
  [[nodiscard]] references::Authority authority() const { return static_cast<references::Authority>(traits >> 1); }
};

/// Numbers the first few hundred different ones. The texels of an image have only a few, so each needs just a byte.
/// Safe to share between threads.
class NearPalette {
 public:
  /// Nothing if there is no room for it. It must be more than one value.
  std::optional<std::uint8_t> number_of(Near near) {
    const std::uint64_t key = near.origin | (std::uint64_t{near.below} << 32) | (std::uint64_t{near.above} << 40) |
                              (std::uint64_t{near.grain} << 48) | (std::uint64_t{near.traits} << 56);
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
    const auto byte = [key](int shift) { return static_cast<std::uint8_t>(key >> shift); };
    return {static_cast<std::uint32_t>(key), byte(32), byte(40), byte(48), byte(56)};
  }

 private:
  static constexpr int most_tries = 8;

  std::array<std::atomic<std::uint64_t>, 256> keys_{};
};

}  // namespace glparity::ranges
