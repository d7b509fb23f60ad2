#pragma once

#include <cstdint>
#include <functional>

#include "harness/random/tree.hpp"
#include "harness/shader/target.hpp"

namespace glparity::random {

/// Drops results, statements and operations for as long as the kernel still `fails`, which may throw CompileError.
/// Unlike a cut in the text, it can put an input with the same values in the place of an operand.
TreeKernel shrink_kernel(TreeKernel kernel, const shader::Target& target,
                         const std::function<bool(const TreeKernel&)>& fails);

/// The kernel in which every lane has the inputs of that one.
TreeKernel with_inputs_of(TreeKernel kernel, std::uint32_t lane);

}  // namespace glparity::random
