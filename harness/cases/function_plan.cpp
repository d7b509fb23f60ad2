#include "harness/cases/function_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/cases/bindings.hpp"
#include "harness/cases/function_inputs.hpp"
#include "harness/cases/planner.hpp"
#include "harness/cases/types.hpp"
#include "harness/runtime/expression_kernel.hpp"

namespace glparity {
namespace {

/// The ordinary case that runs a generated kernel on the inputs. Its last buffer is the result.
Case kernel_case(const Case& test, const ExpressionKernel& kernel, FunctionInputs inputs) {
  const FunctionCall& function = *test.function;
  Case plain{.file = test.file, .params = test.params};
  Dispatch dispatch{.kernel = std::make_shared<KernelSource>(kernel.source), .line = function.line};
  for (const std::uint32_t groups : linear_groups(inputs.count))
    dispatch.groups.emplace_back().data = Number::of(groups);
  for (std::size_t i = 0; i < function.inputs.size(); ++i) {
    plain.buffers.push_back({.name = function.inputs[i].name, .bytes = std::move(inputs.arrays[i])});
    dispatch.bind.push_back({kernel.input_buffers[i], function.inputs[i].name});
  }
  std::string result = "result";
  while (std::ranges::count(plain.buffers, result, &BufferSpec::name) != 0) result += '_';
  plain.buffers.push_back({.name = result, .count = Value{Number::of(inputs.count)}, .line = function.line});
  dispatch.bind.push_back({kernel.result_buffer, result});
  plain.steps.emplace_back(std::move(dispatch));

  CheckSpec& check =
      plain.checks.emplace_back(CheckSpec{.buffer = result, .tolerance = function.tolerance, .line = function.line});
  if (function.equals) check.equals = *function.equals;
  return plain;
}

}  // namespace

Plan plan_function(const Case& test, const Target& target) {
  const FunctionCall& function = *test.function;
  const Scope scope(test, target.limits);
  Expression expression{
      function.call, {}, with_parameters(function.library, scope, function.line), test.file, function.line};
  std::vector<Type> types;
  for (const FunctionInput& input : function.inputs) {
    types.push_back(parse_type(input.type, scope, input.line));
    expression.inputs.push_back({input.name, types.back()});
  }
  const ExpressionKernel kernel = expression_kernel(expression, target);
  FunctionInputs inputs(function, types, test.seed.value_or(0), scope);
  if (!function.against.empty()) throw Unsupported("`against` cannot be evaluated yet");

  Plan plan = make_plan(kernel_case(test, kernel, std::move(inputs)), target);
  plan.arguments.assign(plan.buffers.begin(), plan.buffers.end() - 1);
  return plan;
}

}  // namespace glparity
