#pragma once

#include "references/op.hpp"

/// The operations that have no bound of their own, as the formulas from which they inherit one: GLSL ES 3.20, section
/// 4.7.1, and dEQP. A value `V` has arithmetic, `number`, `apply` and `either`: a range, or code that is being written.
namespace glparity::references::inherited {

template <class V>
V tan(const V& x) {
  return x.apply(Op::sin) * (x.number(1) / x.apply(Op::cos));
}
template <class V>
V sinh(const V& x) {
  return (x.apply(Op::exp) - (-x).apply(Op::exp)) / x.number(2);
}
template <class V>
V cosh(const V& x) {
  return (x.apply(Op::exp) + (-x).apply(Op::exp)) / x.number(2);
}
template <class V>
V tanh(const V& x) {
  return sinh(x) / cosh(x);
}
template <class V>
V asinh(const V& x) {
  return (x + ((x * x) + x.number(1)).apply(Op::sqrt)).apply(Op::log);
}
template <class V>
V acosh(const V& x) {
  const V one = x.number(1);
  return (x + ((x + one) * (x - one)).either((x * x) - one).apply(Op::sqrt)).apply(Op::log);
}
template <class V>
V atanh(const V& x) {
  return x.number(0.5) * ((x.number(1) + x) / (x.number(1) - x)).apply(Op::log);
}

template <class V>
using Formula = V (*)(const V&);

/// Null for any other operation.
template <class V>
constexpr Formula<V> formula_of(Op op) {
  switch (op) {
      // clang-format off
    case Op::tan: return tan<V>;
    case Op::sinh: return sinh<V>;
    case Op::cosh: return cosh<V>;
    case Op::tanh: return tanh<V>;
    case Op::asinh: return asinh<V>;
    case Op::acosh: return acosh<V>;
    case Op::atanh: return atanh<V>;
    default: return nullptr;
      // clang-format on
  }
}

}  // namespace glparity::references::inherited
