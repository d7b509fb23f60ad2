#include "harness/data/random.hpp"

#include <algorithm>
#include <cmath>

namespace glparity::data {

using numeric::Number;

namespace {

template <class Float>
Number uniform_float(std::uint64_t bits, Float low, Float high) {
  const double share = static_cast<double>(bits >> 11U) * 0x1p-53;
  const auto value = static_cast<Float>(((1 - share) * low) + (share * high));
  return Number::of(std::clamp(value, low, std::nextafter(high, low)));
}

}  // namespace

Number uniform_number(std::uint64_t bits, Number low, Number high) {
  if (low.type == numeric::Scalar::f32) return uniform_float(bits, low.as<float>(), high.as<float>());
  if (low.type == numeric::Scalar::f64) return uniform_float(bits, low.as<double>(), high.as<double>());
  using Wide = unsigned __int128;
  const std::uint64_t mask = numeric::size_of(low.type) == 4 ? 0xffffffffU : ~std::uint64_t{0};
  const Wide choices = Wide{(high.bits - low.bits) & mask} + 1;
  return {low.type, (low.bits + static_cast<std::uint64_t>((choices * bits) >> 64U)) & mask};
}

}  // namespace glparity::data
