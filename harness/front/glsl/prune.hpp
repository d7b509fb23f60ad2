#pragma once

#include "harness/shader/source.hpp"

namespace glparity::glsl {

/// Empties the lines of what the last function of the first unit does not reach: other functions, and the inputs and
/// outputs of graphics stages. So a compute kernel can call into a fragment shader. Throws as `front_end_text` does.
void prune(shader::PreparedSource& source, const shader::Target& target);

}  // namespace glparity::glsl
