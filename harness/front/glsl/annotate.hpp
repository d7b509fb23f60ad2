#pragma once

#include <string>
#include <vector>

#include "harness/front/spirv/program.hpp"

// What SPIR-V loses of a GL kernel, put back into its program.
namespace glparity::glsl {

/// `without_mediump` is the same kernel, translated with every `mediump` as `highp`. Call it before `mark_variables`.
void mark_lowp(spirv::Program& program, spirv::Program& without_mediump);

/// Tells glslang's own variables from the user's, and gives those their names back.
void mark_variables(spirv::Program& program);

/// Takes from the units the order of the resources, which of them have a `binding`, the layout of each block, and
/// which members are bools. Throws Unsupported for a layout that glparity lacks.
void mark_resources(spirv::Program& program, const std::vector<std::string>& units);

}  // namespace glparity::glsl
