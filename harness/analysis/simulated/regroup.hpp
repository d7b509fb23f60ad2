#pragma once

#include "harness/analysis/simulated/scope.hpp"

/// What an optimiser does to float arithmetic that is not `precise`. Both leave dead code.
namespace glparity::simulated {

/// Reorders sums and products within each block, and drops the terms that cancel on paper: `(a + b) - a` becomes `b`.
void regroup(ir::Code& code, Scope& scope);

/// Makes an `fma` of each sum with a product.
void fuse(ir::Code& code, Scope& scope);

}  // namespace glparity::simulated
