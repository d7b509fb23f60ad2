#pragma once

#include <string>
#include <string_view>

#include "harness/shader/target.hpp"

namespace glparity::glsl {

/// True if `target` has the extension: for `cpu`, if it can run it.
bool has_extension(const shader::Target& target, std::string_view name);

/// `code` with the macros that only a driver defines (`GL_ARB_...`, `__VERSION__`) renamed, and in `definitions` the
/// values that they have on `target`. glslang defines those of every extension it knows and lets no one undefine them.
std::string with_driver_macros(std::string_view code, const shader::Target& target, shader::Language language,
                               std::string& definitions);

}  // namespace glparity::glsl
