#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/simulated/simulation.hpp"

namespace glparity::simulated {

/// What makes a simulated driver fail a check.
struct Culprit {
  std::optional<Freedom> freedom;  ///< that does it alone; unset if it takes several
  bool rounding_suffices = false;  ///< other roundings alone do it too, so no change to the kernel's text is a cure
  analysis::Finding finding;       ///< `fragile`, at the line, but without a message
  std::string condition;           ///< "a * b + c at line 9 is fused"
  std::string cure;                ///< "make it `precise`"; empty if there is only the tolerance
};

/// Whether a finished job fails the check.
using Fails = std::function<bool(const runtime::Job& finished)>;

/// Nothing if no legal driver fails. Otherwise it gives the first that does its freedoms one at a time, and then the
/// guilty freedom half of its lines at a time.
std::optional<Culprit> find_culprit(Simulation& simulation, const Fails& fails);

}  // namespace glparity::simulated
