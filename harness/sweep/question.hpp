#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/analysis/exact/exact.hpp"
#include "harness/analysis/ranges/allowed.hpp"
#include "harness/analysis/ranges/as_written.hpp"
#include "harness/model/case.hpp"
#include "harness/model/plan.hpp"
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
  bool has_open_order = false;  ///< of operands, as the screening has found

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
  [[nodiscard]] std::vector<ranges::Allowed> allowed(
      std::span<const Point> points, ranges::Inputs inputs = ranges::Inputs::as_stored,
      shader::OperandOrder order = shader::OperandOrder::as_written) const;
  [[nodiscard]] std::vector<numeric::Number> run_on_cpu(std::span<const Point> points) const;

  /// Invocation i computes point i, into memory 0.
  [[nodiscard]] runtime::Job job_for(std::span<const Point> points) const;
  /// The results of such a job.
  [[nodiscard]] model::View result_view(std::size_t points) const;
  [[nodiscard]] bool has_loop() const;
  [[nodiscard]] exact::ExactFunction in_real_numbers() const { return {pattern_, arrays}; }

  /// A launch of another kernel around the expression, with the sweep's uniforms, buffers and images. `blocks` name its
  /// own arrays, which get stand-ins, and `set` has its own uniforms.
  [[nodiscard]] runtime::Job job_of(glsl::KernelSource kernel, const std::vector<std::string>& blocks,
                                    model::Value::Table set, const shader::Target& target) const;

 private:
  [[nodiscard]] std::uint64_t offset_of(std::size_t scalar) const;

  std::vector<Axis> axes_;
  std::uint64_t stride_ = 0;
  model::Globals globals_;
  model::Case frame_;     ///< the file, parameters and seed of `globals_`
  runtime::Job pattern_;  ///< it never runs, so that threads may copy its memories
};

/// What a sweep asks of every backend.
struct Question {
  /// Throws InputError, CompileError and Unsupported.
  explicit Question(model::Sweep asked);

  /// Every input is tried, or every `stride`th; else a sample.
  [[nodiscard]] bool is_exhaustive() const;
  /// The inputs and the reference in words.
  [[nodiscard]] std::string scope() const;
  /// Every input has a range of the user's.
  [[nodiscard]] bool is_bounded() const;
  /// The ends of the ranges, and points spread over all exponents between them.
  [[nodiscard]] std::vector<Point> probes() const;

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
