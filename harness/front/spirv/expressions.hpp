#pragma once

#include "harness/front/spirv/values.hpp"

namespace glparity::spirv {

/// Lowers an operator, a builtin with a formula, a conversion, or an instruction that builds or splits a composite.
/// False for any other.
bool lower_expression(Values& values, const Instruction& instruction);

}  // namespace glparity::spirv
