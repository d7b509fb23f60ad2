#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/random/dice.hpp"
#include "harness/random/tree.hpp"

namespace glparity::random {

/// The types of a program's variables.
enum class Holds : std::uint8_t { integer, vector, array, record, records };

inline constexpr std::string_view record_declaration = "struct Item { int key; ivec2 pair; int slots[2]; };\n";

Shape shape_of(Holds type);

struct Variable {
  std::string name;
  Holds type = Holds::integer;
  bool is_writable = true;
  bool is_global = false;
};

struct Function {
  std::string name;
  std::vector<Holds> parameters;  ///< all but the first are integers
  /// "in", "out" or "inout", of the first parameter. The others are `in`, as the order of copying back is undefined.
  std::string_view direction;
};

/// The expressions of a program, over what is in scope. Some variable must be writable.
class ProgramValues {
 public:
  explicit ProgramValues(Dice& dice) : dice_(dice) {}

  std::vector<Variable> variables;
  std::vector<Function> functions;

  /// These three have no side effects.
  Tree integer(int depth);
  Tree condition(int depth);
  Tree value(Holds type, int depth);
  /// An integer that can be assigned to.
  Tree place();
  /// An integer with side effects, only where GLSL fixes their order: in arguments, and around `?:`, `&&` and commas.
  /// The family of a call is its function's `direction`.
  Tree effect(int depth);
  /// Null if none is in scope.
  const Variable* pick_variable(Holds type, bool to_write);

 private:
  Tree integer_in(const Variable& variable, int depth);
  Tree literal();
  Tree chain(Tree start);
  Tree call(const Function& function, int depth);
  /// `text` with an integer for each of its operands.
  Tree of_integers(Shape shape, std::string_view text, int depth);

  Dice& dice_;
};

}  // namespace glparity::random
