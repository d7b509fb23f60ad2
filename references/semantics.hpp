#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <type_traits>

#include "harness/numeric/float_format.hpp"
#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

/// What each operation that is not elementary computes: IEEE 754 with rounding to nearest, and two's complement.
///
/// Each one is total, as it also runs in lanes that are switched off, and free of branches, so that loops over it
/// vectorise. A bool is a `uint32_t` of 0 or 1. Where GLSL leaves the result undefined, any value would do.
namespace glparity::references::semantics {

using Bool = std::uint32_t;

/// One NaN for all: which operand's payload survives would otherwise depend on the compiler's choice of instruction.
template <class T>
constexpr T quiet(T x) {
  return x == x ? x : std::numeric_limits<T>::quiet_NaN();  // NOLINT(misc-redundant-expression)
}

/// Drops the fraction; 0 if the result does not fit.
template <class To, class From>
constexpr To to_integer(From x) {
  constexpr From limit = From{2} * static_cast<From>(To{1} << (std::numeric_limits<To>::digits - 1));
  const bool fits = (x >= static_cast<From>(std::numeric_limits<To>::min())) & (x < limit);
  return static_cast<To>(fits ? x : From{0});
}

template <class T>
T divide_integers(T a, T b) {
  const bool overflows = std::is_signed_v<T> & (a == std::numeric_limits<T>::min()) & (b == static_cast<T>(-1));
  const T divisor = ((b == 0) | overflows) ? T{1} : b;
  // Every 32-bit quotient survives the rounding of a double, whose division has a vector instruction.
  if constexpr (sizeof(T) == 4) return static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
  return a / divisor;
}

constexpr std::uint32_t reverse_bits(std::uint32_t x) {
  x = ((x & 0x55555555U) << 1) | ((x >> 1) & 0x55555555U);
  x = ((x & 0x33333333U) << 2) | ((x >> 2) & 0x33333333U);
  x = ((x & 0x0f0f0f0fU) << 4) | ((x >> 4) & 0x0f0f0f0fU);
  return __builtin_bswap32(x);
}

/// Calls `function` with a zero of the C++ type that holds `type`.
template <class Function>
auto with_type(numeric::Scalar type, Function function) {
  switch (type) {
    case numeric::Scalar::i32:
      return function(std::int32_t{});
    case numeric::Scalar::i64:
      return function(std::int64_t{});
    case numeric::Scalar::u64:
      return function(std::uint64_t{});
    case numeric::Scalar::f32:
      return function(float{});
    case numeric::Scalar::f64:
      return function(double{});
    default:
      return function(std::uint32_t{});
  }
}

template <class T, class Visit>
auto visit_float(Op op, Visit visit) {
  switch (op) {
      // clang-format off
    case Op::add: return visit([](T a, T b) { return quiet(a + b); });
    case Op::subtract: return visit([](T a, T b) { return quiet(a - b); });
    case Op::multiply: return visit([](T a, T b) { return quiet(a * b); });
    case Op::divide: return visit([](T a, T b) { return quiet(a / b); });
    case Op::negate: return visit([](T a) { return -a; });
    case Op::abs: return visit([](T a) { return std::fabs(a); });
    case Op::floor: return visit([](T a) { return quiet(std::floor(a)); });
    case Op::ceil: return visit([](T a) { return quiet(std::ceil(a)); });
    case Op::trunc: return visit([](T a) { return quiet(std::trunc(a)); });
    case Op::round:
    case Op::round_even: return visit([](T a) { return quiet(std::nearbyint(a)); });
    case Op::fract: return visit([](T a) { return quiet(a - std::floor(a)); });
    case Op::fma: return visit([](T a, T b, T c) { return quiet(std::fma(a, b, c)); });
    case Op::sqrt: return visit([](T a) { return quiet(std::sqrt(a)); });
    case Op::ldexp: return visit([](T a, std::int32_t e) { return quiet(std::ldexp(a, e)); });
    case Op::significand: return visit([](T a) { int e = 0; return quiet(std::frexp(a, &e)); });
    case Op::exponent: return visit([](T a) { int e = 0; std::frexp(a, &e); return e; });
    case Op::is_nan: return visit([](T a) -> Bool { return std::isnan(a); });
    case Op::is_inf: return visit([](T a) -> Bool { return std::fabs(a) == std::numeric_limits<T>::infinity(); });
    case Op::to_half: return visit([](T a) -> std::uint32_t { return numeric::to_half(static_cast<float>(a)); });
    // clang-format on
    case Op::inverse_sqrt:  // in the next wider type, so that only one rounding shows
      using Wide = std::conditional_t<sizeof(T) == 4, double, long double>;
      return visit([](T a) { return quiet(static_cast<T>(1 / std::sqrt(static_cast<Wide>(a)))); });
    default:
      throw std::logic_error("no such operation on floats");
  }
}

template <class T, class Visit>
auto visit_integer(Op op, Visit visit) {
  using U = std::make_unsigned_t<T>;
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  constexpr U last_bit = (8 * sizeof(T)) - 1;
  switch (op) {
      // clang-format off
    case Op::add: return visit([](U a, U b) { return a + b; });
    case Op::subtract: return visit([](U a, U b) { return a - b; });
    case Op::multiply: return visit([](U a, U b) { return a * b; });
    case Op::divide: return visit([](T a, T b) { return divide_integers(a, b); });
    case Op::remainder: return visit([](T a, T b) { return U(a) - (U(divide_integers(a, b)) * U(b)); });
    case Op::negate: return visit([](U a) { return U{0} - a; });
    case Op::abs: return visit([](U a) { return (a >> last_bit) != 0 ? U{0} - a : a; });
    case Op::bit_and: return visit([](U a, U b) { return a & b; });
    case Op::bit_or: return visit([](U a, U b) { return a | b; });
    case Op::bit_xor: return visit([](U a, U b) { return a ^ b; });
    case Op::shift_left: return visit([](U a, U n) { return a << (n & last_bit); });
    case Op::shift_right: return visit([](T a, U n) { return a >> (n & last_bit); });
    case Op::multiply_high: return visit([](T a, T b) { return T(Wide(std::uint64_t(Wide{a}) * std::uint64_t(Wide{b})) >> 32); });
    case Op::bit_reverse: return visit([](std::uint32_t a) { return reverse_bits(a); });
    case Op::bit_count: return visit([](U a) { return std::popcount(a); });
    case Op::find_lsb: return visit([](U a) { return a == 0 ? -1 : std::countr_zero(a); });
    case Op::find_msb: return visit([](T a) { return int(last_bit) - std::countl_zero(U(a < T{1} && a != 0 ? ~a : a)); });
    case Op::from_half: return visit([](std::uint32_t a) { return numeric::from_half(static_cast<std::uint16_t>(a)); });
    // clang-format on
    default:
      throw std::logic_error("no such operation on integers");
  }
}

template <class T, class Visit>
auto visit_conversion(numeric::Scalar result, Visit visit) {
  if (result == numeric::Scalar::boolean) return visit([](T a) -> Bool { return a != 0; });
  return with_type(result, [visit]<class To>(To) {
    if constexpr (std::is_floating_point_v<T> && std::is_integral_v<To>) {
      return visit([](T a) { return to_integer<To>(a); });
    } else {
      return visit([](T a) { return static_cast<To>(a); });
    }
  });
}

/// Calls `visit` with the function object of `op`. For `select`, `operands` is the type of the two choices.
template <class Visit>
auto visit_operation(Op op, numeric::Scalar operands, numeric::Scalar result, Visit visit) {
  return with_type(operands, [=]<class T>(T) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    switch (op) {
        // clang-format off
      case Op::min: return visit([](T a, T b) { return b < a ? b : a; });
      case Op::max: return visit([](T a, T b) { return a < b ? b : a; });
      case Op::less: return visit([](T a, T b) -> Bool { return a < b; });
      case Op::less_equal: return visit([](T a, T b) -> Bool { return a <= b; });
      case Op::equal: return visit([](T a, T b) -> Bool { return a == b; });
      case Op::not_equal: return visit([](T a, T b) -> Bool { return a != b; });
      case Op::select: return visit([](Bool c, Bits a, Bits b) { return c != 0 ? a : b; });
      case Op::bitcast: return visit([](Bits a) { return a; });
      case Op::convert: return visit_conversion<T>(result, visit);
      // clang-format on
      default:
        if constexpr (std::is_floating_point_v<T>) {
          return visit_float<T>(op, visit);
        } else {
          return visit_integer<T>(op, visit);
        }
    }
  });
}

}  // namespace glparity::references::semantics
