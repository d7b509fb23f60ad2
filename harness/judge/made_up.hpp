#pragma once

#include <span>

#include "harness/model/plan.hpp"

namespace glparity::judge {

/// Adds to the message of each finding the made-up inputs of a bare kernel on which it may depend, by data or by
/// control.
void name_made_up_inputs(const model::Plan& plan, std::span<analysis::Finding> findings);

}  // namespace glparity::judge
