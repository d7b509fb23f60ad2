#pragma once

#include "harness/shader/module.hpp"

namespace glparity::gl {

/// The one attribute of the stand-in vertex shader: a vec4 that is 1 in the component of its corner, and else 0.
inline constexpr const char* corner_attribute = "glparity_corner";
/// Its uniform arrays. They have the four corners of each scalar of the fragment shader's inputs, in order: the
/// floats in the first, and the integers in the second.
inline constexpr const char* float_corners = "glparity_floats";
inline constexpr const char* integer_corners = "glparity_integers";

/// A program needs two stages. A fragment shader gets a vertex shader that fills the viewport and hands it its inputs,
/// and a vertex shader gets an empty fragment shader. Throws Unsupported for an input that it cannot write.
shader::PreparedSource stand_in_for_other_stage(const shader::Module& module);

}  // namespace glparity::gl
