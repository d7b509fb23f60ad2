#include "harness/analysis/exact/exact.hpp"

#include "harness/analysis/exact/exact_interpreter.hpp"

namespace glparity::exact {

using numeric::Number;
using references::Ball;
using references::Real;

namespace {

template <class T, class Argument>
std::span<const T> run(ExactInterpreter<T>& interpreter, std::span<const Argument> arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) interpreter.set(i, arguments[i]);
  return interpreter.run();
}

}  // namespace

struct ExactFunction::State {
  explicit State(std::shared_ptr<const ExactCode> shared) : code(std::move(shared)), reals(*code), balls(*code) {}

  std::shared_ptr<const ExactCode> code;
  ExactInterpreter<Real> reals;
  ExactInterpreter<Ball> balls;
  std::vector<double> doubles = std::vector<double>(code->results.size());
};

ExactFunction::ExactFunction(const runtime::Job& job, std::span<const std::size_t> arrays)
    : state_(std::make_unique<State>(std::make_shared<const ExactCode>(job, arrays))) {}
ExactFunction::ExactFunction(const ExactFunction& other) : state_(std::make_unique<State>(other.state_->code)) {}
ExactFunction::~ExactFunction() = default;

std::span<const Real> ExactFunction::real(std::span<const Number> arguments) { return run(state_->reals, arguments); }

std::span<const double> ExactFunction::approximate(std::span<const Number> arguments) {
  const std::span<const Ball> balls = run(state_->balls, arguments);
  if (!balls.empty() && std::ranges::all_of(balls, &Ball::is_sharp)) {
    std::ranges::transform(balls, state_->doubles.begin(), &Ball::middle);
  } else {
    std::ranges::transform(real(arguments), state_->doubles.begin(), &Real::to_double);
  }
  return state_->doubles;
}

std::span<const Ball> ExactFunction::enclose(std::span<const Ball> arguments) { return run(state_->balls, arguments); }

std::optional<references::Op> ExactFunction::sole_operation() const { return state_->code->sole_operation(); }

std::vector<std::optional<double>> exact_values(const runtime::Job& job, std::span<const std::size_t> arrays,
                                                std::uint64_t count) {
  const auto& launch = std::get<runtime::Launch>(job.steps.front());
  const ExactCode ports(job, arrays);
  ExactFunction function(job, arrays);
  const bool has_doubles = std::ranges::count(ports.results, numeric::Scalar::f64, &ExactCode::Port::type) > 0;
  std::vector<std::optional<double>> values;
  const auto add = [&](double value) { values.push_back(std::isnan(value) ? std::nullopt : std::optional(value)); };
  std::vector<Number> arguments;
  for (std::uint64_t element = 0; element < count; ++element) {
    arguments.clear();
    for (const ExactCode::Port& port : ports.arguments) {
      const std::optional<std::size_t> memory = launch.bindings[port.resource].memory;
      const std::uint64_t offset = (element * port.stride) + port.offset;
      arguments.push_back(memory ? Number::load(port.type, &job.memories[*memory]->read()[offset]) : Number{port.type});
      if (port.type == numeric::Scalar::boolean) arguments.back() = Number::of(arguments.back().bits != 0);
    }
    if (has_doubles) {
      for (const Real& value : function.real(arguments)) add(value.to_double());
    } else {
      std::ranges::for_each(function.approximate(arguments), add);
    }
  }
  return values;
}

}  // namespace glparity::exact
