#pragma once

#include <string>

#include "harness/reduce/reduce.hpp"

namespace glparity::reduce {

/// A piglit test that only compiles and links the source. `result` goes into its opening comment.
std::string shader_test_for(const shader::PreparedSource& source, const model::Result& result);

/// One that also sets the inputs, dispatches, and probes the witness. Throws Unsupported for what the format lacks.
std::string shader_test_for(const Reduced& reduced, const model::Result& result);

}  // namespace glparity::reduce
