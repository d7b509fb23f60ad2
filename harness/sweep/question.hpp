#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/analysis/exact/exact.hpp"
#include "harness/analysis/ranges/allowed.hpp"
#include "harness/numeric/float_format.hpp"
#include "harness/runtime/executor.hpp"
#include "harness/runtime/expression_kernel.hpp"
#include "harness/sweep/axes.hpp"

namespace glparity::sweeps {

/// An expression compiled for one target, to be run or analysed at chosen points.
class Subject {
 public:
  /// Throws as `expression_kernel` does, and InputError unless the value is a scalar or a vector.
  Subject(const model::Sweep& sweep, const std::string& text, std::vector<Axis> axes, const shader::Target& target);

  runtime::Expression expression;
  std::shared_ptr<const shader::Module> module;
  std::vector<std::size_t> arrays;              ///< the resources of the arguments and the result
  numeric::Scalar type = numeric::Scalar::f32;  ///< of the result
  numeric::Precision precision = numeric::Precision::high;
  std::uint32_t components = 1;

  /// The format whose ULP measures errors.
  [[nodiscard]] const numeric::FloatFormat& format() const {
    return precision == numeric::Precision::high ? numeric::format_of(type) : numeric::binary16;
  }
  /// Below this a driver may take the argument for 0.
  [[nodiscard]] double least_normal(const Axis& axis) const;
  /// True if equal results of the two get equal verdicts.
  [[nodiscard]] bool follows_rules_of(const Subject& other) const;

  // Each gives `components` scalars for every point.
  [[nodiscard]] std::vector<numeric::Number> run(runtime::Executor& backend, std::span<const Point> points) const;
  [[nodiscard]] std::vector<ranges::Allowed> allowed(std::span<const Point> points) const;

 private:
  [[nodiscard]] runtime::Job job_for(std::span<const Point> points) const;
  [[nodiscard]] std::uint64_t offset_of(std::size_t scalar) const;

  std::vector<Axis> axes_;
  std::uint64_t stride_ = 0;
};

/// What a sweep asks of every backend.
struct Question {
  /// Throws InputError, CompileError and Unsupported.
  explicit Question(model::Sweep asked);

  /// Every input is tried, or every `stride`th; else a sample.
  [[nodiscard]] bool is_exhaustive() const;
  /// The inputs and the reference in words.
  [[nodiscard]] std::string scope() const;

  model::Sweep sweep;
  std::vector<Axis> axes;
  Subject call;       ///< for `cpu`
  Subject reference;  ///< `against`, or else the call
  exact::ExactFunction exact;
  /// The one operation of the call, if the call is its own reference.
  std::optional<references::Op> operation;
  /// The root mean square of the exact results. A range that is wide beside this and beside the value says little.
  double scale = 0;
};

}  // namespace glparity::sweeps
