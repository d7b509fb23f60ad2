#pragma once

#include <span>

#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity::references {

/// One operation that is not elementary, on one set of operands.
numeric::Number evaluate(Op op, numeric::Scalar result, std::span<const numeric::Number> operands);

}  // namespace glparity::references
