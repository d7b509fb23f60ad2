#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "harness/numeric/float_format.hpp"
#include "references/exact.hpp"

namespace glparity::sweeps {

/// `FloatFormat::ulp` of a finite value, inline and without a call to the C library: sweeps need billions.
inline double ulp_in(const numeric::FloatFormat& format, double exact) {
  const std::uint64_t magnitude = std::bit_cast<std::uint64_t>(std::fabs(exact));
  const int binade =
      std::max(static_cast<int>((std::max<std::uint64_t>(magnitude, 1) - 1) >> 52), format.min_exponent + 1023);
  return binade > format.fraction_bits
             ? std::bit_cast<double>(static_cast<std::uint64_t>(binade - format.fraction_bits) << 52)
             : format.ulp(exact);
}

/// An exact result as the sum of two doubles, which is enough to measure the error of a double.
struct Exact {
  double value = 0;
  double rest = 0;

  [[nodiscard]] double ulp(const numeric::FloatFormat& format) const {
    const bool is_further_out = rest != 0 && (rest < 0) == (value < 0);
    return ulp_in(format, is_further_out ? std::nextafter(value, 2 * value) : value);
  }
};

inline Exact exact_of(const references::Real& real) {
  const double value = real.to_double();
  return {value, std::isfinite(value)
                     ? references::exact(references::Op::subtract, real, references::Real(value)).to_double()
                     : 0};
}

}  // namespace glparity::sweeps
