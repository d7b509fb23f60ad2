#pragma once

#include <functional>

#include "harness/explore/inputs.hpp"

namespace glparity::explore {

/// A simpler input of which `holds` is still true: with fewer changes, the shortest lengths, values that repeat, and
/// those as near to 0 and with as few digits as can be. `holds` is asked some hundred times.
Input shrink(Input input, InputSpace& space, const std::function<bool(const Input&)>& holds);

}  // namespace glparity::explore
