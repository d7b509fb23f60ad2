#pragma once

#include <vector>

#include "harness/front/glsl/syntax_tree.hpp"
#include "references/builtins.hpp"

namespace glparity::glsl {

/// The row of the table of builtins for one of glslang's operators; for `+=` and the like, that of `+`. May be null.
const references::Builtin* builtin_of(const glslang::TIntermOperator& node);

/// One of the `EOpConv...` between two scalar types.
constexpr bool is_conversion(glslang::TOperator op) {
  return op > glslang::EOpCopyObject && op < glslang::EOpConvUint64ToPtr;
}

/// The operands of a unary or binary operator, or the arguments of a call.
std::vector<const glslang::TIntermTyped*> operands_of(const glslang::TIntermOperator& node);

}  // namespace glparity::glsl
