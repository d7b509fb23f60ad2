#pragma once

#include <string_view>

#include "harness/analysis/ranges.hpp"
#include "harness/model/plan.hpp"

namespace glparity {

/// The scalar that a path such as "y[17]" or "bodies[3].velocity.y" names, as mismatches spell it. Throws InputError.
ScalarPlace find_place(const Plan& plan, std::string_view path);

}  // namespace glparity
