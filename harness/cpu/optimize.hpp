#pragma once

#include <optional>

#include "harness/cpu/arithmetic_kernels.hpp"
#include "harness/glsl/code.hpp"

namespace glparity {

/// Turns each local array that only ever holds constants into one table for all lanes.
void share_constant_arrays(Code& code);

/// Joins pairs of sums, products and comparisons, which halves the passes over the registers, and finds the results
/// whose NaN need not be made the one quiet NaN. For plain values only.
void fuse_arithmetic(Code& code);

/// What `fuse_arithmetic` has made of a `compute`, if anything.
std::optional<Fusion> fusion_of(const Instruction& instruction);

}  // namespace glparity
