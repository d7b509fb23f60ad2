#include "harness/sweep/question.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "harness/analysis/ranges/ranges.hpp"
#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/errors.hpp"
#include "harness/data/random.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/exec/program.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/plan/library.hpp"

namespace glparity::sweeps {

using glsl::Token;
using model::Sweep;
using model::SweepInput;
using numeric::Number;
using numeric::Precision;
using numeric::Scalar;
using runtime::Job;
using runtime::Memory;
using shader::Type;

namespace {

[[noreturn]] void refuse(const Sweep& sweep, const std::string& message) {
  throw InputError(sweep.file.string(), sweep.line, message);
}

runtime::Expression expression_of(const Sweep& sweep, const std::string& text, const std::vector<Axis>& axes,
                                  const shader::Target& target) {
  const data::Scope scope(sweep.file, sweep.params, target.limits);
  runtime::Expression expression{
      text, {}, plan::with_parameters(sweep.library, scope, sweep.line), sweep.file, sweep.line};
  plan::declare_globals(expression, sweep.globals, scope, target);
  for (const Axis& axis : axes)
    expression.inputs.push_back({axis.name, shader::scalar_type(axis.type, axis.precision)});
  return expression;
}

/// The declared inputs, then those of x, y, z, n and k that the call names.
std::vector<SweepInput> inputs_of(const Sweep& sweep) {
  std::vector<SweepInput> inputs = sweep.inputs;
  const std::string code = glsl::strip_comments(sweep.call);
  const std::vector<Token> tokens = glsl::tokenize(code);
  for (const SweepInput& usual : {SweepInput{"x"}, {"y"}, {"z"}, {"n", "uint"}, {"k", "int"}}) {
    bool named = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      named = named || (tokens[i] == usual.name && (i == 0 || tokens[i - 1] != "."));
    }
    const bool is_global = data::find_field(sweep.globals.set, usual.name) != nullptr ||
                           std::ranges::count(sweep.globals.buffers, usual.name, &model::BufferSpec::name) > 0;
    if (named && !is_global && std::ranges::count(inputs, usual.name, &SweepInput::name) == 0) inputs.push_back(usual);
  }
  if (inputs.empty() || inputs.size() > max_inputs) {
    refuse(sweep, fmt::format("`{}` has {} inputs, and a sweep takes 1 to {}; call them x, y and z, or declare them: "
                              "t=float",
                              sweep.call, inputs.size(), max_inputs));
  }
  // The order in which the call names them lets `atan(y, x)` be seen as one operation on its arguments.
  std::ranges::stable_sort(inputs, {}, [&](const SweepInput& input) {
    return std::find(tokens.begin(), tokens.end(), std::string_view(input.name));
  });
  return inputs;
}

Axis axis_of(const Sweep& sweep, const SweepInput& input, const std::string& usual_type) {
  const std::string name = input.type.empty() ? usual_type : input.type == "mediump" ? "mediump float" : input.type;
  const std::optional<Type> type = data::parse_type(name);
  if (type && is_small(type->scalar))
    refuse(sweep, fmt::format("the input `{0}` cannot be a `{1}`; take `mediump {2}`, which has all values of 16 bits, "
                              "and convert in the call: {1}({0})",
                              input.name, name, numeric::glsl_name(held_as(type->scalar))));
  if (!type || type->kind != Type::Kind::scalar || type->scalar == Scalar::boolean ||
      type->precision == Precision::low || (type->precision != Precision::high && size_of(type->scalar) == 8)) {
    refuse(sweep, fmt::format("the input `{}` cannot be a `{}`; take float, mediump, double, int or uint, and build "
                              "a vector in the call: vec2(x, y)",
                              input.name, name));
  }
  Axis axis{input.name, type->scalar, type->precision, input.range ? input.range : sweep.range};
  if (axis.range && axis.type == Scalar::f32) {  // 0.1 means the float that a kernel means by it
    const auto nearest = [](double end) { return Number::from_double(Scalar::f32, end).to_double(); };
    axis.range = {nearest(axis.range->first), nearest(axis.range->second)};
  }
  if (axis.ranks().first > axis.ranks().second) {
    refuse(sweep, fmt::format("no {} lies between {} and {}; widen the range of `{}`", name, axis.range->first,
                              axis.range->second, input.name));
  }
  return axis;
}

/// An input without a type is a float, unless the call takes only integers, as `bitCount(x)` does.
std::vector<Axis> axes_of(const Sweep& sweep) {
  const auto with = [&, inputs = inputs_of(sweep)](const std::string& usual_type) {
    std::vector<Axis> axes;
    axes.reserve(inputs.size());
    for (const SweepInput& input : inputs) axes.push_back(axis_of(sweep, input, usual_type));
    return axes;
  };
  const auto compiles = [&](const std::vector<Axis>& axes) {
    try {
      runtime::expression_type(expression_of(sweep, sweep.call, axes, {}), {});
      return true;
    } catch (const shader::CompileError&) {
      return false;
    }
  };
  std::vector<Axis> floats = with("float");
  if (compiles(floats)) return floats;
  std::vector<Axis> words = floats;
  for (std::size_t i = 0; const SweepInput& input : inputs_of(sweep)) {
    if (input.type.empty()) words[i].type = Scalar::u32;
    ++i;
  }
  return compiles(words) ? with("uint") : floats;
}

/// Rewrites each float literal L as float(Llf), which in real numbers keeps the digits of a double.
std::string with_long_literals(const std::string& text) {
  const std::string code = glsl::strip_comments(text);
  std::string rewritten;
  std::size_t copied = 0;
  for (const Token& token : glsl::tokenize(code)) {
    if (token.kind != Token::Kind::real || token.text.find_first_of("fF") != std::string_view::npos) continue;
    const auto at = static_cast<std::size_t>(token.text.data() - code.data());
    rewritten += fmt::format("{}float({}lf)", code.substr(copied, at - copied), token.text);
    copied = at + token.text.size();
  }
  return rewritten + code.substr(copied);
}

Subject reference_for(const Sweep& sweep, const std::vector<Axis>& axes, const Subject& call) {
  if (sweep.against.empty()) return call;
  try {
    const Subject plain(sweep, sweep.against, axes, {});
    if (plain.components != call.components || numeric::is_float(plain.type) != numeric::is_float(call.type)) {
      refuse(sweep, fmt::format("`{}` and `{}` have different types; convert one", sweep.call, sweep.against));
    }
    return numeric::is_float(call.type) ? Subject(sweep, with_long_literals(sweep.against), axes, {}) : plain;
  } catch (const shader::CompileError& error) {
    refuse(sweep, fmt::format("the reference `{}` does not compile:\n{}", sweep.against, error.what()));
  }
}

std::vector<Point> spread_points(const std::vector<Axis>& axes) {
  std::vector<Point> points(256);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const auto [first, last] = axes[i].ranks();
    for (std::size_t n = 0; n < points.size(); ++n) {
      const Number rank = data::uniform_number(data::random_bits(i, n), Number::of(first), Number::of(last));
      points[n].at(i) = axes[i].value(axes[i].pattern_of_rank(rank.bits)).bits;
    }
  }
  return points;
}

std::string spelled(const model::Value& value) {
  std::vector<std::string> parts;
  if (const auto* const list = std::get_if<model::Value::List>(&value.data)) {
    std::ranges::transform(*list, std::back_inserter(parts), spelled);
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (const auto* const table = std::get_if<model::Value::Table>(&value.data)) {
    for (const model::Field& field : *table) parts.push_back(field.name + " = " + spelled(field.value));
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }
  return data::spell(value);
}

double root_mean_square(const Question& question) {
  exact::ExactFunction exact = question.exact;
  long double squares = 0;
  std::uint64_t count = 0;
  for (const Point& point : spread_points(question.axes)) {
    for (const double value : exact.approximate(Arguments(question.axes, point))) {
      if (!(std::fabs(value) <= numeric::format_of(question.call.type).max())) continue;
      squares += static_cast<long double>(value) * value;
      ++count;
    }
  }
  return count == 0 ? 0 : static_cast<double>(std::sqrt(squares / count));
}

}  // namespace

Subject::Subject(const Sweep& sweep, const std::string& text, std::vector<Axis> axes, const shader::Target& target)
    : expression(expression_of(sweep, text, axes, target)),
      axes_(std::move(axes)),
      globals_(sweep.globals),
      frame_{.file = sweep.file,
             .params = sweep.params,
             .seed = sweep.seed == 0 ? std::nullopt : std::optional(sweep.seed)} {
  const runtime::ExpressionKernel kernel = runtime::expression_kernel(expression, target);
  if (kernel.result.kind != Type::Kind::scalar && kernel.result.kind != Type::Kind::vector) {
    refuse(sweep, fmt::format("`{}` is a {}; sweep a scalar or a vector{}", text, kernel.result.name,
                              kernel.result.kind == Type::Kind::structure
                                  ? ", such as its member ." + kernel.result.members.front().name
                                  : ""));
  }
  if (is_small(kernel.result.scalar))
    refuse(sweep, fmt::format("`{}` is a {}; convert it in the call: {}(...)", text, kernel.result.name,
                              shader::vector_type(held_as(kernel.result.scalar), kernel.result.count).name));
  std::vector<std::string> blocks = kernel.input_buffers;
  blocks.push_back(kernel.result_buffer);
  pattern_ = job_of(kernel.source, blocks, {}, target);
  module = std::get<runtime::Launch>(pattern_.steps.front()).module;
  arrays = kernel.array_resources(*module);
  type = kernel.result.scalar;
  precision = target.language.es && type == Scalar::f32 ? kernel.result.precision : Precision::high;
  components = kernel.result.kind == Type::Kind::vector ? static_cast<std::uint32_t>(kernel.result.count) : 1;
  stride_ = shader::array_type(kernel.result, 1, shader::Layout::std430).stride;
}

Job Subject::job_of(glsl::KernelSource kernel, const std::vector<std::string>& blocks, model::Value::Table set,
                    const shader::Target& target) const {
  model::Script script{.steps = {model::Dispatch{.kernel = std::make_shared<glsl::KernelSource>(std::move(kernel)),
                                                 .set = std::move(set),
                                                 .line = expression.line}}};
  for (const std::string& name : blocks) script.buffers.push_back({.name = name, .count = {{std::int64_t{1}}}});
  return plan::plan_with_globals(frame_, std::move(script), globals_, target).job;
}

double Subject::least_normal(const Axis& axis) const {
  return (axis.is_half() && module->source.language.es ? numeric::binary16 : numeric::format_of(axis.type))
      .min_normal();
}

bool Subject::follows_rules_of(const Subject& other) const { return module->fingerprint == other.module->fingerprint; }

Job Subject::job_for(std::span<const Point> points) const {
  Job job{.memories = {std::make_shared<Memory>(Memory::output(points.size() * stride_))}};
  auto launch = std::get<runtime::Launch>(pattern_.steps.front());
  launch.groups = runtime::linear_groups(points.size());
  for (std::size_t resource = 0, inputs = 0; resource < launch.bindings.size(); ++resource) {
    std::optional<std::size_t>& memory = launch.bindings[resource].memory;
    if (!memory) continue;
    if (std::ranges::count(arrays, resource) == 0) {
      job.memories.push_back(std::make_shared<Memory>(pattern_.memories[*memory]->clone()));
      memory = job.memories.size() - 1;
      continue;
    }
    memory = module->resources[resource].written ? 0 : job.memories.size();
    if (memory == 0) continue;
    const std::size_t input = inputs++;
    const Scalar scalar = axes_.at(input).type;
    std::vector<std::byte> bytes(points.size() * size_of(scalar));
    for (std::size_t i = 0; i < points.size(); ++i) Number{scalar, points[i][input]}.store(&bytes[i * size_of(scalar)]);
    job.memories.push_back(std::make_shared<Memory>(std::move(bytes)));
  }
  job.steps.emplace_back(std::move(launch));
  return job;
}

model::View Subject::result_view(std::size_t points) const {
  return {.name = "result",
          .type = shader::array_type(shader::vector_type(type, components), points, shader::Layout::std430)};
}

std::uint64_t Subject::offset_of(std::size_t scalar) const {
  return (scalar / components * stride_) + (scalar % components * size_of(type));
}

std::vector<Number> Subject::run(runtime::Executor& backend, std::span<const Point> points) const {
  const Job job = job_for(points);
  backend.run(job);
  const std::span<const std::byte> bytes = job.memories.front()->read();
  std::vector<Number> results(points.size() * components);
  for (std::size_t i = 0; i < results.size(); ++i) results[i] = Number::load(type, &bytes[offset_of(i)]);
  return results;
}

std::vector<ranges::Allowed> Subject::allowed(std::span<const Point> points, ranges::Inputs inputs,
                                              shader::OperandOrder order) const {
  std::vector<ranges::Allowed> ranges(points.size() * components);
  if (ranges.empty()) return ranges;
  const ranges::AllowedRanges model(job_for(points), {.threads = 1, .operand_order = order}, inputs);
  for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i] = model.at({0, offset_of(i), type});
  return ranges;
}

std::vector<Number> Subject::run_on_cpu(std::span<const Point> points) const {
  return points.empty() ? std::vector<Number>{} : run(*cpu::make_cpu_backend({.threads = 1}), points);
}

bool Subject::has_loop() const {
  const Job job = job_for(std::vector<Point>(1));
  return exec::program_for(std::get<runtime::Launch>(job.steps.front()), exec::Purpose::values, {})->has_loop();
}

Question::Question(Sweep asked)
    : sweep(std::move(asked)),
      axes(axes_of(sweep)),
      call(sweep, sweep.call, axes, {}),
      reference(reference_for(sweep, axes, call)),
      exact(reference.in_real_numbers()),
      operation(sweep.against.empty() ? exact.sole_operation() : std::nullopt),
      scale(root_mean_square(*this)) {
  if (!sweep.against.empty()) static_cast<void>(call.in_real_numbers());  // refuses atomics and the like
  if (!sweep.against.empty() && !numeric::is_float(call.type) && !sweep.tolerance.is_set())
    sweep.tolerance.exact = true;
  if (sweep.stride == 0 || sweep.stride >> 32 != 0) refuse(sweep, "the stride must be between 1 and 4294967295");
  if (sweep.samples == 0 || sweep.samples >> 32 != 0) refuse(sweep, "take between 1 and 4294967295 samples");
  if (sweep.stride != 1 && !is_exhaustive()) {
    refuse(sweep, "this sweep takes a sample, so a stride means nothing; set the number of samples instead");
  }
}

bool Question::is_exhaustive() const {
  int bits = 0;
  for (const Axis& axis : axes) bits += axis.bits();
  return bits <= 32 && size_of(call.type) == 4;
}

bool Question::is_bounded() const {
  return std::ranges::all_of(axes, [](const Axis& axis) { return axis.range.has_value(); });
}

std::vector<Point> Question::probes() const {
  std::vector<Point> points = spread_points(axes);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!axes[i].range) continue;
    const auto [first, last] = axes[i].ranks();
    points.front().at(i) = axes[i].value(axes[i].pattern_of_rank(first)).bits;
    points.back().at(i) = axes[i].value(axes[i].pattern_of_rank(last)).bits;
  }
  return points;
}

std::string Question::scope() const {
  std::string text;
  for (const Axis& axis : axes) {
    text += fmt::format("{}{}{} {}", text.empty() ? "" : ", ", axis.precision == Precision::high ? "" : "mediump ",
                        numeric::glsl_name(axis.type), axis.name);
    if (!axis.range) continue;
    const auto [first, last] = axis.ranks();
    text += fmt::format(" in [{}, {}]", axis.value(axis.pattern_of_rank(first)).decimal(),
                        axis.value(axis.pattern_of_rank(last)).decimal());
  }
  const data::Scope names(sweep.file, sweep.params, {});
  for (const auto& [name, value] : sweep.globals.set)
    text += fmt::format(", {} = {}", name, spelled(names.evaluate(value)));
  if (sweep.stride != 1) text += fmt::format(", stride {}", sweep.stride);
  if (!is_exhaustive()) text += fmt::format(", seed {}", sweep.seed);
  return sweep.against.empty() ? text : fmt::format("{}, against {}", text, sweep.against);
}

}  // namespace glparity::sweeps
