#pragma once

#include <span>

#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity {

/// One operation that is not elementary, on one set of operands.
Number evaluate(Op op, Scalar result, std::span<const Number> operands);

}  // namespace glparity
