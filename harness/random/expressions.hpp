#pragma once

#include "harness/random/dice.hpp"
#include "harness/random/generator.hpp"

namespace glparity::random {

/// Two or three results, each a tree of builtins and operators over any type.
TreeKernel random_expressions(Dice dice, const Dialect& dialect);

}  // namespace glparity::random
