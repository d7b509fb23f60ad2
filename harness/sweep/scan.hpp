#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "harness/numeric/float_format.hpp"

/// The loops that touch every result of a sweep, with the processor's widest vectors. None fuses a product with a sum,
/// so the figures are the same on every processor.
namespace glparity::sweeps {

/// Of the position in a run.
struct Polynomial {
  double centre = 0;
  std::array<double, 5> coefficients{};  ///< the constant first
  int degree = 4;                        ///< 1, 2 or 4

  [[nodiscard]] double operator()(double position) const;
};

/// Sets `errors` to the distances of `results` from the polynomial at `first` and onwards, in units of `ulp`, a power
/// of two. Returns the largest, or NaN if there is one.
float errors_from(const Polynomial& exact, std::uint32_t first, double ulp, std::span<const float> results,
                  float* errors);

/// Each is rounded to the nearest float.
struct Spread {
  float worst_ulp;  ///< NaN if there is one, as are the next two
  float worst_abs;
  float largest;  ///< of the magnitudes of the exact values
  float least;
};

/// The same for exact values in any binade. The errors mean nothing unless those are all normal in `format`.
Spread errors_from(const double* exact, const numeric::FloatFormat& format, std::span<const float> results,
                   float* errors);

/// Sets `out` to a · cosines + b · sines, and lists where that is less than `small` in magnitude. Returns how often.
std::size_t rotate(double a, double b, const double* cosines, const double* sines, std::span<double> out, double small,
                   std::uint32_t* small_at);

/// How many are larger in magnitude than `limit`, or NaN.
std::uint32_t count_above(std::span<const float> values, float limit);
/// The first of those, or the size.
std::size_t find_above(std::span<const float> values, float limit);
/// The least and the largest magnitude; NaN is the largest of all.
std::array<float, 2> magnitudes(std::span<const float> values);
/// The least and the largest value. There must be no NaN.
std::array<float, 2> extremes(std::span<const float> values);

using ComponentExtremes = std::array<std::array<std::uint32_t, 2>, 4>;
/// The same, as bits, for each component of vectors of `width` floats. A NaN is the extreme on the side of its sign.
ComponentExtremes extremes_by_component(std::span<const std::uint32_t> words, std::size_t width);

}  // namespace glparity::sweeps
