#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace glparity::numeric {

enum class Scalar : std::uint8_t { boolean, i32, u32, i64, u64, f32, f64 };

/// Desktop GLSL ignores precision qualifiers: there everything is `high`.
enum class Precision : std::uint8_t { low, medium, high };

constexpr bool is_float(Scalar type) { return type == Scalar::f32 || type == Scalar::f64; }
constexpr bool is_signed_integer(Scalar type) { return type == Scalar::i32 || type == Scalar::i64; }

/// Bytes in a buffer. A bool takes a 32-bit word, in which anything but 0 is true.
constexpr std::uint32_t size_of(Scalar type) {
  return type == Scalar::i64 || type == Scalar::u64 || type == Scalar::f64 ? 8 : 4;
}

/// "float", "uint64_t", ...
std::string_view glsl_name(Scalar type);

template <class T>
constexpr Scalar scalar_of = std::is_same_v<T, bool>       ? Scalar::boolean
                             : std::is_floating_point_v<T> ? (sizeof(T) == 4 ? Scalar::f32 : Scalar::f64)
                             : std::is_signed_v<T>         ? (sizeof(T) == 4 ? Scalar::i32 : Scalar::i64)
                                                           : (sizeof(T) == 4 ? Scalar::u32 : Scalar::u64);

/// One scalar value with every bit kept. The upper half of `bits` is zero for a 32-bit type.
struct Number {
  Scalar type = Scalar::u32;
  std::uint64_t bits = 0;

  template <class T>
  static constexpr Number of(T value) {
    if constexpr (std::is_same_v<T, bool>) {
      return {Scalar::boolean, value ? 1U : 0U};
    } else if constexpr (sizeof(T) == 4) {
      return {scalar_of<T>, std::bit_cast<std::uint32_t>(value)};
    } else {
      return {scalar_of<T>, std::bit_cast<std::uint64_t>(value)};
    }
  }

  /// The nearest value of `type`; an integer type drops the fraction and saturates.
  static Number from_double(Scalar type, double value);
  static Number load(Scalar type, const void* bytes);
  void store(void* bytes) const;

  /// The same bits as a `T` of the same size.
  template <class T>
  [[nodiscard]] constexpr T as() const {
    if constexpr (sizeof(T) == 4) {
      return std::bit_cast<T>(static_cast<std::uint32_t>(bits));
    } else {
      return std::bit_cast<T>(bits);
    }
  }

  /// Exact, except for 64-bit integers beyond 2^53.
  [[nodiscard]] double to_double() const;
  /// The shortest decimal that reads back to the same value.
  [[nodiscard]] std::string decimal() const;
  /// The bits, as "0x3f800000".
  [[nodiscard]] std::string hex() const;

  friend bool operator==(const Number&, const Number&) = default;
};

}  // namespace glparity::numeric
