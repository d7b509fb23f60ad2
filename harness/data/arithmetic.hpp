#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace glparity::data {

/// Holds every signed and unsigned 64-bit value.
using Integer = __int128;

class ArithmeticError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Integer arithmetic with C's operators, and the functions min, max, pow, ceil_div and ceil_log. Throws
/// ArithmeticError for bad syntax, a division by zero, or a value that leaves 64 bits.
Integer evaluate_arithmetic(std::string_view text, const std::function<Integer(std::string_view name)>& variable);

}  // namespace glparity::data
