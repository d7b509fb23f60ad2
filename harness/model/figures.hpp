#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace glparity {

/// The worst error among the inputs of one sign and exponent.
struct BinadeError {
  double from = 0;  ///< the input of the binade that is nearest to zero
  double max_ulp = 0;
  double bound_ulp = 0;  ///< what GLSL or the case allows there; infinite where nothing is promised
};

/// What a sweep adds to its result.
struct SweepFigures {
  std::uint64_t inputs = 0;
  double max_ulp = 0;
  std::string max_ulp_at;  ///< the input's bits: "0xbd8591a4"
  double max_abs = 0;
  std::vector<BinadeError> binades;  ///< in ascending order of `from`
};

/// What `glparity bench` adds to a result.
struct BenchFigures {
  double dispatch_seconds = 0;  ///< the median wall time, without compiling, transfers or analysis
  double spread = 0;            ///< the standard deviation of that time, over its mean
  std::uint64_t runs = 0;
  std::uint64_t invocations = 0;  ///< in one run
  std::uint64_t bytes = 0;        ///< of all its memories
  double upload_seconds = 0;
  double download_seconds = 0;
  double compile_seconds = 0;
};

}  // namespace glparity
