#pragma once

#include <cstddef>
#include <cstdint>

namespace glparity::references {

/// The scalar operations that every operator and builtin is made of. The operands of one share a type.
enum class Op : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  negate,
  abs,
  min,
  max,
  floor,
  ceil,
  trunc,
  round,
  round_even,
  fract,
  fma,
  sqrt,
  inverse_sqrt,
  exp,
  exp2,
  log,
  log2,
  pow,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  atan2,  ///< atan(y, x)
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  ldexp,        ///< the second operand is an int
  significand,  ///< of frexp
  exponent,     ///< of frexp
  is_nan,
  is_inf,
  less,
  less_equal,
  equal,
  not_equal,
  select,   ///< condition, if true, if false
  bit_and,  ///< on bools too, like the next two
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  multiply_high,  ///< the upper word of a 32-bit product
  bit_reverse,
  bit_count,
  find_lsb,
  find_msb,
  convert,
  bitcast,
  to_half,  ///< a float as binary16, in the low bits of a uint
  from_half,
};

inline constexpr std::size_t op_count = static_cast<std::size_t>(Op::from_half) + 1;

/// The functions of `float` whose exact results no short formula gives.
constexpr bool is_elementary(Op op) { return op >= Op::exp && op <= Op::atanh; }

}  // namespace glparity::references
