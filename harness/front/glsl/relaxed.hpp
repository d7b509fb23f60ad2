#pragma once

// A kernel that is written for GL, compiled for Vulkan.

#include <string>
#include <string_view>

#include "harness/shader/module.hpp"

namespace glparity::glsl {

/// The block in which glslang gathers the loose uniforms.
inline constexpr std::string_view loose_block = "gl_DefaultUniformBlock";

/// A preprocessed unit with a version and layouts that SPIR-V has. Every token stays on its line.
std::string relaxed(std::string_view unit, shader::Language language);

/// Turns the blocks that glslang has made back into loose uniforms and counters, so that a case binds them as in GL.
/// `as_gl` has their initializers and offsets; it may be null. Throws Unsupported if those offsets are lost.
void restore_resources(shader::Module& module, const shader::Module* as_gl);

}  // namespace glparity::glsl
