#pragma once

#include <array>
#include <cstdint>

#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity::references {

/// A real number to 256 bits, an infinity or NaN. That is enough for `exp(x) - 1` at the smallest float.
class Real {
 public:
  Real() = default;
  explicit Real(numeric::Number number);
  explicit Real(double value) : Real(numeric::Number::of(value)) {}

  /// The nearest value of a float type. An integer type drops the fraction and saturates.
  [[nodiscard]] numeric::Number rounded(numeric::Scalar type) const;
  [[nodiscard]] double to_double() const { return rounded(numeric::Scalar::f64).as<double>(); }

 private:
  friend class Mpfr;
  static constexpr int zero_kind = 2;

  std::array<unsigned long, 32 / sizeof(unsigned long)> limbs_{};
  long exponent_ = 0;
  int kind_ = zero_kind;
};

/// An operation of floats on real numbers, by MPFR. A comparison gives 0 or 1, and `round` takes ties to even.
Real exact(Op op, const Real& a, const Real& b = {}, const Real& c = {});

}  // namespace glparity::references
