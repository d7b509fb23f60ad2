#pragma once

#include "harness/data/scope.hpp"
#include "harness/model/case.hpp"

namespace glparity::plan {

/// The script, whose first step must be a dispatch, with what that kernel wants for so many invocations: a size,
/// seeded inputs, and outputs.
model::Script with_bare_buffers(model::Script script, const model::Value& invocations, const data::Scope& scope,
                                const shader::Target& target);

}  // namespace glparity::plan
