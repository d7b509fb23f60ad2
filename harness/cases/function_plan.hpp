#pragma once

#include "harness/model/case.hpp"

namespace glparity {

/// The plan of a case that has a `function`: one buffer for each input, and one check, of the buffer `result`.
Plan plan_function(const Case& test, const Target& target);

}  // namespace glparity
