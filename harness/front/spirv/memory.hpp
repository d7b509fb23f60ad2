#pragma once

#include "harness/front/spirv/values.hpp"

namespace glparity::spirv {

/// Lowers an instruction on pointers, an atomic or a barrier. False for any other.
bool lower_memory(Values& values, const Instruction& instruction);

/// Gives a variable that is no resource its initializer, if it has one.
void initialize(Values& values, Id variable);

}  // namespace glparity::spirv
