#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/judge/tallies.hpp"

namespace glparity::judge {

/// For a check that asks for more than GLSL promises. `unstable` tells where the unjudged ranges became wide.
std::vector<std::string> advise_on_tolerance(const Sides& sides, const Escapes& escapes,
                                             std::span<const analysis::Finding> unstable);

/// For a check that the allowed ranges cannot decide.
std::string advise_on_width(const Sides& sides, const Differences& differences,
                            std::span<const analysis::Finding> unstable);

}  // namespace glparity::judge
