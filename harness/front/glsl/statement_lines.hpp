#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace glparity::glsl {

/// Finds the line of an operation in a statement that spans several. glslang gives an instruction the line of the last
/// operand that it visited, so the store of `y[i] =` would get the line on which the right side ends.
class StatementLines {
 public:
  explicit StatementLines(std::string_view code);

  /// The nearest line of the statement at `line` that has a name or an operator; or else `line`. An assignment is "=".
  [[nodiscard]] int line_of(std::string_view spelling, int line) const;

 private:
  struct Line {
    std::set<std::string, std::less<>> spellings;
    bool continues = false;  ///< the statement of the line before
  };

  std::map<int, Line> lines_;  ///< only those of such statements
};

}  // namespace glparity::glsl
