#include "harness/plan/function_plan.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "harness/analysis/exact/exact.hpp"
#include "harness/data/types.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/plan/checks.hpp"
#include "harness/plan/function_inputs.hpp"
#include "harness/plan/library.hpp"
#include "harness/runtime/expression_kernel.hpp"

namespace glparity::plan {

using model::Case;
using model::KnownValue;
using model::Plan;
using numeric::Number;

namespace {

void set_size(model::Dispatch& dispatch, std::uint64_t count) {
  const shader::Stage stage = dispatch.kernel->stage;
  if (stage == shader::Stage::vertex) {
    dispatch.invocations = {{Number::of(count)}};
  } else if (stage == shader::Stage::fragment) {
    const std::uint64_t pair_of_rows = std::uint64_t{2} * runtime::linear_width;
    const std::uint64_t pairs = std::max<std::uint64_t>((count + pair_of_rows - 1) / pair_of_rows, 1);
    dispatch.draw.size = {{Number::of(runtime::linear_width)}, {Number::of(2 * pairs)}};
  } else {
    for (const std::uint32_t groups : runtime::linear_groups(count)) dispatch.groups.push_back({Number::of(groups)});
  }
}

/// The plan that runs a generated kernel on the inputs. Those are its first buffers, and its check is of the result.
Plan plan_kernel(const Case& test, const model::FunctionCall& function, const runtime::ExpressionKernel& kernel,
                 const FunctionInputs& inputs, const shader::Target& target) {
  model::Script plain;
  model::Dispatch dispatch{.kernel = std::make_shared<glsl::KernelSource>(kernel.source), .line = function.line};
  set_size(dispatch, inputs.count);
  for (std::size_t i = 0; i < function.inputs.size(); ++i) {
    plain.buffers.push_back({.name = function.inputs[i].name,
                             .bytes = inputs.arrays->inputs[i].bytes,
                             .roundings = inputs.arrays->inputs[i].roundings});
    dispatch.bind.push_back({kernel.input_buffers[i], function.inputs[i].name});
  }
  std::string result = "result";
  const auto is_taken_in = [&result](const auto& buffers) {
    return std::ranges::count(buffers, result, &model::BufferSpec::name) != 0;
  };
  while (is_taken_in(plain.buffers) || is_taken_in(function.globals.buffers)) result += '_';
  plain.buffers.push_back({.name = result, .count = model::Value{Number::of(inputs.count)}, .line = function.line});
  dispatch.bind.push_back({kernel.result_buffer, result});
  plain.steps.emplace_back(std::move(dispatch));

  model::CheckSpec& check = plain.checks.emplace_back(model::CheckSpec{
      .buffer = result, .tolerance = function.tolerance, .ideal = function.ideal, .line = function.line});
  if (function.equals) check.equals = *function.equals;
  return plan_with_globals(test, std::move(plain), function.globals, target);
}

/// "1.5", "(1, 2)", "{power = 2, color = (1, 0, 0)}".
std::string describe_value(const shader::Type& type, const std::byte* bytes) {
  if (type.kind == shader::Type::Kind::scalar) return Number::load(type.scalar, bytes).decimal();
  std::vector<std::string> parts;
  if (type.kind == shader::Type::Kind::structure) {
    for (const shader::Member& member : type.members)
      parts.push_back(member.name + " = " + describe_value(member.type, bytes + member.offset));
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }
  shader::for_each_scalar(type, 0, 0, [&](const shader::Type& scalar, std::uint64_t offset) {
    parts.push_back(describe_value(scalar, bytes + offset));
  });
  return fmt::format("({})", fmt::join(parts, ", "));
}

/// "x = 1.5 (0x3fc00000), v = (1, 2)".
std::string describe_sample(const std::vector<model::View>& views, const FunctionInputs::Arrays& arrays,
                            std::uint64_t sample) {
  std::string text;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const shader::Type& element = views[i].type.element();
    const std::byte* const bytes = &arrays.inputs[i].bytes[sample * views[i].type.stride];
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", views[i].name, describe_value(element, bytes));
    if (element.kind == shader::Type::Kind::scalar) text += " (" + Number::load(element.scalar, bytes).hex() + ")";
  }
  return text;
}

KnownValue known_value(std::optional<double> real, numeric::Scalar type, const model::Tolerance& tolerance) {
  // A double does not tell the last bits of a large 64-bit integer.
  if (!real || (!numeric::is_float(type) && std::fabs(*real) > 0x1p53)) return {.number = {type, 0}, .defined = false};
  return {numeric::is_float(type) && !tolerance.exact ? Number::of(*real) : Number::from_double(type, *real)};
}

/// The values of `against` in real numbers, one for each scalar of `result`.
model::Reference real_values(const Case& test, const model::FunctionCall& function, const runtime::Expression& against,
                             const FunctionInputs& inputs, const model::View& result, const shader::Limits& limits) {
  const data::Scope scope(test, limits);
  // Desktop GLSL, where no precision qualifier applies.
  const shader::Target target{.limits = limits};
  Plan plan;
  std::vector<std::size_t> arrays;
  try {
    const runtime::ExpressionKernel kernel = runtime::expression_kernel(against, target);
    plan = plan_kernel(test, function, kernel, inputs, target);
    arrays = kernel.array_resources(*std::get<runtime::Launch>(plan.job.steps.front()).module);
  } catch (const shader::CompileError& error) {
    scope.fail(against.line, fmt::format("`against` does not compile: {}", error.what()));
  }
  const model::View& view = plan.checks.front().view;
  if (data::scalar_count(view.type) != data::scalar_count(result.type)) {
    scope.fail(against.line, fmt::format("`call` gives a {} but `against` a {}; make their shapes agree",
                                         result.type.element().name, view.type.element().name));
  }
  std::vector<numeric::Scalar> types;
  shader::for_each_scalar(result.type.element(), 0, 0,
                          [&types](const shader::Type& scalar, std::uint64_t) { types.push_back(scalar.scalar); });
  std::vector<KnownValue> values;
  for (const std::optional<double> real : exact::exact_values(plan.job, arrays, view.type.count)) {
    values.push_back(known_value(real, types[values.size() % types.size()], function.tolerance));
  }
  if (!values.empty() && std::ranges::none_of(values, &KnownValue::defined)) {
    scope.fail(against.line, "`against` has no real value for any input; move `min` and `max` into its domain");
  }
  return {.description = against.text, .values = known_values(std::move(values)).values, .ideal = true};
}

}  // namespace

Plan plan_function(const Case& test, const model::FunctionCall& function, const shader::Target& target) {
  const data::Scope scope(test, target.limits);
  runtime::Expression expression{
      function.call, {}, with_parameters(function.library, scope, function.line), test.file, function.line};
  declare_globals(expression, function.globals, scope, target);
  std::vector<shader::Type> types;
  for (const model::FunctionInput& input : function.inputs) {
    types.push_back(argument_type(input.type, input.line, expression, scope, target));
    expression.inputs.push_back({input.name, types.back()});
  }
  const runtime::ExpressionKernel kernel = runtime::expression_kernel(expression, target);
  const FunctionInputs inputs(function, types, test.seed.value_or(0), scope);

  Plan plan = plan_kernel(test, function, kernel, inputs, target);
  plan.samples = {
      inputs.arrays->meant, inputs.arrays->subnormal, inputs.arrays->all_bounded,
      [arrays = inputs.arrays, views = std::vector(plan.buffers.begin(), plan.buffers.begin() + std::ssize(types))](
          std::uint64_t sample) { return describe_sample(views, *arrays, sample); }};
  if (!function.against.empty()) {
    expression.text = function.against;
    expression.library.stage = shader::Stage::compute;
    model::Check& check = plan.checks.front();
    check.expected = real_values(test, function, expression, inputs, check.view, target.limits);
  }
  return plan;
}

}  // namespace glparity::plan
