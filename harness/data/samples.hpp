#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "harness/numeric/scalar.hpp"

namespace glparity::data {

/// Floats without bounds are drawn evenly up to this magnitude, and beyond it by their exponent.
inline constexpr double everyday_magnitude = 16;

/// The values that one component of a function's input takes.
struct SampleDomain {
  numeric::Scalar type = numeric::Scalar::f32;
  numeric::Precision precision = numeric::Precision::high;
  std::optional<std::pair<numeric::Number, numeric::Number>> bounds;  ///< both included
  bool everywhere = false;  ///< also outside the bounds; always so without bounds
};

/// Draws the values of one component. All are values that its precision can hold.
class Sampler {
 public:
  explicit Sampler(const SampleDomain& domain);

  /// True if the precision has no value between the bounds.
  [[nodiscard]] bool is_empty() const { return !(low_ <= high_); }
  /// Zeros, infinities, NaN, the bounds, ties, powers of two and their neighbours; the most telling first.
  [[nodiscard]] const std::vector<numeric::Number>& specials() const { return specials_; }
  /// The value of its precision that is nearest to `value`.
  [[nodiscard]] numeric::Number rounded(double value) const { return number(nearest(value)); }
  /// `sample` picks how values are spread, so that all scalars of one sample are of a kind.
  [[nodiscard]] numeric::Number draw(std::uint64_t sample, std::uint64_t bits) const;

 private:
  [[nodiscard]] long double nearest(long double value) const;
  [[nodiscard]] long double next(long double value, int direction) const;
  [[nodiscard]] numeric::Number number(long double value) const;
  [[nodiscard]] long double by_exponent(std::uint64_t bits, long double low, long double high, int binades) const;
  void add_specials();

  numeric::Scalar type_;
  numeric::Precision precision_;
  bool everywhere_;
  /// The format: values have `digits_` significant bits and are multiples of 2^`quantum_`.
  int digits_ = 64;
  int quantum_ = 0;
  long double lowest_ = 0;
  long double highest_ = 1;
  long double low_ = 0;
  long double high_ = 1;
  bool bounded_;
  std::vector<numeric::Number> specials_;
};

}  // namespace glparity::data
