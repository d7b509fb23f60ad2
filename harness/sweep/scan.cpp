#include "harness/sweep/scan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/exec/multiversion.hpp"

namespace glparity::sweeps {

using exec::widest;

namespace {

/// Searches test this many elements at once, and look closer only at a hit.
constexpr std::size_t group = 64;

/// Magnitudes sort as these integers do, with NaN last, and integers have a vector maximum that keeps NaN.
std::int32_t rank(float x) { return std::bit_cast<std::int32_t>(x) & 0x7fffffff; }

template <int degree>
double horner(const std::array<double, 5>& c, double u) {
  if constexpr (degree == 1) return c[0] + (u * c[1]);
  if constexpr (degree == 2) return c[0] + (u * (c[1] + (u * c[2])));
  return c[0] + (u * (c[1] + (u * (c[2] + (u * (c[3] + (u * c[4])))))));
}

template <int degree>
float polynomial_errors(const Polynomial* exact, std::uint32_t first, double ulp, const float* __restrict results,
                        int count, float* __restrict errors) {
  const std::array<double, 5> c = exact->coefficients;
  const double start = first - exact->centre;
  const double per_ulp = 1 / ulp;
  std::int32_t worst = 0;
#pragma GCC unroll 2
  for (int i = 0; i < count; ++i) {
    const std::int32_t error = rank(static_cast<float>((results[i] - horner<degree>(c, start + i)) * per_ulp));
    errors[i] = std::bit_cast<float>(error);
    worst = std::max(worst, error);
  }
  return std::bit_cast<float>(worst);
}

Spread listed_errors(const double* __restrict exact, int fraction_bits, const float* __restrict results, int count,
                     float* __restrict errors) {
  constexpr std::uint64_t exponent_field = 0x7ffULL << 52;
  const std::uint64_t reciprocal = static_cast<std::uint64_t>(2046 + fraction_bits) << 52;
  std::int32_t worst = 0;
  std::int32_t worst_abs = 0;
  std::int32_t largest = 0;
  std::int32_t least = INT32_MAX;
  for (int i = 0; i < count; ++i) {
    // One less, so that a power of two takes the smaller gap.
    const std::uint64_t binade = (std::bit_cast<std::uint64_t>(exact[i]) - 1) & exponent_field;
    const double distance = results[i] - exact[i];
    const std::int32_t error = rank(static_cast<float>(distance * std::bit_cast<double>(reciprocal - binade)));
    errors[i] = std::bit_cast<float>(error);
    worst = std::max(worst, error);
    worst_abs = std::max(worst_abs, rank(static_cast<float>(distance)));
    largest = std::max(largest, rank(static_cast<float>(exact[i])));
    least = std::min(least, rank(static_cast<float>(exact[i])));
  }
  return std::bit_cast<Spread>(std::array{worst, worst_abs, largest, least});
}

std::size_t rotation(double a, double b, const double* __restrict cosines, const double* __restrict sines,
                     double* __restrict out, std::size_t count, double small, std::uint32_t* __restrict small_at) {
  for (std::size_t i = 0; i < count; ++i) out[i] = (a * cosines[i]) + (b * sines[i]);
  std::size_t found = 0;
  for (std::size_t first = 0; first < count; first += group) {
    const std::size_t end = std::min(first + group, count);
    std::int64_t any = 0;
    for (std::size_t i = first; i < end; ++i) any |= std::bit_cast<std::int64_t>(std::fabs(out[i]) - small);
    for (std::size_t i = first; any < 0 && i < end; ++i) {
      if (std::fabs(out[i]) < small) small_at[found++] = static_cast<std::uint32_t>(i);
    }
  }
  return found;
}

std::uint32_t counting(const float* values, std::size_t count, float limit) {
  std::uint32_t above = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) above += rank(values[i]) > rank(limit) ? 1 : 0;
  return above;
}

std::size_t finding(const float* values, std::size_t count, float limit) {
  std::size_t at = 0;
  while (at + group <= count && counting(values + at, group, limit) == 0) at += group;
  while (at < count && rank(values[at]) <= rank(limit)) ++at;
  return at;
}

/// Its own inverse: with the other bits of negative floats flipped, all sort as signed integers.
std::int32_t flip(std::int32_t bits) { return bits ^ ((bits >> 31) & 0x7fffffff); }

template <std::size_t width>
ComponentExtremes component_ends(const std::uint32_t* words, std::size_t count) {
  constexpr std::size_t row = 16 / width * width;
  std::array<std::int32_t, row> low{};
  std::array<std::int32_t, row> high{};
  low.fill(INT32_MAX);
  high.fill(INT32_MIN);
  const auto add_row = [&](std::size_t first, std::size_t length) {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < length; ++i) {
      const std::int32_t key = flip(std::bit_cast<std::int32_t>(words[first + i]));
      low[i] = std::min(low[i], key);
      high[i] = std::max(high[i], key);
    }
  };
  for (std::size_t first = 0; first + row <= count; first += row) add_row(first, row);
  add_row(count - (count % row), count % row);
  for (std::size_t i = width; i < row; ++i) {
    low[i % width] = std::min(low[i % width], low[i]);
    high[i % width] = std::max(high[i % width], high[i]);
  }
  ComponentExtremes found{};
  for (std::size_t i = 0; i < width; ++i)
    found[i] = {std::bit_cast<std::uint32_t>(flip(low[i])), std::bit_cast<std::uint32_t>(flip(high[i]))};
  return found;
}

template <bool is_signed>
std::array<float, 2> ends(const float* values, std::size_t count) {
  std::int32_t low = INT32_MAX;
  std::int32_t high = INT32_MIN;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const std::int32_t key = is_signed ? flip(std::bit_cast<std::int32_t>(values[i])) : rank(values[i]);
    low = std::min(low, key);
    high = std::max(high, key);
  }
  return {std::bit_cast<float>(flip(low)), std::bit_cast<float>(flip(high))};
}

}  // namespace

double Polynomial::operator()(double position) const { return horner<4>(coefficients, position - centre); }

float errors_from(const Polynomial& exact, std::uint32_t first, double ulp, std::span<const float> results,
                  float* errors) {
  const auto count = static_cast<int>(results.size());
  if (exact.degree == 1) return widest<polynomial_errors<1>>(&exact, first, ulp, results.data(), count, errors);
  if (exact.degree == 2) return widest<polynomial_errors<2>>(&exact, first, ulp, results.data(), count, errors);
  return widest<polynomial_errors<4>>(&exact, first, ulp, results.data(), count, errors);
}

Spread errors_from(const double* exact, const numeric::FloatFormat& format, std::span<const float> results,
                   float* errors) {
  return widest<listed_errors>(exact, format.fraction_bits, results.data(), static_cast<int>(results.size()), errors);
}

std::size_t rotate(double a, double b, const double* cosines, const double* sines, std::span<double> out, double small,
                   std::uint32_t* small_at) {
  return widest<rotation>(a, b, cosines, sines, out.data(), out.size(), small, small_at);
}

std::uint32_t count_above(std::span<const float> values, float limit) {
  return widest<counting>(values.data(), values.size(), limit);
}

std::size_t find_above(std::span<const float> values, float limit) {
  return widest<finding>(values.data(), values.size(), limit);
}

std::array<float, 2> magnitudes(std::span<const float> values) {
  return widest<ends<false>>(values.data(), values.size());
}

std::array<float, 2> extremes(std::span<const float> values) {
  return widest<ends<true>>(values.data(), values.size());
}

ComponentExtremes extremes_by_component(std::span<const std::uint32_t> words, std::size_t width) {
  if (width == 1) return widest<component_ends<1>>(words.data(), words.size());
  if (width == 2) return widest<component_ends<2>>(words.data(), words.size());
  if (width == 3) return widest<component_ends<3>>(words.data(), words.size());
  return widest<component_ends<4>>(words.data(), words.size());
}

}  // namespace glparity::sweeps
