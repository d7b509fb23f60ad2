#pragma once

#include "harness/random/dice.hpp"
#include "harness/random/tree.hpp"

namespace glparity::random {

/// A compute kernel with functions, control flow, structures, shared memory, atomics and an image. It computes only
/// integers and has no undefined behaviour, so every value is exact. That still holds when parts of it are cut away,
/// as each guard is in the text of the tree that needs it.
TreeKernel random_program(Dice dice);

}  // namespace glparity::random
