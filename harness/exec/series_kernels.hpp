#pragma once

#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "harness/exec/lanes.hpp"
#include "references/op.hpp"
#include "references/series.hpp"

namespace glparity::exec {

/// An approximation this far from a rounding boundary, relatively, rounds as the exact value does.
inline constexpr double rounding_margin = 0x1p-41;

/// A chunk of correctly rounded results, for everyday arguments. False if some lane is beyond the reach of the series,
/// or near a rounding boundary. Only `pow` reads `second`.
using SeriesKernel = bool (*)(const float* first, const float* second, float* out);

template <std::size_t lanes, references::Op op>
[[gnu::flatten]] bool round_series(const float* first, const float* second, float* out) {
  namespace lanewise = references::lanewise;
  namespace series = references::series;
  using references::Op;
  using Doubles = lanewise::Vector<double, lanes>;
  using Floats = lanewise::Vector<float, lanes>;
  constexpr std::size_t count = chunk_lanes / lanes;
  // Each step is taken for all vectors of the chunk, so that the processor need not wait for the one before.
  const auto for_each_vector = []<std::size_t... i>(auto step, std::index_sequence<i...> /*all*/) { (step(i), ...); };
  const auto step = [&](auto function) { for_each_vector(function, std::make_index_sequence<count>{}); };
  std::array<Doubles, count> values;
  lanewise::Truth<Doubles> all_sure = Doubles{} == 0;
  step([&](std::size_t i) {
    const auto x = lanewise::load<Doubles>(first + (i * lanes));
    if constexpr (op == Op::exp || op == Op::exp2) {
      all_sure &= lanewise::abs(x) < series::largest_exponent;
      values[i] = op == Op::exp ? series::exp(x) : series::exp2(x);
    } else if constexpr (op == Op::log || op == Op::log2) {
      all_sure &= x > 0 && x < HUGE_VAL;
      values[i] = op == Op::log ? series::log(x) : series::log2(x);
    } else if constexpr (op == Op::sin || op == Op::cos) {
      all_sure &= lanewise::abs(x) < series::largest_angle;
      values[i] = op == Op::sin ? series::sin(x) : series::cos(x);
    } else {
      values[i] = series::log2(x);
    }
  });
  if constexpr (op == Op::pow) {
    step([&](std::size_t i) {
      const auto x = lanewise::load<Doubles>(first + (i * lanes));
      const auto y = lanewise::load<Doubles>(second + (i * lanes));
      // A float's exponent is below 2^8, so that many bits of the logarithm are lost.
      const Doubles exponent = y * values[i];
      const auto is_zero = lanewise::bits_of(x) == 0 && y > 0;
      all_sure &= is_zero || (x > 0 && x < HUGE_VAL && lanewise::abs(exponent) < series::largest_exponent);
      values[i] = is_zero ? Doubles{} : series::exp2(exponent);
    });
  }
  step([&](std::size_t i) {
    const auto inner = __builtin_convertvector(values[i] * (1 - rounding_margin), Floats);
    const auto outer = __builtin_convertvector(values[i] * (1 + rounding_margin), Floats);
    all_sure &= __builtin_convertvector(inner == outer, lanewise::Truth<Doubles>);
    std::memcpy(out + (i * lanes), &inner, sizeof inner);
  });
  return !lanewise::any(!all_sure);
}

/// On vectors of so many doubles. Null for all but the commonest functions.
template <std::size_t lanes>
SeriesKernel series_kernel(references::Op op) {
  using enum references::Op;
  switch (op) {
      // clang-format off
    case exp: return round_series<lanes, exp>;
    case exp2: return round_series<lanes, exp2>;
    case log: return round_series<lanes, log>;
    case log2: return round_series<lanes, log2>;
    case sin: return round_series<lanes, sin>;
    case cos: return round_series<lanes, cos>;
    case pow: return round_series<lanes, pow>;
    default: return nullptr;
      // clang-format on
  }
}

SeriesKernel series_kernel_avx2(references::Op op);
SeriesKernel series_kernel_avx512(references::Op op);

}  // namespace glparity::exec
