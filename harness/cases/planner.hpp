#pragma once

#include "harness/glsl/target.hpp"
#include "harness/model/case.hpp"
#include "harness/model/plan.hpp"

namespace glparity {

/// Compiles the case's kernels for `target`, and makes its buffers, steps and checks. The same case gives the same
/// data for every target, unless its sizes depend on the limits.
///
/// Throws InputError if the case does not fit its kernels, Unsupported if the target lacks what it needs, and
/// CompileError.
Plan make_plan(const Case& test, const Target& target);

}  // namespace glparity
