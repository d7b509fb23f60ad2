#pragma once

#include "references/accuracy.hpp"

/// The range rules of the float operations other than sums and products. None is called with an operand that may be
/// anything. Most are those of finite_rules.hpp, and all apply the bounds in error_bound.hpp.
namespace glparity::references::intervals {

using A = const Arithmetic&;

Range divide(const Range& x, const Range& y, A a);
Range inverse_sqrt(const Range& x, A a);
Range sqrt(const Range& x, A a);
/// A function of one argument that only rises or only falls on `[lowest, highest]`, and is undefined elsewhere.
Range monotonic(Op op, double (*function)(double), const Range& x, A a, double lowest = -infinity,
                double highest = infinity);
Range exponential(Op op, const Range& x, A a);
Range logarithm(Op op, const Range& x, A a);
Range pow(const Range& x, const Range& y, A a);
Range sine(Op op, const Range& x, A a);
Range atan2(const Range& y, const Range& x, A a);

Range absolute(const Range& x);
Range extremum(const RangeCall& call);
Range whole_number(const RangeCall& call);
Range fract(const Range& x, A a);
Range ldexp(const RangeCall& call);
Range frexp_part(const RangeCall& call);
Range to_half(const Range& x);
Range from_half(const Range& bits);
Range convert(const RangeCall& call);

}  // namespace glparity::references::intervals
