#pragma once

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// Adds a `Cancel` note after each sum whose two operands depend on one loaded float, perhaps with opposite signs.
///
/// Intervals forget that the two `u` in `u + k * (v - u)` are one number, so they widen at each step of a relaxation
/// that in truth damps its errors. The note carries both slopes, here 1 and `-k`.
void note_cancellations(Code& code);

}  // namespace glparity::ir
