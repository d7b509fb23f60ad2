#include "harness/analysis/exact/exact.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/runtime/expression_kernel.hpp"
#include "references/op_table.hpp"

namespace glparity::exact {

using numeric::Number;
using numeric::Scalar;
using references::Ball;
using references::Op;
using references::Real;
using runtime::Memory;

namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Optional;

/// An expression of the floats x and y.
struct Call {
  Call(const std::string& text, const std::vector<float>& x, const std::vector<float>& y, const std::string& library) {
    runtime::Expression expression{text,
                                   {{"x", shader::scalar_type(Scalar::f32)}, {"y", shader::scalar_type(Scalar::f32)}}};
    if (!library.empty()) expression.library.units = {{"library.glsl", library}};
    const runtime::ExpressionKernel kernel = runtime::expression_kernel(expression, {});
    const shader::Type results = shader::array_type(kernel.result, x.size(), shader::Layout::std430);
    for (const std::vector<float>* values : {&x, y.empty() ? &x : &y}) {
      const auto bytes = std::as_bytes(std::span(*values));
      job.memories.push_back(std::make_shared<Memory>(std::vector(bytes.begin(), bytes.end())));
    }
    job.memories.push_back(std::make_shared<Memory>(Memory::output(results.size)));
    job.steps.emplace_back(
        runtime::Launch{glsl::compile(kernel.source, {}), {{0}, {1}, {2}}, runtime::linear_groups(x.size())});
    arrays = kernel.array_resources(*std::get<runtime::Launch>(job.steps[0]).module);
  }

  [[nodiscard]] ExactFunction function() const { return {job, arrays}; }

  runtime::Job job;
  std::vector<std::size_t> arrays;
};

std::vector<std::optional<double>> values_of(const std::string& text, const std::vector<float>& x,
                                             const std::string& library = "") {
  const Call call(text, x, {}, library);
  return exact_values(call.job, call.arrays, x.size());
}

ExactFunction function_of(const std::string& text) { return Call(text, {0}, {}, "").function(); }

/// Every special value, then floats of any exponent and floats of a moderate one in turn.
std::vector<float> test_inputs(std::uint32_t seed, std::size_t count) {
  std::vector<float> inputs;
  for (const float special : {0.F, 0x1p-149F, 0x1.fffffcp-127F, 0x1p-126F, 0x1p-24F, 0.5F, 0x1.fffffep-1F, 1.F, 2.F,
                              std::numbers::pi_v<float>, 88.8F, 89.4F, 128.F, 150.F, 0x1.fffffep127F, INFINITY, NAN}) {
    inputs.insert(inputs.end(), {special, -special});
  }
  std::mt19937 random(seed);
  std::ranges::shuffle(inputs, random);
  while (inputs.size() < count) {
    const auto bits = static_cast<std::uint32_t>(random());
    const auto moderate = (bits & 0x87ffffffU) + 0x3b000000U;
    inputs.insert(inputs.end(), {std::bit_cast<float>(bits), std::bit_cast<float>(moderate)});
  }
  return inputs;
}

TEST(ExactValues, NothingRoundsOrOverflows) {
  EXPECT_THAT(values_of("(x + 1.0) - 1.0", {0x1p-100F, 3}), ElementsAre(0x1p-100, 3));
  EXPECT_THAT(values_of("x * x", {0x1p100F}), ElementsAre(0x1p200));
  EXPECT_THAT(values_of("log(exp(x))", {1000}), ElementsAre(1000));
  EXPECT_THAT(values_of("(exp(x) - 1.0) / x", {0x1p-120F}), ElementsAre(1));
  EXPECT_THAT(values_of("4.0 * atan(x)", {1}), ElementsAre(Optional(DoubleNear(std::numbers::pi, 1e-15))));
  EXPECT_THAT(values_of("double(x) / 3.0lf", {1}), ElementsAre(1.0 / 3));
}

TEST(ExactValues, AreUnsetOutsideADomain) {
  EXPECT_THAT(values_of("pow(x, 2.0)", {-2, 3, NAN}), ElementsAre(std::nullopt, 9, std::nullopt));
  EXPECT_THAT(values_of("vec2(log2(x), x)", {0, 8}), ElementsAre(std::nullopt, 0, 3, 8));
  EXPECT_THAT(values_of("x > 0.0 ? sqrt(x) : 7.0", {-1, 4}), ElementsAre(7, 2));
  EXPECT_THAT(values_of("int(x)", {-2.5F, 1e20F}), ElementsAre(-2, std::nullopt));
}

TEST(ExactValues, FollowBranchesLoopsAndTables) {
  const std::string library = R"(
    const float weights[3] = float[](1.0, 2.0, 4.0);
    float f(float x) {
      float sum = 0.0;
      for (int i = 0; i < int(x); ++i) { if (i == 1) continue; sum += weights[i] / 3.0; }
      return sum * 3.0;
    }
    const int steps[4] = int[](3, 1, 4, 1);
    float endless(float x) { while (x > 0.0) x += 1.0; return x; })";
  EXPECT_THAT(values_of("floor(f(x) + 0.5)", {0, 1, 3, 4}, library), ElementsAre(0, 1, 5, std::nullopt));
  EXPECT_THAT(values_of("steps[int(x)]", {0, 2}, library), ElementsAre(3, 4));
  EXPECT_THROW(values_of("endless(x)", {1}, library), LimitExceeded);
  EXPECT_THROW(values_of("x * gain", {1}, "shared float gain;"), Unsupported);
}

TEST(ExactFunction, EnclosesOnlyWhereItIsSmooth) {
  const auto is_smooth = [](const std::string& text, double middle) {
    return !function_of(text).enclose(std::array{Ball(middle, 0.01), Ball(1.0)}).empty();
  };
  for (const char* text : {"floor(x)", "abs(x - 2.0)", "min(x, 2.0)", "1.0 / (x - 2.0)", "acos(x - 1.0)",
                           "x == 2.001 ? 0.0 : x", "tan(x - 0.43)", "fract(x)"}) {
    EXPECT_FALSE(is_smooth(text, 2)) << text;
    EXPECT_TRUE(is_smooth(text, 1.5)) << text;
  }
  EXPECT_FALSE(is_smooth("sin(100.0 * x)", 1.5));
  EXPECT_EQ(function_of("log(x)").sole_operation(), Op::log);
  EXPECT_EQ(function_of("log(-x)").sole_operation(), std::nullopt);
  EXPECT_EQ(function_of("pow(y, x)").sole_operation(), std::nullopt);
}

const std::vector<std::pair<std::string, Op>> functions{
    {"exp(x)", Op::exp},     {"exp2(x)", Op::exp2},   {"log(x)", Op::log},   {"log2(x)", Op::log2},
    {"pow(x, y)", Op::pow},  {"sin(x)", Op::sin},     {"cos(x)", Op::cos},   {"tan(x)", Op::tan},
    {"asin(x)", Op::asin},   {"acos(x)", Op::acos},   {"atan(x)", Op::atan}, {"atan(x, y)", Op::atan2},
    {"sinh(x)", Op::sinh},   {"cosh(x)", Op::cosh},   {"tanh(x)", Op::tanh}, {"asinh(x)", Op::asinh},
    {"acosh(x)", Op::acosh}, {"atanh(x)", Op::atanh}, {"sqrt(x)", Op::sqrt}, {"inversesqrt(x)", Op::inverse_sqrt}};

TEST(ExactBall, HoldsWhatMpfrComputes) {
  const std::vector<float> x = test_inputs(1, 200);
  const std::vector<float> y = test_inputs(2, 200);
  std::size_t decided = 0;
  for (const Op op : references::all_ops) {
    if (!info_of(op).is(references::OpInfo::real) || op == Op::ldexp) continue;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double radius = i % 4 < 2 || !std::isfinite(x[i]) ? 0 : std::fabs(x[i]) * 0x1p-10;
      const double second = info_of(op).arity() == 1 ? 0 : y[i];
      const std::optional<Ball> ball = references::exact(op, Ball(x[i], radius), Ball(second), Ball(1.0));
      if (!ball) continue;
      ++decided;
      const double truth = references::exact(op, Real(x[i] + (radius * 0.75)), Real(second), Real(1.0)).to_double();
      if (std::isnan(truth) ? std::isnan(ball->middle) : truth == ball->middle) continue;
      EXPECT_LE(std::fabs(truth - ball->middle), ball->radius + (std::fabs(truth) * 0x1p-53))
          << info_of(op).name << " of " << x[i] << " and " << second;
    }
  }
  EXPECT_GT(decided, 7000);
}

TEST(CpuBackend, RoundsElementaryFunctionsCorrectlyOnEveryInstructionSet) {
  const std::vector<float> x = test_inputs(3, 1024);
  const std::vector<float> y = test_inputs(4, 1024);
  for (const Op op : references::all_ops) {
    const bool is_listed = std::ranges::any_of(functions, [op](const auto& function) { return function.second == op; });
    EXPECT_TRUE(is_listed || !info_of(op).is(references::OpInfo::elementary)) << info_of(op).name;
  }
  for (const auto& [text, op] : functions) {
    const Call call(text, x, y, "");
    std::vector<Number> expected;
    for (std::size_t i = 0; i < x.size(); ++i) {
      // MPFR gives +inf for -0, where IEEE 754 and 1 / sqrt(x) keep the sign.
      const bool is_pole = op == Op::inverse_sqrt && x[i] == 0;
      expected.push_back(is_pole ? Number::of(1 / x[i])
                                 : references::exact(op, Real(x[i]), Real(y[i])).rounded(Scalar::f32));
    }
    for (const exec::InstructionSet set : exec::available_instruction_sets()) {
      cpu::make_cpu_backend({.instruction_set = set})->run(call.job);
      for (std::size_t i = 0; i < x.size(); ++i) {
        const Number actual = Number::load(Scalar::f32, &call.job.memories[2]->read()[4 * i]);
        if (std::isnan(actual.to_double()) && std::isnan(expected[i].to_double())) continue;
        ASSERT_EQ(actual.hex(), expected[i].hex())
            << text << " of " << x[i] << ", " << y[i] << " on " << exec::name_of(set);
      }
    }
  }
}

}  // namespace
}  // namespace glparity::exact
