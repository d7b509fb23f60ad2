#pragma once

#include <string_view>

#include "harness/analysis/ranges/ranges.hpp"
#include "harness/model/plan.hpp"

namespace glparity::run {

/// The scalar that a path such as "y[17]" or "bodies[3].velocity.y" names, as mismatches spell it. Throws InputError.
ranges::ScalarPlace find_place(const model::Plan& plan, std::string_view path);

}  // namespace glparity::run
