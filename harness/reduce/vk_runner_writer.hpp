#pragma once

#include <string>

#include "harness/reduce/reduce.hpp"

namespace glparity::reduce {

/// A script for VkRunner that loads the SPIR-V which the driver got, sets the inputs, dispatches, and probes the
/// witness. Throws Unsupported for what the format lacks.
std::string vk_runner_test_for(const Reduced& reduced, const model::Result& result);

}  // namespace glparity::reduce
