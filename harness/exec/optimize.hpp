#pragma once

#include <vector>

#include "harness/ir/code.hpp"

namespace glparity::exec {

/// Turns each local array that only ever holds constants into one table for all lanes.
void share_constant_arrays(ir::Code& code);

/// Joins pairs of sums, products and comparisons, which halves the passes over the registers. For plain values only.
void fuse_arithmetic(ir::Code& code);

/// By value: whether anything could tell which NaN it is. Sums, products and comparisons cannot, so a float that only
/// feeds those need not be made the one quiet NaN.
std::vector<bool> values_whose_nan_shows(const ir::Code& code);

}  // namespace glparity::exec
