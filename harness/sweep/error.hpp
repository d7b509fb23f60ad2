#pragma once

#include <cmath>

#include "harness/judge/compare.hpp"
#include "references/exact.hpp"

namespace glparity::sweeps {

using judge::Exact;

inline Exact exact_of(const references::Real& real) {
  const double value = real.to_double();
  return {value, std::isfinite(value)
                     ? references::exact(references::Op::subtract, real, references::Real(value)).to_double()
                     : 0};
}

}  // namespace glparity::sweeps
