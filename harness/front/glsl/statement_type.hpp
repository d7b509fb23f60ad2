#pragma once

#include <optional>

#include "harness/shader/module.hpp"

namespace glparity::glsl {

/// The std430 type of the expression that is the last statement of `main`; nothing if it has no value to store.
std::optional<shader::Type> last_statement_type(const shader::Module& module);

}  // namespace glparity::glsl
