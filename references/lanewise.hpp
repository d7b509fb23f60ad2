#pragma once

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

/// Arithmetic on a `T` that is a double or a vector of them. Each lane of a vector gets the very bits that a double
/// would, on every instruction set, so a rule is written once for both.
namespace glparity::references::lanewise {

inline constexpr std::size_t vector_lanes = 4;
using Doubles = double __attribute__((vector_size(vector_lanes * sizeof(double))));
using Longs = std::uint64_t __attribute__((vector_size(sizeof(Doubles))));

template <class T>
inline constexpr bool is_scalar = std::is_same_v<T, double>;
/// What a comparison gives.
template <class T>
using Truth = decltype(T{} < T{});

template <class T>
auto bits_of(T x) {
  if constexpr (is_scalar<T>) {
    return std::bit_cast<std::uint64_t>(x);
  } else {
    return std::bit_cast<Longs>(x);
  }
}

/// `value` in every lane.
template <class T>
T all(double value) {
  if constexpr (is_scalar<T>) {
    return value;
  } else {
    const T first{value};  // of any other way to write it, GCC makes three instructions
    return __builtin_shufflevector(first, first, 0, 0, 0, 0);
  }
}

/// Four floats or 32-bit integers.
template <class Number>
Doubles load(const Number* first) {
  using Floats = float __attribute__((vector_size(sizeof(Doubles) / 2), aligned(4), may_alias));
  using Words = std::int32_t __attribute__((vector_size(sizeof(Doubles) / 2), aligned(4), may_alias));
  const auto widened = [](auto v) { return __builtin_convertvector(v, Doubles); };
  if constexpr (std::is_floating_point_v<Number>) {
    return widened(*reinterpret_cast<const Floats*>(first));
  } else if constexpr (std::is_signed_v<Number>) {
    return widened(*reinterpret_cast<const Words*>(first));
  } else {
    return widened(*reinterpret_cast<const Words*>(first) ^ std::numeric_limits<std::int32_t>::min()) + 0x1p31;
  }
}

/// A function of a double, in each lane.
template <class T>
T each(double (*function)(double), T x) {
  if constexpr (is_scalar<T>) {
    return function(x);
  } else {
    return T{function(x[0]), function(x[1]), function(x[2]), function(x[3])};
  }
}

#if defined(__x86_64__)
/// The halves of a vector have instructions in the baseline, so they can be named whatever the caller is compiled for.
using Pair = double __attribute__((vector_size(2 * sizeof(double))));
#endif

/// One bit for each lane.
template <class Condition>
unsigned true_lanes(Condition holds) {
  if constexpr (std::is_same_v<Condition, bool>) {
    return holds ? 1 : 0;
  } else {
#if defined(__x86_64__)
    using Words = float __attribute__((vector_size(sizeof(Doubles))));
    const auto words = std::bit_cast<Words>(holds);
    return _mm_movemask_ps(__builtin_shufflevector(words, words, 0, 2, 4, 6));
#else
    return static_cast<unsigned>((holds[0] & 1) | (holds[1] & 2) | (holds[2] & 4) | (holds[3] & 8));
#endif
  }
}

template <class Condition>
bool any(Condition holds) {
  return true_lanes(holds) != 0;
}

/// Of two that are equal or unordered, the second.
template <class T>
T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T greater(T a, T b) {
  return a > b ? a : b;
}
template <class T>
T clamped(T x, T lowest, T highest) {
  return lesser(highest, greater(lowest, x));
}

inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

template <class T>
T abs(T x) {
  return std::bit_cast<T>(bits_of(x) & ~sign_bit);
}
/// For an `x` that is 0 or has that sign already.
template <class T>
T with_sign_of(T x, T sign) {
  return std::bit_cast<T>(bits_of(x) | (bits_of(sign) & sign_bit));
}
template <class T>
Truth<T> is_nan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}
/// The largest power of two in the magnitude of a normal number.
template <class T>
T binade_of(T x) {
  return std::bit_cast<T>(bits_of(x) & (std::uint64_t{0x7ff} << 52));
}

/// Adding this rounds a number below 2^51 to a whole one, which is then in the low bits of the sum.
inline constexpr double rounder = 0x1.8p52;

template <class T>
T round_even(T x) {
  return abs(x) < 0x1p52 ? with_sign_of((abs(x) + 0x1p52) - 0x1p52, x) : x;
}
template <class T>
T floor(T x) {
  const T nearest = round_even(x);
  return nearest > x ? nearest - 1 : nearest;
}
template <class T>
T ceil(T x) {
  return -floor(-x);
}
template <class T>
T trunc(T x) {
  return with_sign_of(floor(abs(x)), x);
}

template <class T>
T sqrt(T x) {
  if constexpr (is_scalar<T>) {
    return std::sqrt(x);
  } else {
#if defined(__x86_64__)
    const Pair lower = _mm_sqrt_pd(__builtin_shufflevector(x, x, 0, 1));
    const Pair upper = _mm_sqrt_pd(__builtin_shufflevector(x, x, 2, 3));
    return __builtin_shufflevector(lower, upper, 0, 1, 2, 3);
#else
    return T{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
#endif
  }
}

}  // namespace glparity::references::lanewise
