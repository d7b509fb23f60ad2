#pragma once

#include <string_view>

namespace glparity::glsl {

/// What glslang has to set up for the text that this thread gives it next. It would set up everything for every parse,
/// which takes longer than a small kernel does.
struct ParseNeeds {
  bool limit_constants = true;  ///< gl_MaxImageUnits and a hundred more
  bool extensions = true;       ///< the table of those that `#extension` can name
};

extern thread_local ParseNeeds parse_needs;

ParseNeeds needs_of(std::string_view preprocessed);

}  // namespace glparity::glsl
