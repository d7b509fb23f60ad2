#pragma once

#include <string>
#include <vector>

#include "harness/front/spirv/program.hpp"

namespace glparity::glsl {

/// In `s + v`, with a scalar `s`, glslang hands the `precise` of the variable `v` on to the sum, where a GL driver's
/// compiler does not. This takes it from each such operation whose result reaches nothing that is declared `precise`.
/// Call it after `mark_variables`.
void drop_stray_precise(spirv::Program& program, const std::vector<std::string>& units);

}  // namespace glparity::glsl
