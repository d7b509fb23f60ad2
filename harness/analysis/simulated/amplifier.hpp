#pragma once

#include <cstddef>
#include <optional>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/simulated/simulation.hpp"

namespace glparity::simulated {

/// The `unstable` warning at the operation where the errors that reach a memory grow too large to judge by. It runs a
/// simulated driver in step with `cpu`. Nothing if they do not grow so there.
std::optional<analysis::Finding> find_amplifier(const Simulation& simulation, std::size_t memory);

}  // namespace glparity::simulated
