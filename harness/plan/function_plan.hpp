#pragma once

#include "harness/model/case.hpp"

namespace glparity::plan {

/// The plan of a case whose body is `function`: one buffer for each input, and one check, of the buffer `result`.
model::Plan plan_function(const model::Case& test, const model::FunctionCall& function, const shader::Target& target);

}  // namespace glparity::plan
