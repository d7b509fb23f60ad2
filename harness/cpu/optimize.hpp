#pragma once

#include "harness/glsl/code.hpp"

namespace glparity {

/// Turns each local array that only ever holds constants into one table for all lanes.
void share_constant_arrays(Code& code);

/// A `compute` with this `variant` is two operations; see `fused_kernel`. Its `offset` is the inner Op.
enum class Fusion : std::uint8_t { none, inner_first, inner_second };

/// Joins pairs of sums and products, which halves the passes over the registers. For plain values only.
void fuse_arithmetic(Code& code);

}  // namespace glparity
