#pragma once

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// Throws Unsupported for a valid module that the reader could not take: one with types so large or deep that to
/// walk them would not end, or with constants that have not been folded.
void check_limits(const Program& program);

}  // namespace glparity::spirv
