#pragma once

#include "harness/model/case.hpp"

namespace glparity::plan {

/// The plan of a case that has a `function`: one buffer for each input, and one check, of the buffer `result`.
model::Plan plan_function(const model::Case& test, const shader::Target& target);

}  // namespace glparity::plan
