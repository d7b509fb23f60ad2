#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "harness/analysis/simulated/driver.hpp"
#include "harness/exec/lanes.hpp"
#include "harness/exec/options.hpp"
#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

/// Operations with errors, a chunk of lanes at a time. All of it is IEEE arithmetic and integer hashes, so every
/// instruction set gives the same bits.
namespace glparity::simulated {

/// How one operation rounds.
struct Roundings {
  std::uint32_t key = 0;         ///< of the hash
  std::uint32_t multiplier = 1;  ///< odd
  /// An inexact result becomes its other neighbour if its hash is at least this.
  std::int32_t flips_from = std::numeric_limits<std::int32_t>::max();
  HalfRounding half = HalfRounding::nearest;
  bool leans = false;
  bool flushes = false;
  int loud_bits = 0;  ///< the logarithm of Driver::loudness
};

/// A bound of the table of rules, for one driver. See references::PiecewiseBound.
struct Strays {
  struct Piece {
    float relative = 0;  ///< of the power of two below the result
    float relative_per_x = 0;
    float absolute = 0;
    float absolute_per_x = 0;
  };
  Piece outside;
  Piece inside;
  float from = std::numeric_limits<float>::infinity();
  float to = 0;
  float lowest = -std::numeric_limits<float>::infinity();  ///< of the function's values
  float highest = std::numeric_limits<float>::infinity();
  /// The error is `bias + noise * h` times the bound, with a hash `h` between -1 and 1.
  float bias = 0;
  float noise = 0;
  /// Real errors are no white noise, so a sum of many need not average them out.
  bool is_odd = false;     ///< the error changes its sign with the result
  bool is_coarse = false;  ///< the hash is the same for arguments that agree in their leading bits
};

struct Errors {
  Roundings roundings;
  Strays strays;
};

/// As exec::ArithmeticKernel, except that `out` may be the lanes of `c`.
using ErrorKernel = void (*)(std::byte* out, const exec::Register& a, const exec::Register& b, const exec::Register& c,
                             exec::Chunks chunks, const Errors& errors);

/// An operation on floats whose exact result tells its other neighbour: + - * / `fma`, `sqrt` and conversions.
struct RoundedOperation {
  references::Op op = references::Op::add;
  numeric::Scalar operands = numeric::Scalar::f32;
  numeric::Scalar result = numeric::Scalar::f32;
  /// For an `fma` that need not be exact: half the work, and where the product is inexact it may miss by 1.5 ULP.
  bool is_contraction = false;
};

/// Null if there is none for that operation.
ErrorKernel rounding_kernel(const RoundedOperation& operation, const Roundings& roundings, exec::InstructionSet set);
/// + - * or `fma` on floats, with a result of 16 bits. Null for any other.
ErrorKernel half_kernel(references::Op op, exec::InstructionSet set);
/// `a` in 16 bits.
ErrorKernel narrowing_kernel(exec::InstructionSet set);
/// Moves `c`, the correctly rounded result for the argument `a`, within its bound.
ErrorKernel straying_kernel(numeric::Scalar type, exec::InstructionSet set);
/// A float between `a` and `b`.
ErrorKernel blending_kernel(exec::InstructionSet set);

/// One sum of floats, as those kernels round it.
numeric::Number rounded_sum(numeric::Number a, numeric::Number b, const Roundings& roundings);

}  // namespace glparity::simulated
