#pragma once

#include <optional>

#include "harness/cpu/cpu_backend.hpp"
#include "harness/cpu/lanes.hpp"
#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity {

/// Computes one operation in all lanes of some chunks, whether they are on or not. `out` is none of the operands.
using ArithmeticKernel = void (*)(std::byte* out, const Register& a, const Register& b, const Register& c,
                                  Chunks chunks);

ArithmeticKernel arithmetic_kernel(Op op, Scalar operands, Scalar result, InstructionSet set);

/// Whether `fused_kernel` has these, as the inner operation or the outer.
constexpr bool is_fusable(Op op, Scalar type) {
  return op <= Op::multiply && (type == Scalar::f32 || type == Scalar::i32 || type == Scalar::u32);
}

/// `outer(inner(a, b), c)`, or with `inner_is_second` `outer(c, inner(a, b))`, in one pass but with both roundings.
struct Fusion {
  Op outer;  ///< for floats, `less` too
  std::optional<Op> inner;
  bool inner_is_second = false;
  bool any_nan = false;  ///< nothing can tell which NaN the result is
};

ArithmeticKernel fused_kernel(const Fusion& fusion, Scalar type, InstructionSet set);

}  // namespace glparity
