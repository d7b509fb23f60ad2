#pragma once

#include <optional>

#include "harness/exec/lanes.hpp"
#include "harness/exec/options.hpp"
#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity::exec {

/// Computes one operation in all lanes of some chunks, whether they are on or not. `out` is none of the operands.
using ArithmeticKernel = void (*)(std::byte* out, const Register& a, const Register& b, const Register& c,
                                  Chunks chunks);

ArithmeticKernel arithmetic_kernel(references::Op op, numeric::Scalar operands, numeric::Scalar result,
                                   InstructionSet set);

/// Rounds floats to the nearest binary16.
ArithmeticKernel half_rounding_kernel(InstructionSet set);

/// Whether `fused_kernel` has these, as the inner operation or the outer.
bool is_fusable(references::Op op, numeric::Scalar type);

/// `outer(inner(a, b), c)`, or with `inner_is_second` `outer(c, inner(a, b))`, in one pass but with both roundings.
struct Fusion {
  references::Op outer;                 ///< for floats, `less` too
  std::optional<references::Op> inner;  ///< may be unset with `any_nan`, for `outer(a, b)` alone
  bool inner_is_second = false;
  bool any_nan = false;  ///< nothing can tell which NaN the result is
};

ArithmeticKernel fused_kernel(const Fusion& fusion, numeric::Scalar type, InstructionSet set);

}  // namespace glparity::exec
