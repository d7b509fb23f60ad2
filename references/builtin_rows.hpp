#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "references/builtins.hpp"

/// The parts of the table of builtins, and what their rows are written with.
namespace glparity::references::builtin_rows {

std::vector<Builtin> operators();
std::vector<Builtin> math();
std::vector<Builtin> geometry();
std::vector<Builtin> bits();

inline constexpr Builtin::Prototype highp{numeric::Precision::high, numeric::Precision::high};

/// Applies a formula of one to four terms to each component.
template <class Formula>
auto each(Formula formula) {
  return [formula](Arguments a) {
    Terms result(std::ranges::max(a, {}, [](const Argument& x) { return x.terms.size(); }).terms.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
      if constexpr (std::is_invocable_v<Formula, Term>) {
        result[i] = formula(a[0][i]);
      } else if constexpr (std::is_invocable_v<Formula, Term, Term>) {
        result[i] = formula(a[0][i], a[1][i]);
      } else if constexpr (std::is_invocable_v<Formula, Term, Term, Term>) {
        result[i] = formula(a[0][i], a[1][i], a[2][i]);
      } else {
        result[i] = formula(a[0][i], a[1][i], a[2][i], a[3][i]);
      }
    }
    return result;
  };
}

/// For a builtin with two results: all components of the first, then all of the second.
template <class First, class Second>
auto both(First first, Second second) {
  return [first, second](Arguments a) {
    Terms result = each(first)(a);
    std::ranges::copy(each(second)(a), std::back_inserter(result));
    return result;
  };
}

inline auto unary(Op op) {
  return each([op](Term x) { return apply(op, x); });
}

inline auto binary(Op op) {
  return each([op](Term x, Term y) { return apply(op, x, y); });
}

/// `value`, undefined where `outside` holds. A NaN is outside no domain: it just gives a NaN.
inline Term unless(Term outside, std::string_view condition, std::initializer_list<Term> shown, Term value,
                   Hazard::Kind kind = Hazard::Kind::domain) {
  return value.algebra->require(value, !outside, {kind, condition}, shown);
}

inline Term is_not_finite(Term x) {
  return apply(Op::is_nan, numeric::Scalar::boolean, x) | apply(Op::is_inf, numeric::Scalar::boolean, x);
}

inline Term fold(Op op, const Terms& terms) {
  Term result = terms.front();
  for (std::size_t i = 1; i < terms.size(); ++i) result = apply(op, result, terms[i]);
  return result;
}

}  // namespace glparity::references::builtin_rows
