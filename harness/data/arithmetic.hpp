#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>
#include <variant>

namespace glparity::data {

/// Holds every signed and unsigned 64-bit value.
using Integer = __int128;
using Quantity = std::variant<Integer, double>;

class ArithmeticError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Arithmetic with C's operators and conversions, and a few functions. A variable that is a whole double counts as an
/// integer, unless the text has a float literal, another double or a square root. Throws ArithmeticError for bad
/// syntax, a division by zero, an integer that leaves 64 bits, or a double that is not finite.
Quantity evaluate_arithmetic(std::string_view text, const std::function<Quantity(std::string_view name)>& variable);

}  // namespace glparity::data
