#pragma once

#include <string>

#include "harness/runner/reduce.hpp"

namespace glparity {

/// A piglit test that only compiles and links the source. `result` goes into its opening comment.
std::string shader_test_for(const PreparedSource& source, const Result& result);

/// One that also sets the inputs, dispatches, and probes the witness. Throws Unsupported for what the format lacks.
std::string shader_test_for(const Reduced& reduced, const Result& result);

}  // namespace glparity
