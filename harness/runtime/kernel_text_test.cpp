#include "harness/runtime/kernel_text.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <limits>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/runtime/expression_kernel.hpp"
#include "harness/shader/module.hpp"

namespace glparity::runtime {

using numeric::Number;
using numeric::Scalar;
using shader::CompileError;
using shader::Target;

namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

const Target es31{{true, 310}, {{"GL_EXT_gpu_shader5"}}, {}};
const Target gl45{{false, 450}, {{"GL_ARB_gpu_shader_int64"}}, {}};

TEST(Literal, SpellsEveryValue) {
  EXPECT_EQ(glsl_literal(Number::of(2.0F)), "2.0");
  EXPECT_EQ(glsl_literal(Number::of(-0.1F)), "(-0.100000001)");
  EXPECT_EQ(glsl_literal(Number::of(-0.0F)), "uintBitsToFloat(0x80000000u)");
  EXPECT_EQ(glsl_literal({Scalar::f32, 0x7fc00123}), "uintBitsToFloat(0x7fc00123u)");
  EXPECT_EQ(glsl_literal({Scalar::f64, 1}), "packDouble2x32(uvec2(0x1u, 0x0u))");
  EXPECT_EQ(glsl_literal(Number::of(-3.0)), "(-3.0lf)");
  EXPECT_EQ(glsl_literal(Number::of(std::numeric_limits<std::int32_t>::min())), "(-2147483647 - 1)");
  EXPECT_EQ(glsl_literal(Number::of(std::uint64_t{1} << 63)), "9223372036854775808ul");
}

TEST(KernelText, DeclaresOnceAndScopesDefines) {
  KernelText text("k");
  for (int i = 0; i < 2; ++i) {
    text.buffer("y", "float");
    text.declare("f", "float f() { return K; }", {{"K", "1.0"}});
  }
  text.declare("g", "float g() { return K; }", {{"K", "2.0"}});
  EXPECT_NO_THROW(glsl::compile(text.source("y[0] = f() + g();", "1"), es31));
  EXPECT_THAT([&] { glsl::compile(text.source("\ny[0] = K;", "1"), es31); },
              ThrowsMessage<CompileError>(HasSubstr("k:2:")));
  EXPECT_THAT([&] { text.buffer("y", "int"); }, ThrowsMessage<InputError>(HasSubstr("named `y`")));
}

TEST(KernelText, LaunchesCoverTheCountWithinTheLimits) {
  for (const std::uint64_t count : {0UL, 1UL, 64UL, 65UL, 4194240UL, 4194241UL, (1UL << 31) + 1, 1UL << 32}) {
    const auto [x, y, z] = linear_groups(count);
    EXPECT_LE(std::max(x, y), 65535);
    EXPECT_GE(std::uint64_t{x} * y * z * 64, count);
    EXPECT_LE(std::uint64_t{x} * y * z * 64, 1UL << 32);
  }
  EXPECT_THROW(linear_groups((1UL << 32) + 1), InputError);
}

Expression of_x(std::string text, shader::Type type = shader::scalar_type(Scalar::f32)) {
  return {.text = std::move(text), .inputs = {{"x", std::move(type)}}, .file = "case.toml", .line = 7};
}

TEST(ExpressionKernel, InfersTheResult) {
  EXPECT_EQ(expression_type(of_x("vec2(x).xyx"), es31).name, "vec3");
  EXPECT_EQ(expression_type(of_x("isnan(x) // why"), es31).name, "bool");
  EXPECT_EQ(expression_type(of_x("1 + 2"), gl45).name, "int");
  EXPECT_EQ(
      expression_type(of_x("x * 2.0", shader::scalar_type(Scalar::f32, numeric::Precision::medium)), es31).precision,
      numeric::Precision::medium);
  for (const char* text : {"fma(x, x, x)", "mat2x3(x)", "float[2](x, x)", "modf(x, x)", "bvec2(x)"}) {
    for (const Target& target : {es31, gl45}) {
      EXPECT_EQ(glsl::compile(expression_kernel(of_x(text), target).source, target)->resources.size(), 2) << text;
    }
  }
  EXPECT_EQ(expression_kernel(of_x("-x", shader::scalar_type(Scalar::i64)), gl45).result.name, "int64_t");
  EXPECT_THROW(expression_type(of_x("-x", shader::scalar_type(Scalar::i64)), es31), Unsupported);
}

TEST(ExpressionKernel, BlamesTheUsersLine) {
  EXPECT_THAT([] { expression_type(of_x("x + y"), gl45); }, ThrowsMessage<CompileError>(HasSubstr("case.toml:7:")));
  EXPECT_THAT([] { expression_type(of_x("memoryBarrier()"), gl45); }, ThrowsMessage<InputError>(HasSubstr("no value")));
}

TEST(ExpressionKernel, CallsIntoAFragmentShader) {
  const std::filesystem::path file = testing::TempDir() + "glparity library " + std::to_string(getpid()) + ".frag";
  std::ofstream(file) << R"(#version 300 es
    precision mediump float;
    in vec2 uv;
    layout(location = 0) out vec4 colour;
    #define UNARY(name, body) float name(float v) { return body; }
    float edge(float v);
    UNARY(twice, v + v) UNARY(slope, dFdx(v))
    float edge(float v) {
    #define STEP \
      1.0
      if (v < 0.0) discard;
      return fwidth(v);
    }
    float shade(float v) { return twice(v) + STEP; }
    float broken(float v) { return w; }
    void main() { colour = vec4(edge(uv.x)); })";
  Expression expression = of_x("shade(x)");
  expression.library.units = {glsl::read_source(file)};
  for (const Target& target : {es31, gl45}) {
    const auto module = glsl::compile(expression_kernel(expression, target).source, target);
    EXPECT_THAT(module->source.units[0], Not(HasSubstr("fwidth")));
  }
  expression.text = "broken(x)";
  EXPECT_THAT([&] { expression_type(expression, gl45); }, ThrowsMessage<CompileError>(HasSubstr(".frag:15:")));
  std::filesystem::remove(file);
}

TEST(SmallTypes, AreKnownByTheirWholeName) {
  for (const char* const code : {"uint8_t(x)", "i16vec3(x)", "f16mat2x3(x)", "x * 2.0hf", "unpackFloat2x16(x)"})
    EXPECT_TRUE(names_small_type(code)) << code;
  for (const char* const code : {"uint8_to_float(x)", "int16_table[x]", "f16vec4_pack(x)", "u8vec"})
    EXPECT_FALSE(names_small_type(code)) << code;
}

}  // namespace
}  // namespace glparity::runtime
