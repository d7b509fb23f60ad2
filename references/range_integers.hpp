#pragma once

#include "references/accuracy.hpp"

namespace glparity::references::intervals {

/// An operation on integers or bools that depend on a float which could round either way. No operand is anything.
Range integer_operation(const RangeCall& call);

/// `<`, `<=`, `==` or `!=` on any type. A possible NaN goes both ways: `!(x >= y)` differs between drivers.
Range comparison(Op op, const Range& x, const Range& y);

}  // namespace glparity::references::intervals
