#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/analysis/allowed.hpp"
#include "harness/analysis/exact.hpp"
#include "harness/numeric/float_format.hpp"
#include "harness/runtime/executor.hpp"
#include "harness/runtime/expression_kernel.hpp"
#include "harness/sweep/axes.hpp"

namespace glparity::sweeps {

/// An expression compiled for one target, to be run or analysed at chosen points.
class Subject {
 public:
  /// Throws as `expression_kernel` does, and InputError unless the value is a scalar or a vector.
  Subject(const Sweep& sweep, const std::string& text, std::vector<Axis> axes, const Target& target);

  Expression expression;
  std::shared_ptr<const Module> module;
  Scalar type = Scalar::f32;  ///< of the result
  Precision precision = Precision::high;
  std::uint32_t components = 1;

  /// The format whose ULP measures errors.
  [[nodiscard]] const FloatFormat& format() const { return precision == Precision::high ? format_of(type) : binary16; }
  /// Below this a driver may take the argument for 0.
  [[nodiscard]] double least_normal(const Axis& axis) const;
  /// True if equal results of the two get equal verdicts.
  [[nodiscard]] bool follows_rules_of(const Subject& other) const;

  // Each gives `components` scalars for every point.
  [[nodiscard]] std::vector<Number> run(Executor& backend, std::span<const Point> points) const;
  [[nodiscard]] std::vector<Allowed> allowed(std::span<const Point> points) const;

 private:
  [[nodiscard]] Job job_for(std::span<const Point> points) const;
  [[nodiscard]] std::uint64_t offset_of(std::size_t scalar) const;

  std::vector<Axis> axes_;
  std::uint64_t stride_ = 0;
};

/// What a sweep asks of every backend.
struct Question {
  /// Throws InputError, CompileError and Unsupported.
  explicit Question(Sweep asked);

  /// Every input is tried, or every `stride`th; else a sample.
  [[nodiscard]] bool is_exhaustive() const;
  /// The inputs and the reference in words.
  [[nodiscard]] std::string scope() const;

  Sweep sweep;
  std::vector<Axis> axes;
  Subject call;       ///< for `cpu`
  Subject reference;  ///< `against`, or else the call
  ExactFunction exact;
  /// The one operation of the call, if the call is its own reference.
  std::optional<Op> operation;
  /// The root mean square of the exact results. A range that is wide beside this and beside the value says little.
  double scale = 0;
};

}  // namespace glparity::sweeps
