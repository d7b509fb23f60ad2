#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace glparity::numeric {

/// The last five are the small types of Vulkan. They exist only in buffers: code computes in the type that holds them.
enum class Scalar : std::uint8_t { boolean, i32, u32, i64, u64, f32, f64, f16, i8, u8, i16, u16 };

inline constexpr std::array all_scalars{Scalar::f32, Scalar::i32, Scalar::u32, Scalar::boolean,
                                        Scalar::f64, Scalar::i64, Scalar::u64, Scalar::f16,
                                        Scalar::i8,  Scalar::u8,  Scalar::i16, Scalar::u16};

/// Desktop GLSL ignores precision qualifiers: there everything is `high`. `half` is that of `float16_t`, which
/// is no mere permission: even `cpu` rounds to it.
enum class Precision : std::uint8_t { low, medium, half, high };

constexpr bool is_float(Scalar type) { return type == Scalar::f32 || type == Scalar::f64 || type == Scalar::f16; }
constexpr bool is_signed_integer(Scalar type) {
  return type == Scalar::i32 || type == Scalar::i64 || type == Scalar::i8 || type == Scalar::i16;
}
constexpr bool is_small(Scalar type) { return type >= Scalar::f16; }

/// The 32-bit type that holds every value of a small one; any other itself.
constexpr Scalar held_as(Scalar type) {
  if (!is_small(type)) return type;
  return is_float(type) ? Scalar::f32 : is_signed_integer(type) ? Scalar::i32 : Scalar::u32;
}

/// Bytes in a buffer. A bool takes a 32-bit word, in which anything but 0 is true.
constexpr std::uint32_t size_of(Scalar type) {
  if (is_small(type)) return type == Scalar::i8 || type == Scalar::u8 ? 1 : 2;
  return type == Scalar::i64 || type == Scalar::u64 || type == Scalar::f64 ? 8 : 4;
}

/// All the bits of a value.
constexpr std::uint64_t mask_of(Scalar type) { return ~std::uint64_t{0} >> (64 - (8 * size_of(type))); }

/// Of 1, 2, 4 or 8 bytes.
constexpr Scalar integer_type(std::uint32_t bytes, bool is_signed) {
  using enum Scalar;
  if (bytes < 4) return bytes == 1 ? (is_signed ? i8 : u8) : (is_signed ? i16 : u16);
  return bytes == 4 ? (is_signed ? i32 : u32) : (is_signed ? i64 : u64);
}

/// "float", "uint64_t", ...
std::string_view glsl_name(Scalar type);

template <class T>
constexpr Scalar scalar_of = std::is_same_v<T, bool>       ? Scalar::boolean
                             : std::is_floating_point_v<T> ? (sizeof(T) == 4 ? Scalar::f32 : Scalar::f64)
                             : std::is_signed_v<T>         ? (sizeof(T) == 4 ? Scalar::i32 : Scalar::i64)
                                                           : (sizeof(T) == 4 ? Scalar::u32 : Scalar::u64);

/// One scalar value with every bit kept. Those of `bits` that its type lacks are zero.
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
  static Number load(Scalar type, const void* bytes) {
    if (size_of(type) != 4) return load_sized(type, bytes);
    std::uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return {type, type == Scalar::boolean && word != 0 ? 1 : word};
  }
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

  /// The same value in the type that holds it.
  [[nodiscard]] Number held() const;
  /// The reverse of `held`. An integer loses its upper bits, and a float is rounded.
  [[nodiscard]] Number stored_as(Scalar small) const;
  /// Exact, except for 64-bit integers beyond 2^53.
  [[nodiscard]] double to_double() const {
    if (type == Scalar::f32) return as<float>();
    if (type == Scalar::i32) return as<std::int32_t>();
    return type == Scalar::u32 ? as<std::uint32_t>() : other_to_double(type, bits);
  }
  /// The shortest decimal that reads back to the same value.
  [[nodiscard]] std::string decimal() const;
  /// The bits, as "0x3f800000".
  [[nodiscard]] std::string hex() const;

  friend bool operator==(const Number&, const Number&) = default;

 private:
  // The words are inlined, since the analyses ask for them by the million.
  static Number load_sized(Scalar type, const void* bytes);
  static double other_to_double(Scalar type, std::uint64_t bits);
};

}  // namespace glparity::numeric
