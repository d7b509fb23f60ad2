#pragma once

#include <string>

#include "harness/data/scope.hpp"
#include "harness/model/case.hpp"
#include "harness/runtime/expression_kernel.hpp"

// What function cases, `eval` and sweeps need to know of the library around their expression.

namespace glparity::plan {

/// Declares the images of `globals` that the library lacks as samplers, and the buffers as arrays, so that they can be
/// arguments.
void declare_globals(runtime::Expression& expression, const model::Globals& globals, const data::Scope& scope,
                     const shader::Target& target);

/// A type of GLSL, a structure of the library, or an array of either, in std430 layout. Throws InputError.
shader::Type argument_type(const std::string& name, int line, const runtime::Expression& expression,
                           const data::Scope& scope, const shader::Target& target);

/// Plans a script whose one dispatch is of a generated kernel, with `globals` after its own buffers and uniforms.
model::Plan plan_with_globals(const model::Case& test, model::Script script, const model::Globals& globals,
                              const shader::Target& target);

}  // namespace glparity::plan
