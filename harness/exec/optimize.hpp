#pragma once

#include <optional>

#include "harness/exec/arithmetic_kernels.hpp"
#include "harness/ir/code.hpp"

namespace glparity::exec {

/// Turns each local array that only ever holds constants into one table for all lanes.
void share_constant_arrays(ir::Code& code);

/// Joins pairs of sums, products and comparisons, which halves the passes over the registers, and finds the results
/// whose NaN need not be made the one quiet NaN. For plain values only.
void fuse_arithmetic(ir::Code& code);

/// What `fuse_arithmetic` has made of a `compute`, if anything.
std::optional<Fusion> fusion_of(const ir::Instruction& instruction);

}  // namespace glparity::exec
