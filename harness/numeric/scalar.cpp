#include "harness/numeric/scalar.hpp"
#include "harness/numeric/float_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>

namespace glparity::numeric {
namespace {

/// Calls `function` with the C++ value that `number` stands for.
template <class Function>
auto with_value(const Number& given, Function function) {
  const Number number = is_small(given.type) ? given.held() : given;
  switch (number.type) {
    case Scalar::i32:
      return function(number.as<std::int32_t>());
    case Scalar::u32:
      return function(number.as<std::uint32_t>());
    case Scalar::i64:
      return function(number.as<std::int64_t>());
    case Scalar::u64:
      return function(number.as<std::uint64_t>());
    case Scalar::f32:
      return function(number.as<float>());
    case Scalar::f64:
      return function(number.as<double>());
    default:
      return function(number.bits != 0);
  }
}

Number small_from_double(Scalar type, double value) {
  if (type == Scalar::f16) {
    // In one step: by way of a float, a value beside a tie would become that tie.
    const double step = binary16.ulp(value);
    return {type, to_half(static_cast<float>(std::clamp(std::nearbyint(value / step) * step, -1e6, 1e6)))};
  }
  const auto most = static_cast<double>(mask_of(type) >> (is_signed_integer(type) ? 1 : 0));
  return Number::from_double(Scalar::i32, std::clamp(value, is_signed_integer(type) ? -most - 1 : 0, most))
      .stored_as(type);
}

}  // namespace

std::string_view glsl_name(Scalar type) {
  constexpr std::array<std::string_view, all_scalars.size()> names{"bool",     "int",     "uint",    "int64_t",
                                                                   "uint64_t", "float",   "double",  "float16_t",
                                                                   "int8_t",   "uint8_t", "int16_t", "uint16_t"};
  return names.at(static_cast<std::size_t>(type));
}

Number Number::from_double(Scalar type, double value) {
  if (is_small(type)) return small_from_double(type, value);
  return with_value(Number{type, 0}, [value]<class T>(T) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      using Range = std::numeric_limits<T>;
      if (std::isnan(value)) return of(T{0});
      if (value <= static_cast<double>(Range::min())) return of(Range::min());
      if (value >= static_cast<double>(Range::max())) return of(Range::max());
    }
    return of(static_cast<T>(value));
  });
}

Number Number::load_sized(Scalar type, const void* bytes) {
  Number number{type, 0};
  std::memcpy(&number.bits, bytes, size_of(type));
  return number;
}

void Number::store(void* bytes) const { std::memcpy(bytes, &bits, size_of(type)); }

Number Number::held() const {
  if (!is_small(type)) return *this;
  if (type == Scalar::f16) return of(from_half(static_cast<std::uint16_t>(bits)));
  const std::uint64_t sign = is_signed_integer(type) ? (mask_of(type) / 2) + 1 : 0;
  return {held_as(type), static_cast<std::uint32_t>((bits ^ sign) - sign)};
}

Number Number::stored_as(Scalar small) const {
  return {small, small == Scalar::f16 ? to_half(as<float>()) : bits & mask_of(small)};
}

double Number::other_to_double(Scalar type, std::uint64_t bits) {
  return with_value({type, bits}, [](auto value) { return static_cast<double>(value); });
}

std::string Number::decimal() const {
  for (int digits = 1; type == Scalar::f16 && digits <= 5; ++digits) {
    const double rounded = std::strtod(fmt::format("{:.{}g}", to_double(), digits).c_str(), nullptr);
    if (from_double(type, rounded) == *this) return fmt::format("{}", rounded);
  }
  return with_value(*this, [](auto value) { return fmt::format("{}", value); });
}

std::string Number::hex() const { return fmt::format("0x{:0{}x}", bits, 2 * size_of(type)); }

}  // namespace glparity::numeric
