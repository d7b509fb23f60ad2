#pragma once

#include "harness/front/spirv/values.hpp"

namespace glparity::spirv {

/// Lowers an instruction on pointers, an atomic or a barrier. False for any other.
bool lower_memory(Values& values, const Instruction& instruction);

}  // namespace glparity::spirv
