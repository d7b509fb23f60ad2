#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "harness/runtime/job.hpp"
#include "references/exact.hpp"
#include "references/exact_ball.hpp"

namespace glparity::exact {

/// The expression of an `expression_kernel`, with its floats as real numbers: no operation rounds or overflows, and
/// precision qualifiers mean nothing. A literal is the float that GLSL makes of it, and a bit cast sees the nearest
/// float. A result that is undefined is NaN.
///
/// Arguments and results are the scalars of the inputs and of the value, in order. Each thread needs its own copy.
class ExactFunction {
 public:
  /// `job` launches the kernel, and `arrays` are its `array_resources`. Uniforms, buffers and images that it only reads
  /// keep the values that they have in `job`. Throws Unsupported if it uses others, or has invocations that work
  /// together.
  ExactFunction(const runtime::Job& job, std::span<const std::size_t> arrays);
  ExactFunction(const ExactFunction& other);
  ExactFunction& operator=(const ExactFunction&) = delete;
  ~ExactFunction();

  /// By MPFR. The results last until the next call. Throws LimitExceeded for an endless loop, as the others do.
  std::span<const references::Real> real(std::span<const numeric::Number> arguments);
  /// Within 2^-48 of that, and much faster unless terms cancel.
  std::span<const double> approximate(std::span<const numeric::Number> arguments);
  /// Encloses the results for all arguments in the balls. It is empty unless they are smooth functions there.
  std::span<const references::Ball> enclose(std::span<const references::Ball> arguments);

  /// If the first result is one operation on the arguments in their order, wherever it is defined: that operation.
  [[nodiscard]] std::optional<references::Op> sole_operation() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The scalars of the `count` results of the one expression kernel that `job` launches, as ExactFunction has them:
/// doubles correctly rounded, and floats within 2^-48. Unset where undefined or NaN. Throws as ExactFunction does.
std::vector<std::optional<double>> exact_values(const runtime::Job& job, std::span<const std::size_t> arrays,
                                                std::uint64_t count);

}  // namespace glparity::exact
