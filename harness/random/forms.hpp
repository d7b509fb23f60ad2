#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/random/tree.hpp"

namespace glparity::random {

/// The values for which an operand gives a defined result.
struct Domain {
  char code;
  double low;  ///< inputs and constants come from here
  double high;
  /// Each brings any value `$0` inside; `@` is the name of its type.
  std::string_view float_guard;
  std::string_view integer_guard;
};

/// One way to make a value from others: an overload of a builtin, a constructor, a branch, a loop.
struct Form {
  struct Operand {
    Shape shape;
    const Domain* domain = nullptr;
  };

  std::string_view family;  ///< the builtin's name in the table of builtins, or a word such as "loop"
  Shape result;
  std::string text;  ///< as Tree::text
  std::vector<Operand> operands;
};

/// Every overload of every builtin, and the forms that join them.
std::span<const Form> all_forms();

}  // namespace glparity::random
