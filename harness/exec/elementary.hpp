#pragma once

#include "harness/exec/arithmetic_kernels.hpp"

namespace glparity::exec {

/// A correctly rounded elementary function of floats.
ArithmeticKernel elementary_kernel(references::Op op, InstructionSet set);

/// One chunk of an elementary function in double, within 2^-42 of any result that a float holds. Only `pow` and `atan2`
/// read `y`.
void approximate_avx2(references::Op op, const float* x, const float* y, double* out);

}  // namespace glparity::exec
