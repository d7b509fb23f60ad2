#pragma once

#include <span>

#include "harness/front/spirv/program.hpp"
#include "harness/ir/subgroup.hpp"

namespace glparity::spirv {

class Values;

/// The arguments that GLSL gives a subgroup function; none for any other instruction.
std::span<const Id> subgroup_arguments(const Instruction& instruction);

/// From here on the code depends on the size of a subgroup.
ir::Subgroup subgroup_of(Values& values);

/// Throws Unsupported for a builtin variable that is not about subgroups.
references::Terms subgroup_input(Values& values, const Instruction& use, spv::BuiltIn which);

/// Lowers a subgroup function. False for any other instruction.
bool lower_subgroup(Values& values, const Instruction& instruction);

}  // namespace glparity::spirv
