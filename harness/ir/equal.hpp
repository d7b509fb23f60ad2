#pragma once

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// Whether the two have the same instructions, with the same numbers, spaces, sites and points.
bool equal(const Code& a, const Code& b);

}  // namespace glparity::ir
