#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/judge/tallies.hpp"

// Advice must lead to a pass when it is followed, and must not make a check that a wrong kernel passes too.

namespace glparity::judge {

/// The tolerance that the simulated drivers meet, in a clause. Empty if it would let nearly anything pass.
std::string advise_from_spread(const Sides& sides, Evidence& evidence);

/// For a check that asks for more than GLSL promises. `unstable` tells where the unjudged ranges became wide.
std::vector<std::string> advise_on_tolerance(const runtime::Job& job, const Sides& sides, Evidence& evidence,
                                             const Escapes& escapes, std::span<const ranges::Instability> unstable);

/// For a check that the allowed ranges cannot decide.
std::string advise_on_width(const Sides& sides, Evidence& evidence, const Differences& differences,
                            std::span<const ranges::Instability> unstable);

}  // namespace glparity::judge
