#include "harness/numeric/scalar.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace glparity::numeric {
namespace {

/// Calls `function` with the C++ value that `number` stands for.
template <class Function>
auto with_value(const Number& number, Function function) {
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
    case Scalar::boolean:
      break;
  }
  return function(number.bits != 0);
}

}  // namespace

std::string_view glsl_name(Scalar type) {
  constexpr std::array<std::string_view, 7> names{"bool", "int", "uint", "int64_t", "uint64_t", "float", "double"};
  return names.at(static_cast<std::size_t>(type));
}

Number Number::from_double(Scalar type, double value) {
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

Number Number::load(Scalar type, const void* bytes) {
  Number number{type, 0};
  std::memcpy(&number.bits, bytes, size_of(type));
  if (type == Scalar::boolean) number.bits = number.bits != 0 ? 1 : 0;
  return number;
}

void Number::store(void* bytes) const { std::memcpy(bytes, &bits, size_of(type)); }

double Number::to_double() const {
  return with_value(*this, [](auto value) { return static_cast<double>(value); });
}

std::string Number::decimal() const {
  return with_value(*this, [](auto value) { return fmt::format("{}", value); });
}

std::string Number::hex() const { return fmt::format("0x{:0{}x}", bits, 2 * size_of(type)); }

}  // namespace glparity::numeric
