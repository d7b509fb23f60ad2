#pragma once

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__x86_64__)
#include <emmintrin.h>
#endif

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

/// Arithmetic on a `T` that is a double or a vector of them. Each lane of a vector gets the very bits that a double
/// would, on every instruction set, so a rule is written once for both.
namespace glparity::references::lanewise {

template <class Number, std::size_t lanes>
struct VectorOf {
  using Type [[gnu::vector_size(lanes * sizeof(Number))]] = Number;
};
/// One that is wider than 16 bytes belongs in a file that is compiled for its instruction set.
template <class Number, std::size_t lanes>
using Vector = VectorOf<Number, lanes>::Type;

template <class T>
inline constexpr std::size_t lanes_of = sizeof(T) / sizeof(std::uint64_t);
template <class T>
inline constexpr bool is_scalar = std::is_same_v<T, double>;
/// As many of another type.
template <class Number, class T>
using Like = std::conditional_t<is_scalar<T>, Number, Vector<Number, lanes_of<T>>>;
/// What a comparison gives.
template <class T>
using Truth = decltype(T{} < T{});

template <class T>
Like<std::uint64_t, T> bits_of(T x) {
  return std::bit_cast<Like<std::uint64_t, T>>(x);
}

/// `value` in every lane.
template <class T>
T all(double value) {
  return value - T{};  // a sum would lose the sign of -0
}

/// Floats or 32-bit integers.
template <class T, class Number>
T load(const Number* first) {
  Like<std::conditional_t<std::is_floating_point_v<Number>, float, std::int32_t>, T> narrow;
  std::memcpy(&narrow, first, sizeof narrow);
  if constexpr (std::is_unsigned_v<Number>) {
    return __builtin_convertvector(narrow ^ std::numeric_limits<std::int32_t>::min(), T) + 0x1p31;
  } else {
    return __builtin_convertvector(narrow, T);
  }
}

/// A function of a double, in each lane.
template <class T>
T each(double (*function)(double), T x) {
  if constexpr (is_scalar<T>) {
    return function(x);
  } else {
    for (std::size_t i = 0; i < lanes_of<T>; ++i) x[i] = function(x[i]);
    return x;
  }
}

/// One bit for each lane.
inline unsigned true_lanes(bool holds) { return holds ? 1 : 0; }
inline double sqrt(double x) { return std::sqrt(x); }

#if defined(__x86_64__)
inline unsigned true_lanes(Truth<Vector<double, 2>> holds) { return _mm_movemask_pd(std::bit_cast<__m128d>(holds)); }
inline Vector<double, 2> sqrt(Vector<double, 2> x) { return _mm_sqrt_pd(x); }
#else
inline unsigned true_lanes(Truth<Vector<double, 2>> holds) {
  return static_cast<unsigned>((holds[0] & 1) | (holds[1] & 2));
}
inline Vector<double, 2> sqrt(Vector<double, 2> x) { return each(sqrt, x); }
#endif
#if defined(__AVX2__)
inline unsigned true_lanes(Truth<Vector<double, 4>> holds) { return _mm256_movemask_pd(std::bit_cast<__m256d>(holds)); }
inline Vector<double, 4> sqrt(Vector<double, 4> x) { return _mm256_sqrt_pd(x); }
#endif
#if defined(__AVX512DQ__)
inline unsigned true_lanes(Truth<Vector<double, 8>> holds) {
  return _mm512_movepi64_mask(std::bit_cast<__m512i>(holds));
}
inline Vector<double, 8> sqrt(Vector<double, 8> x) { return _mm512_maskz_sqrt_pd(0xff, x); }
#endif

template <class Condition>
bool any(Condition holds) {
  return true_lanes(holds) != 0;
}

/// `!any(!(a >= b))`
template <class T>
bool all_at_least(T a, T b) {
  return !any(!(a >= b));
}
#if defined(__AVX512DQ__)
inline bool all_at_least(Vector<double, 8> a, Vector<double, 8> b) {
  return _mm512_cmp_pd_mask(a, b, _CMP_NGE_UQ) == 0;
}
#endif

/// Of two that are equal or unordered, the second.
template <class T>
T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T greater(T a, T b) {
  return a > b ? a : b;
}
// Beside a constant, GCC would make a comparison and a blend of these.
#if defined(__AVX2__)
inline Vector<double, 4> lesser(Vector<double, 4> a, Vector<double, 4> b) { return _mm256_min_pd(a, b); }
inline Vector<double, 4> greater(Vector<double, 4> a, Vector<double, 4> b) { return _mm256_max_pd(a, b); }
#endif
#if defined(__AVX512DQ__)
inline Vector<double, 8> lesser(Vector<double, 8> a, Vector<double, 8> b) { return _mm512_maskz_min_pd(0xff, a, b); }
inline Vector<double, 8> greater(Vector<double, 8> a, Vector<double, 8> b) { return _mm512_maskz_max_pd(0xff, a, b); }
#endif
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

}  // namespace glparity::references::lanewise
