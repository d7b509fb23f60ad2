#pragma once

// What the debug information of a module from a file says, and what stands in for it.

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// A resource without a name becomes `set0_binding1`, a member `m2`, an input `in0` and an output `out0`, by location.
void give_names(Program& program);

/// Adds the files that its lines refer to, and sets its `origin`. The first file of `source` is the module's own.
void add_lines(Program& program, shader::PreparedSource& source);

}  // namespace glparity::spirv
