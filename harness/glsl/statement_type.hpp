#pragma once

#include <optional>

#include "harness/glsl/module.hpp"

namespace glparity {

/// The std430 type of the expression that is the last statement of `main`; nothing if it has no value to store.
std::optional<Type> last_statement_type(const Module& module);

}  // namespace glparity
