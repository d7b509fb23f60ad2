#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Ways to make GLSL shorter. They know only its brackets, so many give text that does not compile.
namespace glparity::shrink {

struct Cut {
  /// The bytes from `first` to before `end` become `text`.
  struct Part {
    std::size_t first = 0;
    std::size_t end = 0;
    std::string text;
  };

  std::vector<Part> parts;  ///< in order

  /// Also drops the lines that are left empty.
  [[nodiscard]] std::string of(std::string_view source) const;
};

enum class Grain : std::uint8_t {
  statements,  ///< runs of them go, or take the place of the construct around them
  variables,   ///< one becomes a constant, or its only use becomes its initializer
  operands,    ///< one goes with its operator, or takes the place of its call
};

/// The largest first. `source` has no comments.
std::vector<Cut> cuts_of(std::string_view source, Grain grain);

}  // namespace glparity::shrink
