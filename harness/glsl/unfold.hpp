#pragma once

#include <string>
#include <string_view>

namespace glparity {

/// What glslang needs in order to accept unfolded code.
inline constexpr const char* unfolded_preamble = "#extension GL_EXT_shader_non_constant_global_initializers : enable\n";

/// Rewrites preprocessed GLSL so that glslang folds no float arithmetic, keeping every token on its line.
///
/// glslang folds in double, drivers in float: `1.0 - 0.999` would arrive 111 ULP off, and `pow(-2.0, 2.0)` as a
/// plain 4. A sequence is never a constant expression and has no precision of its own, so each float literal `L`
/// becomes
/// `(0, L)`, and a `const` that depends on one becomes a variable. The result does not compile if the kernel needs such
/// a variable for an array size or the like.
std::string unfold(std::string_view code);

}  // namespace glparity
