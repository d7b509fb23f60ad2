#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "harness/explore/dice.hpp"
#include "harness/explore/inputs.hpp"
#include "harness/explore/probe.hpp"

namespace glparity::explore {

/// Nothing if the input has not run to its end, or the search has to stop.
using Observe = std::function<std::optional<Observation>(const Input&, const Aim&)>;

/// Moves one invocation towards a goal, by changing the scalars that it loads, one at a time: Korel's alternating
/// variable method, with secant steps. Gives the nearest input of at most `runs`.
Input climb(Input input, Goal goal, std::size_t runs, const Observe& observe, Dice& dice);

}  // namespace glparity::explore
