#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/numeric/scalar.hpp"
#include "references/authority.hpp"
#include "references/op.hpp"

namespace glparity::references {

/// A case for which GLSL leaves a result open.
struct Hazard {
  enum class Kind : std::uint8_t {
    none,  ///< the value is undefined, and the cause is reported elsewhere
    domain,
    integer,
    conversion,
    portability,    ///< every known driver gives the same value
    operand_order,  ///< one operand changes what the other uses; the value is that of one order
    derivative,     ///< the other pixels of the quad are not there
    interpolation,  ///< a whole number that has been interpolated is cut to one
  };

  Kind kind = Kind::none;
  std::string_view condition;  ///< completes "... is undefined": "for x < 0"

  /// The value is defined all the same.
  [[nodiscard]] bool only_warns() const {
    return kind == Kind::portability || kind == Kind::operand_order || kind == Kind::interpolation;
  }

  friend auto operator<=>(const Hazard&, const Hazard&) = default;
};

class Algebra;

/// A scalar in a formula. The operators below let a formula read like the specification's.
struct Term {
  Algebra* algebra = nullptr;
  std::uint32_t value = 0;
  numeric::Scalar type = numeric::Scalar::f32;

  /// A constant of this term's type.
  [[nodiscard]] Term constant(double number) const;
};

using Terms = std::vector<Term>;

/// What formulas are written in. An implementation records them as code.
class Algebra {
 public:
  virtual ~Algebra() = default;

  virtual Term constant(numeric::Number number) = 0;
  [[nodiscard]] virtual std::optional<numeric::Number> constant_value(Term term) const = 0;
  virtual Term apply(Op op, numeric::Scalar result, std::initializer_list<Term> operands) = 0;
  /// `value` where `defined` holds, and else an undefined one. A finding prints the one or two terms of `shown`.
  virtual Term require(Term value, Term defined, Hazard hazard, std::initializer_list<Term> shown) = 0;
  /// A driver may compute either formula; `cpu` computes the first.
  virtual Term either(Term first, Term second) = 0;
  /// `value` held at a precision. It changes nothing in desktop GLSL.
  virtual Term narrow(Term value, numeric::Precision precision) = 0;
  [[nodiscard]] virtual bool is_es() const = 0;
  [[nodiscard]] virtual Rules rules() const = 0;
  /// Of the operation whose formula is being written.
  [[nodiscard]] virtual numeric::Precision precision() const = 0;
};

inline Term Term::constant(double number) const {
  return algebra->constant(numeric::Number::from_double(type, number));
}

inline Term apply(Op op, Term x) { return x.algebra->apply(op, x.type, {x}); }
inline Term apply(Op op, Term x, Term y) { return x.algebra->apply(op, x.type, {x, y}); }
inline Term apply(Op op, numeric::Scalar result, Term x) { return x.algebra->apply(op, result, {x}); }
inline Term compare(Op op, Term x, Term y) { return x.algebra->apply(op, numeric::Scalar::boolean, {x, y}); }
inline Term select(Term condition, Term x, Term y) { return x.algebra->apply(Op::select, x.type, {condition, x, y}); }
inline Term convert(numeric::Scalar type, Term x) { return x.type == type ? x : apply(Op::convert, type, x); }

/// The second operand of an operator: a term, or a number that takes the first one's type.
class Second {
 public:
  Second(Term term) : term_(term) {}
  Second(double number) : number_(number) {}
  [[nodiscard]] Term like(Term first) const { return term_.algebra != nullptr ? term_ : first.constant(number_); }

 private:
  Term term_;
  double number_ = 0;
};

inline Term operator-(Term x) { return apply(Op::negate, x); }
inline Term operator+(Term x, Second y) { return apply(Op::add, x, y.like(x)); }
inline Term operator-(Term x, Second y) { return apply(Op::subtract, x, y.like(x)); }
inline Term operator-(double x, Term y) { return y.constant(x) - y; }
inline Term operator*(Term x, Second y) { return apply(Op::multiply, x, y.like(x)); }
inline Term operator/(Term x, Second y) { return apply(Op::divide, x, y.like(x)); }
inline Term operator%(Term x, Second y) { return apply(Op::remainder, x, y.like(x)); }
inline Term operator&(Term x, Second y) { return apply(Op::bit_and, x, y.like(x)); }
inline Term operator|(Term x, Second y) { return apply(Op::bit_or, x, y.like(x)); }
inline Term operator^(Term x, Second y) { return apply(Op::bit_xor, x, y.like(x)); }
inline Term operator<<(Term x, Second y) { return apply(Op::shift_left, x, convert(x.type, y.like(x))); }
inline Term operator>>(Term x, Second y) { return apply(Op::shift_right, x, convert(x.type, y.like(x))); }
inline Term operator<(Term x, Second y) { return compare(Op::less, x, y.like(x)); }
inline Term operator>(Term x, Second y) { return compare(Op::less, y.like(x), x); }
inline Term operator<=(Term x, Second y) { return compare(Op::less_equal, x, y.like(x)); }
inline Term operator>=(Term x, Second y) { return compare(Op::less_equal, y.like(x), x); }
inline Term equals(Term x, Second y) { return compare(Op::equal, x, y.like(x)); }
inline Term differs(Term x, Second y) { return compare(Op::not_equal, x, y.like(x)); }
inline Term operator!(Term x) { return x ^ 1; }
inline Term operator~(Term x) {
  return x ^ x.algebra->constant({x.type, numeric::size_of(x.type) == 4 ? 0xffffffffU : ~std::uint64_t{0}});
}

inline Term min(Term x, Second y) { return apply(Op::min, x, y.like(x)); }
inline Term max(Term x, Second y) { return apply(Op::max, x, y.like(x)); }
inline Term clamp(Term x, Second low, Second high) { return min(max(x, low), high); }

}  // namespace glparity::references
