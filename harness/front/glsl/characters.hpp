#pragma once

#include <string>

#include "harness/shader/source.hpp"

namespace glparity::glsl {

/// A line for the start of a compiler's log, on the first character outside a comment that GLSL does not have, such as
/// a no-break space from a web page. Empty if there is none.
std::string note_on_characters(const shader::PreparedSource& source);

}  // namespace glparity::glsl
