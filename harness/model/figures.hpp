#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/circumstance.hpp"
#include "harness/numeric/scalar.hpp"

namespace glparity::model {

/// The worst error among the inputs of one sign and exponent.
struct BinadeError {
  double from = 0;  ///< the input of the binade that is nearest to zero
  double max_ulp = 0;
  double bound_ulp = 0;  ///< what GLSL or the case allows there; infinite where nothing is promised
  std::string at;        ///< as SweepCase::at
};

/// One result of a sweep, confirmed by MPFR.
struct SweepCase {
  std::string at;         ///< the bits of the arguments: "0xbd8591a4", "0x3f800000,0x40000000"
  std::string arguments;  ///< "x = -0.06521919 (0xbd8591a4)"
  std::uint32_t component = 0;
  numeric::Number actual;
  double exact = 0;
  double ulp = 0;  ///< of an integer: the difference
  double abs = 0;
  std::string allowed;  ///< the allowed range, or the bound, in words
  bool legal = false;   ///< inside the allowed range
};

/// What the results were for one kind of input that `max_ulp` leaves out.
struct SweepCensus {
  std::string kind;  ///< "subnormal inputs"
  std::uint64_t zero = 0;
  std::uint64_t subnormal = 0;
  std::uint64_t normal = 0;
  std::uint64_t infinite = 0;
  std::uint64_t nan = 0;
};

/// The upper ends of the histogram's bins, in ULP. One more bin takes the rest.
inline constexpr std::array<double, 8> sweep_bins{0.5, 1, 2, 4, 16, 256, 4096, 65536};

/// What a sweep adds to its result. The figures of its parts merge to those of the whole.
struct SweepFigures {
  std::uint64_t inputs = 0;
  double max_ulp = 0;      ///< over normal inputs whose exact result is a normal number, as are the other errors
  std::string max_ulp_at;  ///< the input's bits: "0xbd8591a4"
  double max_abs = 0;
  std::vector<BinadeError> binades;  ///< of the first input, in ascending order of `from`
  std::string max_abs_at;
  std::optional<double> correctly_rounded;  ///< the share

  std::string scope;      ///< the inputs and the reference in words, equal in all parts
  std::string tolerance;  ///< empty if the allowed range decides
  bool sampled = false;
  bool referenced = true;       ///< false if results were only compared with those of `cpu`
  bool bounded = false;         ///< the user gave every input a range, and does not allow undefined ones there
  double undefined_probes = 0;  ///< the share of the screened inputs that have a finding about operands
  std::string parts;            ///< '1' for each part of the inputs that is done, else '0'

  std::uint64_t components = 1;  ///< the counts below are of results: so many for each input
  std::uint64_t failed = 0;
  bool failed_at_least = false;  ///< so many failed that the rest were no longer held to the reference
  // Of the failures whose ranges were looked at; under a tolerance those are only some.
  std::uint64_t unreachable = 0;   ///< the reference is outside the range
  std::uint64_t not_finite = 0;    ///< where the reference is finite
  std::uint64_t undefined = 0;     ///< outside the domain, or otherwise without any promise
  std::uint64_t too_wide = 0;      ///< inaccurate, and inside a range that says little
  std::uint64_t beyond_bound = 0;  ///< in the allowed range only because that is rounded outward
  std::vector<std::uint64_t> histogram;
  std::vector<SweepCensus> specials;

  // Each has the worst first.
  std::vector<SweepCase> worst;
  std::vector<SweepCase> worst_abs;
  std::vector<SweepCase> worst_beyond_bound;
  std::vector<SweepCase> failures;          ///< those outside their range before the others
  std::vector<Circumstance> circumstances;  ///< of those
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

}  // namespace glparity::model
