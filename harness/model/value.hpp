#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "harness/numeric/scalar.hpp"

namespace glparity::model {

/// A number with a fraction or an exponent.
struct Decimal {
  double value = 0;
  double slack = 0;  ///< half a unit of the last digit if six or more were written, else 0
};

struct Field;

/// A value as a case spells it. It gets its type from the buffer or uniform that it goes to.
struct Value {
  using List = std::vector<Value>;
  using Table = std::vector<Field>;

  /// A Number keeps its bits if it goes to its own type. A string is arithmetic over the case's parameters.
  std::variant<std::int64_t, bool, Decimal, numeric::Number, std::string, List, Table> data;
  int line = 0;  ///< in the case's file; 0 for a value from the command line
};

struct Field {
  std::string name;
  Value value;
};

}  // namespace glparity::model
