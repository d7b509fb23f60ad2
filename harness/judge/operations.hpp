#pragma once

#include <functional>

#include "harness/ir/instruction.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::judge {

/// Whether some kernel of a job has such an operation with a float result. Throws as the backend `cpu` does.
bool any_float_operation(const runtime::Job& job, const std::function<bool(const ir::Compute&)>& is_such);

}  // namespace glparity::judge
