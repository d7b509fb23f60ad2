#pragma once

#include <array>
#include <cstddef>
#include <numbers>

#include "references/lanewise.hpp"

/// The commonest elementary functions in double, for a double or a vector of them: a Taylor series on a reduced
/// argument. Each is within `error` of the exact value, relatively, and exact at 0, 1 and the powers of two where its
/// value is a whole number. Unlike a library's, they inline, and give the same bits everywhere.
namespace glparity::references::series {

inline constexpr double error = 0x1p-50;

/// For a `degree` that is a power of two.
template <std::size_t degree, class T>
T raised(T x) {
  if constexpr (degree == 1) {
    return x;
  } else {
    return raised<degree / 2>(x * x);
  }
}

/// The sum of `coefficients[first + i] · x^i` for `count` terms. It is split in halves, as Estrin does, since Horner's
/// chain would keep the processor waiting.
template <std::size_t first, std::size_t count, class T, std::size_t size>
T polynomial(const std::array<double, size>& coefficients, T x) {
  if constexpr (count == 1) {
    return lanewise::all<T>(coefficients[first]);
  } else {
    constexpr std::size_t half = std::bit_floor(count - 1);
    return polynomial<first, half>(coefficients, x) +
           (raised<half>(x) * polynomial<first + half, count - half>(coefficients, x));
  }
}

/// 1 / first!, sign / (first + step)!, sign² / (first + 2 · step)!, ...
template <std::size_t count>
constexpr std::array<double, count> inverse_factorials(int first, int step, double sign) {
  std::array<double, count> terms{};
  double numerator = 1;
  for (int last = first; double& term : terms) {
    double factorial = 1;
    for (int n = 2; n <= last; ++n) factorial *= n;
    term = numerator / factorial;
    numerator *= sign;
    last += step;
  }
  return terms;
}

/// e^rest · 2^n, where `shifted` is n + rounder and abs(rest) <= ln(2) / 2.
template <class T>
T scaled_exp(T rest, T shifted) {
  static constexpr auto terms = inverse_factorials<12>(1, 1, 1);
  const T power = 1 + (rest * polynomial<0, terms.size()>(terms, rest));
  return std::bit_cast<T>(lanewise::bits_of(power) + (lanewise::bits_of(shifted) << 52));
}

/// For `exp` and `exp2`, whose results must be normal doubles.
inline constexpr double largest_exponent = 700;

template <class T>
T exp2(T x) {
  const T shifted = x + lanewise::rounder;
  return scaled_exp((x - (shifted - lanewise::rounder)) * std::numbers::ln2, shifted);
}

template <class T>
T exp(T x) {
  // The first part of ln(2) has 32 bits, so its product is exact.
  constexpr double ln2_first = 0x1.62e42feep-1;
  constexpr double ln2_rest = 0x1.a39ef35793c76p-33;
  const T shifted = (x * std::numbers::log2e) + lanewise::rounder;
  const T n = shifted - lanewise::rounder;
  return scaled_exp((x - (n * ln2_first)) - (n * ln2_rest), shifted);
}

/// `n · per_doubling + ln(m) · per_nat` for a normal x = 2^n · m above 0, with m between √½ and √2.
template <class T>
T logarithm(T x, double per_doubling, double per_nat) {
  using lanewise::bits_of;
  constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
  constexpr auto root_of_half = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  const auto biased = (bits_of(x) + (one - root_of_half)) >> 52;
  const T n = std::bit_cast<T>(biased | std::bit_cast<std::uint64_t>(0x1p52)) - (0x1p52 + 1023);
  const T m = std::bit_cast<T>(bits_of(x) - (biased << 52) + one);
  // ln(m) = 2 · atanh(s)
  static constexpr std::array terms{2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};
  const T s = (m - 1) / (m + 1);
  const T square = s * s;
  return (n * per_doubling) + ((s * per_nat) * (2 + (square * polynomial<0, terms.size()>(terms, square))));
}

template <class T>
T log(T x) {
  return logarithm(x, std::numbers::ln2, 1);
}
template <class T>
T log2(T x) {
  return logarithm(x, 1, std::numbers::log2e);
}

/// For `sin` and `cos`. Near a zero, only the error at a float is relative.
inline constexpr double largest_angle = 0x1p20;

/// sin(x + quarters · π / 2)
template <class T>
T shifted_sine(T x, std::uint64_t quarters) {
  // The first two parts of π / 2 have 33 bits, so their products are exact.
  constexpr std::array parts{0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
  static constexpr auto odd = inverse_factorials<7>(3, 2, -1);
  static constexpr auto even = inverse_factorials<8>(2, 2, -1);
  const T shifted = (x * (2 * std::numbers::inv_pi)) + lanewise::rounder;
  const T n = shifted - lanewise::rounder;
  const T rest = ((x - (n * parts[0])) - (n * parts[1])) - (n * parts[2]);
  const T square = rest * rest;
  const T sine = rest * (1 - (square * polynomial<0, odd.size()>(odd, square)));
  const T cosine = 1 - (square * polynomial<0, even.size()>(even, square));
  const auto quadrant = lanewise::bits_of(shifted) + quarters;
  return std::bit_cast<T>(lanewise::bits_of((quadrant & 1) == 0 ? sine : cosine) ^ ((quadrant & 2) << 62));
}

template <class T>
T sin(T x) {
  return shifted_sine(x, 0);
}
template <class T>
T cos(T x) {
  return shifted_sine(x, 1);
}

}  // namespace glparity::references::series
