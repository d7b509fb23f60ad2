#pragma once

#include "harness/glsl/source.hpp"

namespace glparity {

/// Empties the lines of what the last function of the first unit does not reach: other functions, and the inputs and
/// outputs of graphics stages. So a compute kernel can call into a fragment shader. Throws as `front_end_text` does.
void prune(PreparedSource& source, const Target& target);

}  // namespace glparity
