#include "harness/analysis/ranges/ranges.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "harness/backends/cpu/test_kernel.hpp"

namespace glparity::ranges {

using cpu::TestKernel;
using numeric::Number;
using numeric::Scalar;
using shader::Target;

namespace {

using testing::HasSubstr;

/// One invocation, with inputs `a`, `b` and `c` and an output array `o` of `type`.
TestKernel kernel_of(const std::string& body, std::vector<float> inputs, const std::string& type = "float",
                     const Target& target = {}) {
  inputs.resize(3);
  TestKernel kernel(
      "layout(local_size_x = 1) in; layout(std430) buffer I { float a, b, c; }; layout(std430) buffer O { " + type +
          " o[]; };\nvoid main() {" + body + "}",
      target);
  kernel.input(inputs).output(4);
  return kernel;
}

/// The range of `o[0]`, which must hold the plain value.
Allowed range_of(const std::string& body, const std::vector<float>& inputs, Scalar type = Scalar::f32,
                 const Target& target = {}) {
  TestKernel kernel = kernel_of(body, inputs, std::string(numeric::glsl_name(type)), target);
  const Allowed allowed = AllowedRanges(kernel.job).at({1, 0, type});
  EXPECT_TRUE(allowed.admits(Number::load(type, kernel.run().job.memories[1]->read().data()))) << body;
  return allowed;
}

TEST(Ranges, PreciseSumsAllowOnlyTheNeighbours) {
  EXPECT_EQ(range_of("precise float s = a + b; o[0] = s;", {1, 0x1p-70F}).text(), "[1, 1.0000001]");
  EXPECT_EQ(range_of("precise float s = a * b; o[0] = s;", {3, 5}).text(), "15");
}

TEST(Ranges, PreciseFixesNoOrderInsideAMatrixProduct) {
  for (const char* product :
       {"(vec3(a, b, c) * mat3(vec3(1), vec3(1), vec3(1))).x", "(mat3(vec3(a), vec3(b), vec3(c)) * vec3(1)).x",
        "(mat3(vec3(a), vec3(b), vec3(c)) * mat3(vec3(1), vec3(1), vec3(1)))[0].x"}) {
    const std::string body = std::string("precise float s = ").append(product).append("; o[0] = s;");
    EXPECT_TRUE(range_of(body, {1, -1, 0x1p-40F}).admits(Number::of(0.0F))) << product;
  }
  EXPECT_FALSE(range_of("precise float s = a + b + c; o[0] = s;", {1, -1, 0x1p-40F}).admits(Number::of(0.0F)));
}

TEST(Ranges, AResultJustPastAPowerOfTwoHasTheLargerUlp) {
  // The quotient lies on either side of 2^-20, and `atan` may be off by 4,096 ULP.
  const Allowed angle = range_of("o[0] = atan(a / b, c);", {3, 3, 0x1p20F});
  EXPECT_TRUE(angle.admits(Number::of(0x1p-20F - (4090 * 0x1p-43F))));
  EXPECT_FALSE(angle.admits(Number::of(0x1p-20F - (4110 * 0x1p-43F))));
}

TEST(Ranges, AZeroAtTheEndOfARangePacksWithEitherSign) {
  const std::string body = "o[0] = packHalf2x16(vec2(c * min(trunc(a / b - 4.0), 0.0), 0));";
  EXPECT_TRUE(range_of(body, {9, 3, -2}, Scalar::u32).admits(Number::of(0x8000U)));
}

TEST(Ranges, SumsOfWholeNumbersAreExact) {
  EXPECT_EQ(range_of("float s = 0.0; for (int i = 0; i < 1000; ++i) s += a * float(i) - b; o[0] = s;", {3, 7}).text(),
            "1491500");
}

TEST(Ranges, ALoadedValueCancelsAgainstItself) {
  const auto width = [](const Allowed& x) { return x.high.to_double() - x.low.to_double(); };
  const auto after = [](const std::string& result, float k) {
    return range_of("o[1] = sin(a); barrier(); float u = o[1], k = c; o[0] = " + result + ";", {1, 0.3F, k});
  };
  const Allowed stored = after("u", 0);
  for (const float k : {-0.5F, 0.25F, 0.9F, 1.0F, 1.75F}) {
    for (const char* formula : {"u + k * (b - u)", "-(k * (u - b)) + u", "(u - k * u * 0.5) - (u * 0.5 - b) * k"}) {
      const Allowed relaxed = after(formula, k);
      for (const float u : {stored.low.as<float>(), stored.high.as<float>()}) {
        EXPECT_TRUE(relaxed.admits(Number::of(u + (k * (0.3F - u))))) << formula << " at " << k;
      }
      EXPECT_NEAR(width(relaxed) / width(stored), std::fabs(1 - k), 0.01) << formula << " at " << k;
    }
  }
  const Allowed parabola = after("u - u * u * c", 0.6F);  // flat here, so its largest value is inside the range of u
  const float top = 1 / 1.2F;
  const float u = std::clamp(top, stored.low.as<float>(), stored.high.as<float>());
  EXPECT_TRUE(parabola.admits(Number::of(u - (u * u * 0.6F))));
}

TEST(Ranges, ConstantsTakeThePrecisionOfTheirConsumer) {
  const Target es{.language = {true, 320}};
  const auto number = [&](const std::string& body) { return range_of(body, {1, 15}, Scalar::f32, es); };
  EXPECT_TRUE(number("mediump float m = a; o[0] = m * (1.0 - 0.999);").admits(Number::of(0x1p-10F)));
  EXPECT_FALSE(number("o[0] = a * (1.0 - 0.999);").admits(Number::of(0x1p-10F)));
  EXPECT_TRUE(number("mediump float m = a; o[0] = b < 0.0 ? m : 3.81873274;").admits(Number::of(3.8183594F)));
  EXPECT_EQ(number("o[0] = b < 0.0 ? a : 3.81873274;").text(), "3.8187327");
  const auto whole = [&](const std::string& body) { return range_of(body, {1, 15}, Scalar::i32, es); };
  EXPECT_TRUE(whole("mediump int n = int(b); o[0] = (-94 - 1) << n;").anything);
  EXPECT_EQ(whole("const highp int k = -95; mediump int n = int(b); o[0] = k << n;").text(), "-3112960");
}

TEST(Ranges, AComparisonMayPassItsPrecisionOn) {
  const auto number = [](const std::string& body) {
    return range_of("mediump float m = a; " + body, {1}, Scalar::f32, {.language = {true, 320}});
  };
  const Number as_half = Number::of(0.30004883F);
  EXPECT_TRUE(number("o[0] = float(m < 2.0) * 0.3;").admits(as_half));
  EXPECT_FALSE(number("o[0] = float(a < 2.0) * 0.3;").admits(as_half));
  EXPECT_FALSE(number("o[0] = float(m < 2.0) * a * 0.3;").admits(as_half));
  EXPECT_FALSE(number("bool low = m < 2.0; o[0] = float(low) * 0.3;").admits(as_half));
}

TEST(Ranges, ADoubleLiteralMayBeReadAsItsNeighbour) {
  EXPECT_EQ(range_of("o[0] = -2.8646647309384798lf;", {}, Scalar::f64).choices(), 3);
  EXPECT_EQ(range_of("o[0] = 0.375lf;", {}, Scalar::f64).text(), "0.375");
  EXPECT_EQ(range_of("o[0] = 4294967297.0lf;", {}, Scalar::f64).choices(), 1);
}

TEST(Ranges, AnUndefinedConversionMayCancelAgainstTheOneBack) {
  EXPECT_TRUE(range_of("o[0] = float(int(a));", {1e20F}).anything);
  EXPECT_TRUE(range_of("uint n = uint(a); o[0] = double(n);", {-5}, Scalar::f64).anything);
  EXPECT_EQ(range_of("o[0] = float(int(a));", {2.5F}).text(), "2");
  EXPECT_EQ(range_of("o[0] = float(int(a) & 255);", {1e20F}).text(), "[0, 255]");
}

TEST(Ranges, ATermMayCancelAcrossAComparison) {
  EXPECT_EQ(range_of("o[0] = int(a != a + b);", {INFINITY, 2}, Scalar::i32).text(), "[0, 1]");
  EXPECT_EQ(range_of("o[0] = int(a != b);", {INFINITY, INFINITY}, Scalar::i32).text(), "0");
}

TEST(Ranges, TheSignOfAZeroDoubleIsLeftOpen) {
  const std::string body = "double x = double(a) / 3.0; o[0] = unpackDouble2x32(double(b) * (x - x * double(c))).y;";
  EXPECT_TRUE(range_of(body, {1, -3, 1}, Scalar::u32).is_open);
}

TEST(Ranges, TheSignOfAZeroIsLeftOpenInItsBits) {
  EXPECT_TRUE(range_of("o[0] = 3u * floatBitsToUint(a * b);", {-1, 0}, Scalar::u32).is_open);
  EXPECT_TRUE(range_of("o[0] = uint(findMSB(floatBitsToUint(round(a))));", {-0.1F}, Scalar::u32).is_open);
  EXPECT_FALSE(range_of("o[0] = 3u * floatBitsToUint(a / b);", {-1, 3}, Scalar::u32).is_open);
}

TEST(Ranges, TheSideOfTheCutIsLeftOpenForAZeroThatWasComputed) {
  EXPECT_TRUE(range_of("o[0] = atan((a / 3.0 - b / 3.0) * c, c);", {1, 1, -2}).is_open);
  EXPECT_TRUE(range_of("o[0] = atan(a * b, c);", {-1.1F, 1e-42F, -2}).is_open);
  EXPECT_FALSE(range_of("o[0] = atan(a / 3.0 - b / 3.0, c);", {1, 1.0000001F, -2}).is_open);
}

TEST(Ranges, UndefinedConstantsAreNotFolded) {
  for (const char* body : {"o[0] = (ivec2(1) / ivec2(0)).x;", "const int n = 1, z = 0; o[0] = n / z;",
                           "o[0] = 1 << (4 * 8);", "o[0] = 5 % (2 - 2);"}) {
    EXPECT_TRUE(range_of(body, {}, Scalar::i32).anything) << body;
  }
}

TEST(Ranges, CoverRegroupingAndContraction) {
  EXPECT_TRUE(range_of("o[0] = (c + a) + 1.7;", {54.58898F, 0, -54.58898F}).admits(Number::of(1.7000008F)));
  const Allowed error = range_of("float s = a + b; o[0] = b - (s - a);", {1, 0x1p-30F});
  EXPECT_TRUE(error.admits(Number::of(0.0F)) && error.admits(Number::of(0x1p-30F)) && error.only_rounding);
  EXPECT_TRUE(range_of("o[0] = a * b + c;", {0.1F, 10, -1}).admits(Number::of(std::fma(0.1F, 10.0F, -1.0F))));
  EXPECT_TRUE(range_of("o[0] = (a * b) * b;", {0x1p-100F, 0x1p64F}).anything);
  EXPECT_LE(range_of("o[0] = a * b + c;", {0.3F, 0.7F, 0.1F}).choices(), 6);
}

TEST(Ranges, CoverAFactoredSumThatIsRegroupedWithAFurtherFactor) {
  // (a + b) * c overflows.
  for (const std::string sum : {"0.001 * a + 0.001 * b", "a * -0.001 - b * 0.001", "a / 1000.0 + b / 1000.0"}) {
    EXPECT_TRUE(range_of("o[0] = (" + sum + ") * c;", {2e20F, 2e20F, 1e19F}).anything) << sum;
    EXPECT_TRUE(range_of("o[0] = (" + sum + ") / c;", {2e20F, 2e20F, 1e-19F}).anything) << sum;
    EXPECT_FALSE(range_of("o[0] = (" + sum + ") * c;", {2e20F, 2e20F, 1e17F}).anything) << sum;
  }
  // (a + b) * c underflows.
  EXPECT_TRUE(range_of("o[0] = (1e10 * a + 1e10 * b) * c;", {1e-20F, 1e-20F, 1e-20F}).admits(Number::of(0.0F)));
  // The product keeps the sum's sign, and a sum with another term is none.
  EXPECT_FALSE(range_of("o[0] = (a * -0.1 + b * 0.1) * c;", {1, 3, 5}).admits(Number::of(0.999F)));
  EXPECT_FALSE(range_of("o[0] = (0.1 * a + 1.0 + 0.1 * b) * c;", {1, 3, 5}).admits(Number::of(6.999F)));
}

TEST(Ranges, CoverAConstantFactorThatLeavesABuiltin) {
  for (const std::string call : {"atanh(0.6 * a)", "log(2.5 * a)", "asinh(a)", "sinh(0.8 * a)", "0.5 * cosh(a)"}) {
    EXPECT_TRUE(range_of("o[0] = " + call + " * b;", {1, 3.3e38F}).anything) << call;
    EXPECT_FALSE(range_of("o[0] = " + call + " * b;", {1, 1e38F}).anything) << call;
  }
  EXPECT_FALSE(range_of("o[0] = log2(1.9 * a) * b;", {1, 3.3e38F}).anything);
}

TEST(Ranges, CoverAVectorThatMeetsOneMatrixAfterTheOther) {
  for (const std::string product : {"mat2(a) * mat2(b) * vec2(c)", "vec2(c) * (mat2(b) * mat2(a))",
                                    "mat2(a) * mat3x2(1.0) * mat2x3(b) * vec2(c)"}) {
    const std::string body = "o[0] = (" + product + ").x;";
    EXPECT_TRUE(range_of(body, {0.01F, 3e38F, 4}).anything) << product;
    EXPECT_FALSE(range_of(body, {0.01F, 3e37F, 4}).anything) << product;
  }
  // Neither transposed nor in another order.
  EXPECT_EQ(range_of("o[0] = (mat2(a, b, c, 1) * mat2(1, 2, 3, 4) * vec2(1, 8)).x;", {2, 3, 5}).text(), "220");
  EXPECT_EQ(range_of("o[0] = (vec2(1, 8) * (mat2(a, b, c, 1) * mat2(1, 2, 3, 4))).x;", {2, 3, 5}).text(), "52");
}

TEST(Ranges, LetATermCrossAComparisonOfConstants) {
  EXPECT_EQ(range_of("o[0] = int(1.0 - 1.0 < 1e-8);", {}, Scalar::i32).text(), "[0, 1]");
  EXPECT_EQ(range_of("o[0] = int(1e-8 > 1.0 - 1.0);", {}, Scalar::i32).text(), "[0, 1]");
  EXPECT_EQ(range_of("o[0] = int(1.0 - 1.0 < 1e-3);", {}, Scalar::i32).text(), "1");
}

TEST(Ranges, TakeLdexpForAProduct) {
  for (const std::string product : {"ldexp(a * b, 1)", "ldexp(a, -2) * c"}) {
    EXPECT_TRUE(range_of("o[0] = " + product + ";", {3e38F, 0.3F, 2}).anything) << product;
    EXPECT_FALSE(range_of("o[0] = " + product + ";", {1e38F, 0.3F, 2}).anything) << product;
  }
  EXPECT_EQ(range_of("o[0] = ldexp(a, 128);", {0.25F}).text(), "8.507059e+37");
}

TEST(Ranges, CoverASumThatIsMultipliedOutAtTheEndsOfTheFormat) {
  EXPECT_TRUE(range_of("o[0] = (a - 0.1) * b;", {INFINITY, INFINITY}).anything);
  EXPECT_TRUE(range_of("o[0] = (a - c) * b;", {INFINITY, 2, 3e38F}).anything);
  EXPECT_FALSE(range_of("o[0] = (a - c) * b;", {INFINITY, 0.5F, 3e38F}).anything);
  EXPECT_TRUE(range_of("o[0] = (a + 1.0) * b;", {0.6F, 1.8e-38F}).admits(Number::of(1.8e-38F)));
  EXPECT_TRUE(range_of("o[0] = (a + 1.0) * b;", {0.6F, 0x1p-126F}).admits(Number::of(0x1p-126F)));
  EXPECT_TRUE(range_of("mediump float x = a, y = b; o[0] = (x + 1.0) * y;", {0.1F, 0x1p-11F}, Scalar::f32,
                       {.language = {true, 320}})
                  .admits(Number::of(0x1p-11F)));
}

TEST(Ranges, CoverWhatDriversMayChoose) {
  EXPECT_EQ(range_of("o[0] = round(a);", {2.5F}).text(), "[2, 3]");
  EXPECT_EQ(range_of("o[0] = mod(a, b);", {41, 41}).text(), "[0, 41]");
  const Allowed flushed = range_of("o[0] = floatBitsToUint(a * b);", {std::bit_cast<float>(7U), 1}, Scalar::u32);
  EXPECT_TRUE(flushed.admits(Number::of(0U)) && flushed.admits(Number::of(7U)) && !flushed.admits(Number::of(99U)));
  EXPECT_EQ(range_of("o[0] = float(!(a >= b));", {NAN, 1}).text(), "[0, 1]");
  EXPECT_TRUE(range_of("o[0] = tanh(a);", {100}).anything);
}

TEST(Ranges, ZeroIsOrdinaryInput) {
  EXPECT_EQ(range_of("o[0] = sqrt(a) + pow(a, 2.2) + exp(b - 1.0);", {0, -INFINITY}).text(), "0");
  EXPECT_LT(range_of("o[0] = distance(vec2(a, b), vec2(a, b));", {0.3F, 0.7F}).high.to_double(), 1e-6);
}

TEST(Ranges, HoldProductsOfDoublesThatUnderflow) {
  const Allowed sum =
      range_of("double least = ldexp(double(a), -1074); o[0] = fma(least, double(b), least);", {1, 0.5F}, Scalar::f64);
  EXPECT_TRUE(sum.admits(Number::of(0.0)) && sum.admits(Number::of(0x1p-1073)));
}

TEST(Ranges, CertainResultsBesideUncertainOnesCountAsComputed) {
  TestKernel kernel(
      R"(layout(local_size_x = 2) in; layout(std430) buffer I { float x[]; }; layout(std430) buffer O { int o[]; };
    void main() { uint t = gl_LocalInvocationID.x; o[t] = int(x[t] / 3.0 < 1.0); })");
  const AllowedRanges ranges(kernel.input(std::vector{3.0F, 1.0F}).output(2).job);
  EXPECT_EQ(ranges.at({1, 0, Scalar::i32}).text(), "[0, 1]");
  EXPECT_TRUE(ranges.at({1, 4, Scalar::i32}).computed);
}

TEST(Ranges, FollowPrecisionAndType) {
  const Allowed mediump =
      range_of("mediump float h = a; o[0] = h * h;", {0.3F}, Scalar::f32, {.language = {true, 320}});
  EXPECT_TRUE(mediump.admits(Number::of(0.0902F)) && !mediump.admits(Number::of(0.091F)));
  EXPECT_EQ(mediump.authority, references::Authority::deqp);
  const Allowed wide = range_of("o[0] = double(a) / double(b) + 0.1lf;", {1, 3}, Scalar::f64);
  EXPECT_LE(wide.choices(), 32);
  EXPECT_EQ(wide.authority, references::Authority::policy);
}

TEST(Ranges, HoldWhatRandomKernelsFound) {
  const Target es{.language = {true, 320}};
  EXPECT_TRUE(range_of("o[0] = a * b;", {NAN, 0}).anything);
  EXPECT_TRUE(range_of("mediump float h = a; o[0] = sin(h);", {-3.03503466F}, Scalar::f32, es)
                  .admits(Number::of(-0.10559082F)));
  EXPECT_TRUE(range_of("mediump int h = int(a), n = int(b); o[0] = h >> n;", {50, 16}, Scalar::i32, es).anything);
  EXPECT_EQ(range_of("mediump int h = int(a), n = int(b); o[0] = h >> n;", {50, 15}, Scalar::i32, es).text(), "0");
  EXPECT_TRUE(range_of("o[0] = unpackHalf2x16(1u).x;", {}).admits(Number::of(0.0F)));
  // The code may be any from 0 to 0x8001, as far as an interval tells.
  EXPECT_TRUE(
      range_of("o[0] = unpackHalf2x16((uint(a / b * 1e9) * 77u) % 0x8002u).x;", {1, 3}).admits(Number::of(40.0F)));
}

TEST(Ranges, UncertainBranchesRunBothSides) {
  EXPECT_EQ(range_of("float r = 7.0; if (a / b < 1.0) r = 5.0; o[0] = r;", {3, 3}).text(), "[5, 7]");
  EXPECT_EQ(range_of("if (a / b < 1.0) o[0] = 5.0; else o[0] = 7.0;", {3, 3}).text(), "[5, 7]");
  EXPECT_EQ(range_of("if (a / b >= 1.0) o[0] = 5.0;", {3, 3}).written, Allowed::Written::maybe);
  const Allowed root = range_of("float d = a / b - 1.0; o[0] = d > 0.0 ? sqrt(d) : 0.0;", {3, 3});
  EXPECT_TRUE(!root.anything && root.high.to_double() < 1e-3);
}

// The example in paths.hpp, on one lane and on several, of which only some fork.
TEST(Ranges, ASpeculativePathWidensRangesAndLeavesThePlainValues) {
  const std::string source = R"(
    layout(std430) buffer I { float inputs[]; }; layout(std430) buffer O { ivec4 outputs[]; };
    #define o outputs[gl_LocalInvocationIndex]
    void main() {
      float a = inputs[gl_LocalInvocationIndex], b = inputs[0];
      int r = 7;
      o[1] = 9;
      float q = a / b;
      if (q < 1.0) {
        r = int(q);
        o[1] = 4;
      }
      o[0] = r;
    })";
  struct Lane {
    float a;
    std::string first, second;
  };
  const std::vector<Lane> lanes{{3, "[0, 7]", "[4, 9]"}, {6, "7", "9"}, {1, "0", "4"}, {3, "[0, 7]", "[4, 9]"}};
  for (const std::size_t count : {std::size_t{1}, lanes.size()}) {
    std::vector<float> inputs(count);
    for (std::size_t i = 0; i < count; ++i) inputs[i] = lanes[i].a;
    TestKernel kernel("layout(local_size_x = " + std::to_string(count) + ") in;" + source);
    const AllowedRanges ranges(kernel.input(inputs).output(4 * count).job);
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_EQ(ranges.at({1, 16 * i, Scalar::i32}).text(), lanes[i].first) << i << " of " << count;
      EXPECT_EQ(ranges.at({1, (16 * i) + 4, Scalar::i32}).text(), lanes[i].second) << i << " of " << count;
    }
    const std::string followed = explain(kernel.job, {1, 0, Scalar::i32});
    EXPECT_THAT(followed, HasSubstr("o[0] = r;\n    7 in [0, 7]"));
  }
}

TEST(Ranges, LoopsThatOnlyRangesKeepAliveAreCutOff) {
  EXPECT_EQ(range_of("int n = 0; for (float x = a; x < 1.0; x += a) ++n; o[0] = n;", {0.1F}, Scalar::i32).text(),
            "[9, 10]");
  EXPECT_TRUE(range_of("float x = a; int n = 0; while (x / b != 1.0) ++n; o[0] = n;", {3, 3}, Scalar::i32).anything);
}

TEST(Ranges, UncertainIndicesJoinTheirPlaces) {
  EXPECT_EQ(range_of("float t[3] = float[](10.0, 20.0, 30.0); o[0] = t[int(a / b)];", {3, 3}).text(), "[10, 20]");
  const std::string histogram =
      "for (int i = 0; i < 4; ++i) o[i] = 0u; atomicAdd(o[int(a / b)], 1u); atomicAdd(o[int(c)], 1u);";
  EXPECT_EQ(range_of(histogram, {3, 3, 0.5F}, Scalar::u32).text(), "[1, 2]");
}

TEST(Ranges, PackedWordsKeepARangeForEachField) {
  for (const char* packing : {"packUnorm4x8(vec4(a, b, a, 1.0))",
                              "uint(round(a * 255.0)) | 51u << 8 | uint(round(a * 255.0)) << 16 | 0xff000000u"}) {
    const Allowed word = range_of(std::string("o[0] = ") + packing + ";", {0.5F, 0.2F}, Scalar::u32);
    EXPECT_TRUE(word.admits(Number::of(0xff7f3380U)) && word.admits(Number::of(0xff80337fU))) << word.text();
    EXPECT_FALSE(word.admits(Number::of(0xff7f3480U)));
    EXPECT_EQ(word.choices(), 2);
  }
}

TEST(Ranges, NameWhereTheWidthJumps) {
  const AllowedRanges noise(kernel_of("float s = sin(a) * 50000.0;\no[0] = fract(s) * 2.0;", {2}).job);
  const analysis::Finding finding = noise.instability(noise.at({1, 0})).value().warning;
  EXPECT_EQ(finding.builtin, "fract");
  EXPECT_EQ(finding.line, 3);
  EXPECT_THAT(AllowedRanges(kernel_of("o[0] = acos(a / b);", {3, 3}).job).warnings().at(0).message,
              HasSubstr("`acos`"));
  EXPECT_TRUE(AllowedRanges(kernel_of("o[0] = mix(0.0, acos(a / b), c > 0.0);", {3, 3}).job).warnings().empty());
}

TEST(Ranges, UndefinedValuesMayBeAnything) {
  EXPECT_TRUE(range_of("float x; o[0] = x + a;", {}).anything);
  EXPECT_TRUE(range_of("o[0] = int(a) % int(b);", {-7, 3}, Scalar::i32).anything);
}

TEST(Ranges, AreTheSameOnManyLanesAsOnOne) {
  const std::vector<float> values{0,     -0.0F, 1,        -2,  0.1F, 3e-41F, 1e-30F, -7.25F,
                                  1e30F, 3e38F, INFINITY, NAN, 1000, 0.3F,   -0.3F,  41};
  const auto ranges_of = [&](const std::string& index, std::uint32_t groups) {
    TestKernel kernel("layout(local_size_x = " + std::to_string(groups == 1 ? 1 : 16) + R"() in;
      layout(std430) buffer I { float x[]; }; layout(std430) buffer O { vec4 o[]; };
      void main() { )" + index +
                          R"( { float a = x[i % 16u], b = x[i / 16u], d = a - b;
        o[i] = vec4(a * b + a, d * d, (a + 0.5) * b * 4.0, a * 3.0 - d); } })",
                      {}, groups);
    return AllowedRanges(kernel.input(values).output(1024).job);
  };
  const AllowedRanges one = ranges_of("for (uint i = 0u; i < 256u; ++i)", 1);
  const AllowedRanges many = ranges_of("uint i = gl_GlobalInvocationID.x;", 16);
  for (std::uint64_t offset = 0; offset < 4096; offset += 4) {
    const Allowed a = one.at({1, offset});
    const Allowed b = many.at({1, offset});
    EXPECT_TRUE(a.anything == b.anything &&
                (a.anything || (a.admits(b.low) && a.admits(b.high) && b.admits(a.low) && b.admits(a.high))))
        << offset / 4 << ": " << a.text() << " and " << b.text();
  }
}

TEST(Explain, ShowsTheLinesThatFedAnElement) {
  const std::string text = explain(
      kernel_of("\nfloat s = sin(a);\nfloat other = b * 3.0; o[1] = other;\no[0] = s * 2.0;", {1, 2}).job, {1, 0});
  EXPECT_THAT(text, HasSubstr("test.comp:3: float s = sin(a);\n    0.84147096 in [0.84"));
  EXPECT_THAT(text, HasSubstr("most of the width comes from `sin` (test.comp:3); by dEQP"));
  EXPECT_THAT(text, testing::Not(HasSubstr("other")));
}

}  // namespace
}  // namespace glparity::ranges
