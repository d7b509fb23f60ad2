#pragma once

#include <cstdint>

namespace glparity::references {

/// The scalar operations that every operator and builtin is made of. op_table.hpp has a row for each.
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

}  // namespace glparity::references
