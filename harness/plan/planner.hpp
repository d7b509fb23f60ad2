#pragma once

#include "harness/model/case.hpp"
#include "harness/model/plan.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/shader/target.hpp"

namespace glparity::plan {

/// Compiles the case's kernels for `target`, and makes its buffers, steps and checks. The same case gives the same
/// data for every target, unless its sizes depend on the limits.
///
/// Throws InputError if the case does not fit its kernels, Unsupported if the target lacks what it needs, and
/// CompileError.
model::Plan make_plan(const model::Case& test, const shader::Target& target);

/// The same for a script that the harness has made. `test` gives only the file, the parameters and the seed.
model::Plan plan_script(const model::Case& test, const model::Script& script, UniformSource uniforms,
                        const shader::Target& target);

}  // namespace glparity::plan
