#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "harness/exec/lanes.hpp"
#include "harness/numeric/scalar.hpp"

namespace glparity::exec {

/// Memory is kept in words of this size. It is shadowed in granules, which are smaller where a kernel stores less.
inline constexpr std::uint32_t word_bytes = 4;

/// A scalar in a Storage, or in whatever shadows one. An address counts the bytes of all lanes' copies of a space.
struct Location {
  std::uint32_t address;
  std::uint32_t stride;  ///< from the first word of a 64-bit value to its second
  numeric::Scalar type;
  numeric::Scalar stored = type;  ///< in memory; if that is a small type, `type` holds it

  [[nodiscard]] bool is_wide() const { return numeric::size_of(type) == 8; }
  /// The address of its last word.
  [[nodiscard]] std::uint32_t last() const { return is_wide() ? address + stride : address; }
};

/// Where the words of a space are, for the lanes of one batch: a lane's `word` is at `word * stride + bases[lane]`.
struct Storage {
  std::uint32_t* words = nullptr;
  std::uint32_t size = 0;  ///< the words that one lane sees
  std::uint32_t stride = 1;
  const std::uint32_t* bases = nullptr;  ///< null if all lanes share one copy

  std::uint8_t spare_bytes = 0;    ///< after the last whole word
  std::uint8_t granule_shift = 2;  ///< from an address to its granule

  /// One copy for all lanes. Whoever stores to it must have the right to.
  static Storage of(std::span<const std::byte> bytes) {
    return {.words = reinterpret_cast<std::uint32_t*>(const_cast<std::byte*>(bytes.data())),
            .size = static_cast<std::uint32_t>(bytes.size() / word_bytes),
            .spare_bytes = static_cast<std::uint8_t>(bytes.size() % word_bytes)};
  }

  [[nodiscard]] std::uint32_t bytes() const { return (size * word_bytes) + spare_bytes; }
  [[nodiscard]] std::byte* byte_at(std::uint32_t address) const {
    return reinterpret_cast<std::byte*>(words) + address;
  }
  [[nodiscard]] std::uint32_t& word_at(std::uint32_t address) const { return words[address / word_bytes]; }

  [[nodiscard]] numeric::Number load(Location at) const {
    if (is_small(at.stored)) return numeric::Number::load(at.stored, byte_at(at.address)).held();
    const std::uint64_t upper = at.is_wide() ? word_at(at.last()) : 0;
    return {at.type, word_at(at.address) | (upper << 32)};
  }
  void store(Location at, std::uint64_t bits) const {
    if (is_small(at.stored)) return numeric::Number{at.type, bits}.stored_as(at.stored).store(byte_at(at.address));
    word_at(at.address) = static_cast<std::uint32_t>(bits);
    if (at.is_wide()) word_at(at.last()) = static_cast<std::uint32_t>(bits >> 32);
  }
};

/// A load, store or atomic in all lanes. It takes and gives bytes, and computes in words modulo 2^32: in bytes, an
/// index of 2^30 would wrap round to the start. For a small type its "words" have the size of that.
struct MemoryAccess {
  static constexpr std::uint32_t outside = 0xffffffff;

  const Storage& storage;
  const Register& index;
  std::uint32_t word_stride;
  std::uint32_t first_word;
  numeric::Scalar type;
  numeric::Scalar stored = type;  ///< as in Location

  /// In the space as the lane sees it.
  [[nodiscard]] std::uint64_t offset(std::size_t lane) const {
    return std::uint64_t{word_of(index.at<std::uint32_t>(lane))} * std::min(word_bytes, size_of(stored));
  }
  /// `outside` unless the whole value is inside.
  [[nodiscard]] std::uint32_t address(std::size_t lane) const {
    return address_with(index.at<std::uint32_t>(lane), lane);
  }
  /// The same, if the lane had another index.
  [[nodiscard]] std::uint32_t address_with(std::uint32_t other_index, std::size_t lane) const {
    const std::uint32_t word = word_of(other_index);
    if (is_small(stored)) [[unlikely]]
      return word < storage.bytes() / size_of(stored) ? word * size_of(stored) : outside;
    if (std::uint64_t{word} + (numeric::size_of(type) / word_bytes) > storage.size) return outside;
    return ((word * storage.stride) + (storage.bases == nullptr ? 0 : storage.bases[lane])) * word_bytes;
  }
  [[nodiscard]] Location location(std::uint32_t address) const {
    return {address, storage.stride * word_bytes, type, stored};
  }
  [[nodiscard]] std::uint32_t word_of(std::uint32_t at_index) const { return (at_index * word_stride) + first_word; }
};

}  // namespace glparity::exec
