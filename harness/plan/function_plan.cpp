#include "harness/plan/function_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/analysis/exact/exact.hpp"
#include "harness/data/types.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/plan/checks.hpp"
#include "harness/plan/function_inputs.hpp"
#include "harness/plan/planner.hpp"
#include "harness/runtime/expression_kernel.hpp"

namespace glparity::plan {

using model::Case;
using model::KnownValue;
using model::Plan;
using numeric::Number;

namespace {

/// The ordinary case that runs a generated kernel on the inputs. Its last buffer is the result.
Case kernel_case(const Case& test, const model::FunctionCall& function, const runtime::ExpressionKernel& kernel,
                 const FunctionInputs& inputs) {
  model::Script plain;
  model::Dispatch dispatch{.kernel = std::make_shared<glsl::KernelSource>(kernel.source), .line = function.line};
  for (const std::uint32_t groups : runtime::linear_groups(inputs.count))
    dispatch.groups.emplace_back().data = Number::of(groups);
  for (std::size_t i = 0; i < function.inputs.size(); ++i) {
    plain.buffers.push_back({.name = function.inputs[i].name, .bytes = inputs.arrays->at(i)});
    dispatch.bind.push_back({kernel.input_buffers[i], function.inputs[i].name});
  }
  std::string result = "result";
  while (std::ranges::count(plain.buffers, result, &model::BufferSpec::name) != 0) result += '_';
  plain.buffers.push_back({.name = result, .count = model::Value{Number::of(inputs.count)}, .line = function.line});
  dispatch.bind.push_back({kernel.result_buffer, result});
  plain.steps.emplace_back(std::move(dispatch));

  model::CheckSpec& check = plain.checks.emplace_back(
      model::CheckSpec{.buffer = result, .tolerance = function.tolerance, .line = function.line});
  if (function.equals) check.equals = *function.equals;
  return {.file = test.file, .params = test.params, .body = std::move(plain)};
}

KnownValue known_value(std::optional<double> real, numeric::Scalar type, const model::Tolerance& tolerance) {
  // A double does not tell the last bits of a large 64-bit integer.
  if (!real || (!numeric::is_float(type) && std::fabs(*real) > 0x1p53)) return {.number = {type, 0}, .defined = false};
  return {numeric::is_float(type) && !tolerance.exact ? Number::of(*real) : Number::from_double(type, *real)};
}

/// The values of `against` in real numbers, one for each scalar of `result`.
model::Reference real_values(const Case& test, const model::FunctionCall& function, const runtime::Expression& against,
                             const FunctionInputs& inputs, const model::View& result, const data::Scope& scope) {
  // Desktop GLSL, where no precision qualifier applies.
  const shader::Target target;
  Plan plan;
  std::vector<std::size_t> arrays;
  try {
    const runtime::ExpressionKernel kernel = runtime::expression_kernel(against, target);
    plan = make_plan(kernel_case(test, function, kernel, inputs), target);
    arrays = kernel.array_resources(*std::get<runtime::Launch>(plan.job.steps.front()).module);
  } catch (const shader::CompileError& error) {
    scope.fail(against.line, fmt::format("`against` does not compile: {}", error.what()));
  }
  const model::View& view = plan.buffers.back();
  if (data::scalar_count(view.type) != data::scalar_count(result.type)) {
    scope.fail(against.line, fmt::format("`call` gives a {} but `against` a {}; make their shapes agree",
                                         result.type.element().name, view.type.element().name));
  }
  std::vector<KnownValue> values;
  for (const std::optional<double> real : exact::exact_values(plan.job, arrays, view.type.count)) {
    values.push_back(known_value(real, result.type.scalar, function.tolerance));
  }
  if (!values.empty() && std::ranges::none_of(values, &KnownValue::defined)) {
    scope.fail(against.line, "`against` has no real value for any input; move `min` and `max` into its domain");
  }
  return {against.text, known_values(std::move(values)).values};
}

}  // namespace

Plan plan_function(const Case& test, const model::FunctionCall& function, const shader::Target& target) {
  const data::Scope scope(test, target.limits);
  runtime::Expression expression{
      function.call, {}, with_parameters(function.library, scope, function.line), test.file, function.line};
  std::vector<shader::Type> types;
  for (const model::FunctionInput& input : function.inputs) {
    types.push_back(data::parse_type(input.type, scope, input.line));
    expression.inputs.push_back({input.name, types.back()});
  }
  const runtime::ExpressionKernel kernel = runtime::expression_kernel(expression, target);
  const FunctionInputs inputs(function, types, test.seed.value_or(0), scope);

  Plan plan = make_plan(kernel_case(test, function, kernel, inputs), target);
  plan.arguments.assign(plan.buffers.begin(), plan.buffers.end() - 1);
  if (!function.against.empty()) {
    expression.text = function.against;
    model::Check& check = plan.checks.front();
    check.expected = real_values(test, function, expression, inputs, check.view, scope);
  }
  return plan;
}

}  // namespace glparity::plan
