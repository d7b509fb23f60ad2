#include <fmt/format.h>

#include "tools/tests/kernel_fixture.hpp"

// Faults from public bug reports, each cut down to a small input, and what glparity must say about them.

namespace glparity::cli {

namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Hazards = KernelTest;

TEST_F(Hazards, PowOfANegativeBase) {
  expect(eval("'pow(x, y)' x=-2 y=2"), "kernel", "domain");
  expect(eval("'pow(x, 2.0)' x=-2"), "kernel", "domain");
  expect_clean(eval("'pow(abs(x), 2.0)' x=-2"));
}

TEST_F(Hazards, AtanAtTheOrigin) {
  expect(eval("'atan(y, x)' y=0 x=0"), "kernel", "domain");
  expect_clean(eval("'atan(y, x)' y=1 x=1"));
}

TEST_F(Hazards, SmoothstepWithReversedEdgesCanBeAllowedAlone) {
  const Kernel reversed{
      .body = "o[0] = smoothstep(x[0], x[1], x[2]);", .x = "[1, 0, 0.25]", .check = "equals = [0.84375]\nulp = 8"};
  expect(run(reversed), "kernel", "domain");
  expect(run(reversed, "--on cpu,gl4.5 --allow domain:smoothstep"), "pass", "domain");
  expect(run(reversed, "--on cpu --allow domain@k.comp:7"), "pass", "domain");
  expect(run(reversed, "--on cpu --allow domain:pow"), "kernel", "domain");
  expect_clean(run(reversed, "--on cpu --no-findings"));
  expect(run({.body = reversed.body, .x = reversed.x}, "--on cpu --allow domain"), "inconclusive", "domain");
  expect_clean(run({.body = reversed.body, .x = "[0, 1, 0.25]"}));
}

TEST_F(Hazards, TanhWhoseFormulaOverflows) {
  expect(run({.body = "o[0] = tanh(x[0]);", .x = "[100]"}), "inconclusive", "unstable");
  expect_clean(run({.body = "o[0] = tanh(x[0]);", .x = "[1]"}));
}

TEST_F(Hazards, ModOfAMultiple) {
  const Run result = eval("'mod(x, y)' x=41 y=41");
  expect_allowed(result, 0, 41);
  expect(result, "pass", "unstable");
  expect_clean(eval("'mod(x, y)' x=50 y=41"));
}

TEST_F(Hazards, RoundOfATie) {
  expect_allowed(eval("'round(x)' x=2.5"), 2, 3);
  EXPECT_THAT(run({.body = "o[0] = round(x[0]);", .x = "[2.5]", .check = "equals = [3]"}).verdicts(), Each("pass"));
  EXPECT_THAT(run({.body = "o[0] = roundEven(x[0]);", .x = "[2.5]", .check = "equals = [3]"}).verdicts(),
              Each("reference"));
}

TEST_F(Hazards, NoiseFromSineIsInconclusiveAndGetsNoTolerance) {
  const Run result = run({.body = "float s = sin(x[0]) * 50000.0;\no[0] = fract(s);", .x = "[2]"});
  expect(result, "inconclusive", "unstable");
  EXPECT_EQ(result.on("gl4.5").findings.at(0).line, body_line + 1);
  EXPECT_THAT(result.out, AllOf(Not(HasSubstr("abs =")), Not(HasSubstr("ulp ="))));
  // Far from zero the sine itself is already unbounded.
  const Run hash = run({.body = "o[0] = fract(sin(x[0] * 12.9898 + 78.233) * 43758.5453);", .x = "[2]"}, "--on gl4.5");
  EXPECT_THAT(hash.on("gl4.5").advice, ElementsAre(HasSubstr("integer hash")));
}

TEST_F(Hazards, TheErrorTermOfASumNeedsPrecise) {
  if (!has_es()) GTEST_SKIP() << "this llvmpipe has no ES";
  Kernel two_sum{.body = "float s = x[0] + x[1]; float e = x[1] - (s - x[0]); o[0] = e;",
                 .x = "[1, 9.313225746154785e-10]",
                 .check = "equals = { bits = [0x30800000] }\nexact = true"};
  const Run result = run(two_sum);
  EXPECT_THAT(result.verdicts(), ElementsAre("pass", "tolerance", "tolerance")) << result.out;
  EXPECT_THAT(result.on("gles3.1").advice, Contains(AllOf(HasSubstr("`precise`"), HasSubstr("GL_EXT_gpu_shader5"))));
  two_sum.body = "precise float s = x[0] + x[1]; precise float e = x[1] - (s - x[0]); o[0] = e;";
  // GLSL does not say which way a sum rounds, and this trick needs the nearest.
  const Run guarded = run(two_sum, "--on cpu,gles3.2,gl4.5");
  expect(guarded, "pass", "fragile");
  EXPECT_THAT(guarded.on("cpu").findings.at(0).message, HasSubstr("rounded to its other neighbour"));
}

TEST_F(Hazards, ASubnormalMayBeFlushed) {
  expect_allowed(eval("'floatBitsToUint(uintBitsToFloat(u) * k)' u=7u k=1"), 0, 7);
}

TEST_F(Hazards, MediumpOverflowsEvenWithNoEsDriver) {
  const std::string body = "{} vec2 v = vec2(x[0], x[1]); o[0] = length(v);";
  expect(run({.body = fmt::format(fmt::runtime(body), "mediump"), .x = "[300, 400]"}, "--on cpu"), "kernel",
         "mediump-range");
  expect(run({.body = fmt::format(fmt::runtime(body), "mediump"), .x = "[300, 400]"}), "kernel", "mediump-range");
  expect_clean(run({.body = fmt::format(fmt::runtime(body), "highp"), .x = "[300, 400]"}));
}

TEST_F(Hazards, FindMsbIsLowp) {
  expect(run({.body = "o[0] = 1 << findMSB(x[0]);", .x = "[1048576]", .type = "int"}), "kernel", "mediump-range");
  expect_clean(run({.body = "highp int one = 1; o[0] = one << findMSB(x[0]);", .x = "[1048576]", .type = "int"}));
}

TEST_F(Hazards, ConstantsAreFoldedInSinglePrecision) {
  expect_clean(run({.body = "o[0] = x[0] * (1.0 - 0.999);", .check = "equals = [0.000999987]"}));
  expect_clean(run({.body = "o[0] = x[0] * (1.0 - 0.999);", .check = "exact = true"}));
}

TEST_F(Hazards, AnImplicitConversionFailsOnEsAtItsLine) {
  if (!has_es()) GTEST_SKIP() << "this llvmpipe has no ES";
  const Run result = run({.body = "o[0] = x[0] * 2;"});
  EXPECT_THAT(result.verdicts(), ElementsAre("pass", "kernel", "pass")) << result.out;
  EXPECT_THAT(result.on("gles3.1").message, HasSubstr("k.comp:7"));
  EXPECT_THAT(kinds(result.on("cpu")), ElementsAre("portability"));
}

TEST_F(Hazards, UndefinedIntegerOperations) {
  for (const char* arguments :
       {"'a % b' a=-7i b=3i", "'a / b' a=7i b=0i", "'a / b' a=-2147483648i b=-1i", "'(1u << n) - 1u' n=32u"}) {
    expect(eval(arguments), "kernel", "integer");
  }
  expect_clean(eval("'a % b + a / b + (1 << b)' a=7i b=3i"));
}

TEST_F(Hazards, DefinedIntegerOperationsThatLookSuspect) {
  expect_clean(run({.body = "o[0] = bitfieldExtract(x[0], 0, 32);",
                    .x = "[0xdeadbeef]",
                    .type = "uint",
                    .check = "equals = [0xdeadbeef]"}));
  expect_clean(run({.body = "o[0] = x[0] * 747796405u;",
                    .x = "[8]",
                    .type = "uint",
                    .check = "equals = [1687403944]",
                    .version = "#version 430"},
                   "--on cpu,gl4.3"));
}

TEST_F(Hazards, PackedTriplesArePadded) {
  const std::string triples = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]";
  expect_clean(run({.body = "o[t] = x[t].zyx;",
                    .x = triples,
                    .type = "vec3",
                    .invocations = 4,
                    .check = "equals = [3, 2, 1, 6, 5, 4, 9, 8, 7, 12, 11, 10]"}));
}

TEST_F(Hazards, SharedMemoryNeedsABarrier) {
  const auto exchange = [](const std::string& between, const std::string& version = "") {
    return Kernel{.body = "s[t] = t;\n" + between + "\no[t] = s[t ^ 1u];",
                  .type = "uint",
                  .invocations = 64,
                  .version = version,
                  .declarations = "shared uint s[64];"};
  };
  const Run race = run(exchange(""));
  expect(race, "kernel", "race");
  EXPECT_THAT(race.on("cpu").message,
              AllOf(HasSubstr("invocation 0"), HasSubstr("invocation 1"), HasSubstr("7"), HasSubstr("9")));
  expect(run(exchange("barrier();", "#version 310 es"), has_es() ? "--on cpu,gles3.1" : "--on cpu"), "pass",
         "portability");
  expect_clean(run(exchange("memoryBarrierShared(); barrier();")));
  expect(run(exchange("if (t < 32u) barrier();")), "kernel", "barrier-divergence");
}

TEST_F(Hazards, AnUninitializedSum) {
  expect(run({.body = "float acc; for (int i = 0; i < 2; ++i) acc += x[i]; o[0] = acc;", .x = "[1, 2]"}), "kernel",
         "uninitialized");
  expect_clean(run({.body = "float acc = 0.0; for (int i = 0; i < 2; ++i) acc += x[i]; o[0] = acc;", .x = "[1, 2]"}));
}

TEST_F(Hazards, AnIndexPastTheEnd) {
  const Run result = run({.body = "o[0] = x[x[0]];", .x = "[4, 1, 2, 3]", .type = "int"});
  expect(result, "kernel", "out-of-bounds");
  EXPECT_THAT(result.on("gl4.5").message, testing::ContainsRegex("4.*length.*4"));
  expect_clean(run({.body = "o[0] = x[x[0]];", .x = "[3, 1, 2, 3]", .type = "int"}));
}

TEST_F(Hazards, AnAssumedSubgroupSize) {
  const Run result = run({.body = "o[t] = subgroupAdd(1u);",
                          .type = "uint",
                          .invocations = 64,
                          .version = "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require"},
                         "--on cpu");
  expect(result, "pass", "subgroup-size");
}

TEST_F(Hazards, AppendingDependsOnTheOrderOfAtomics) {
  Kernel append{.body = "o[atomicAdd(x[0], 1u)] = t;", .x = "[0]", .type = "uint", .invocations = 64};
  const Run result = run(append, "--on cpu");
  expect(result, "pass", "order-dependent");
  EXPECT_THAT(result.out, HasSubstr("`unordered = true`"));
  append.check = "equals = { range = { start = 63, step = -1, count = 64 } }\nunordered = true";
  expect_clean(run(append));
}

TEST_F(Hazards, LlvmpipeEndsLongLoops) {
  const std::string loop = "for (uint i = 0u; i < x[0]; ++i) h = h * 3u + i;\n";
  const auto loops = [&](const std::string& text, const std::string& turns) {
    return run({.body = "uint h = 1u;\n" + text + "o[0] = h;", .x = turns, .type = "uint"}, "--on cpu,gl4.5");
  };
  for (const Run& result : {loops(loop, "[100000]"), loops(loop + loop, "[40000]")}) {
    if (result.on("gl4.5").driver.find("Mesa 22.") == std::string::npos) GTEST_SKIP() << "this llvmpipe has no budget";
    EXPECT_THAT(result.verdicts(), ElementsAre("pass", "limit")) << result.out;
    EXPECT_THAT(result.on("gl4.5").message, HasSubstr("65535"));
  }
  expect_clean(loops(loop, "[60000]"));
}

TEST_F(Hazards, UndefinedValuesThatGoNowhereAreNoFindings) {
  expect_clean(eval("'x > 0.0 ? log(x) : 0.0' x=-1"));
  expect_clean(eval("'mix(0.0, sqrt(x), x >= 0.0)' x=-1"));
  expect_clean(run({.body = "o[0] = 1u; atomicAdd(x[0], t);", .x = "[0]", .type = "uint", .invocations = 64}));
}

}  // namespace
}  // namespace glparity::cli
