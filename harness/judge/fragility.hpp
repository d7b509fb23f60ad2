#pragma once

#include <optional>

#include "harness/analysis/finding.hpp"
#include "harness/judge/sides.hpp"

namespace glparity::judge {

/// For a check whose tolerance the backend meets: the warning `fragile`, if a simulated driver does not.
std::optional<analysis::Finding> find_fragility(const Sides& sides, Evidence& evidence);

}  // namespace glparity::judge
