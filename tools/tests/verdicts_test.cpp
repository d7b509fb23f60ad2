#include <fmt/format.h>

#include <regex>

#include "tools/tests/kernel_fixture.hpp"

// What must not pass, who must not be blamed, and what the messages must say.

namespace glparity::cli {

using model::Result;

namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using WrongPass = KernelTest;
using WrongBlame = KernelTest;
using Messages = KernelTest;

TEST_F(WrongPass, ANanThatIsMadeAndStored) {
  const Run made = run({.body = "o[t] = x[t] / (x[t] + x[t]);", .x = "[0, 1, 2, 3]", .invocations = 4});
  expect(made, "kernel", "nan");
  EXPECT_THAT(made.on("cpu").message, AllOf(HasSubstr("0 / 0"), HasSubstr("k.comp:7")));
  EXPECT_THAT(kinds(made.on("cpu")), ElementsAre("nan"));
  expect(run({.body = "float big = exp(x[t]); o[t] = big - big * 0.5;", .x = "[1, 100]", .invocations = 2}), "kernel",
         "nan");
}

TEST_F(WrongPass, ButNotOneThatIsAskedForOrHandled) {
  const Run asked = run({.body = "o[t] = x[t] / (x[t] + x[t]);",
                         .x = "[0, 1, 2]",
                         .invocations = 3,
                         .check = "equals = [nan, 0.5, 0.5]"});
  EXPECT_THAT(asked.verdicts(), Each("pass")) << asked.out;
  expect_clean(
      run({.body = "float q = 1.0 / x[t] * x[t]; o[t] = x[t] == 0.0 ? 1.0 : q;", .x = "[0, 1]", .invocations = 2}));
  const Run marker =
      run({.body = "o[t] = x[t] < 0.0 ? uintBitsToFloat(0x7fc00000u) : x[t];", .x = "[-1, 1, 2]", .invocations = 3});
  EXPECT_THAT(marker.verdicts(), Each("pass")) << marker.out;
}

TEST_F(WrongPass, AnInfinityWhereTheReferenceHasANumber) {
  const Run overflow = run(
      {.body = "o[t] = log(exp(x[t]));", .x = "[1, 2, 3, 100]", .invocations = 4, .check = "equals = [1, 2, 3, 100]"},
      "--on cpu");
  EXPECT_THAT(overflow.verdicts(), ElementsAre("kernel")) << overflow.out;
}

TEST_F(WrongPass, AVariableKeepsNothingFromAnEarlierTurnOrCall) {
  expect(
      run({.body = "float s = 0.0; for (int k = 0; k < 2; ++k) { float w; if (k == 0) w = x[t]; s += w; } o[t] = s;"}),
      "kernel", "uninitialized");
  expect(run({.body = "float s = 0.0; for (int k = 0; k < 2; ++k) s += pick(k); o[t] = s;",
              .declarations = "float pick(int k) { float a[2]; a[k] = x[0]; return a[int(x[0]) - 1]; }"}),
         "kernel", "uninitialized");
  expect_clean(run({.body = "float s = 0.0; for (int k = 0; k < 2; ++k) { float w; w = x[t]; s += w; } o[t] = s;"}));
}

TEST_F(WrongPass, AWeakCheckWarnsAndCanBeDenied) {
  const Kernel loose{.body = "o[t] = 0.5 * x[t];", .x = "[1e-6]", .check = "equals = [1e-6]\nabs = 1e-5"};
  expect(run(loose), "pass", "weak-check");
  expect(run(loose, "--on cpu --deny weak-check"), "tolerance", "weak-check");
  expect_clean(run({.body = "o[t] = 0.0 * x[t];", .check = "equals = [0]\nabs = 1e-5"}));

  std::string blind = contents("k.toml");
  blind.replace(blind.find("buffer = 'o'"), std::string::npos, "buffer = 'x'\nequals = [1]\n");
  folder.write("k.toml", blind);
  expect(judged("run k.toml --on cpu"), "pass", "weak-check");
  folder.write("k.toml", "deny = 'weak-check'\n" + blind);
  EXPECT_EQ(judged("run k.toml --on cpu").exit_code, 1);
  EXPECT_EQ(judged("run k.toml --on cpu --allow weak-check").exit_code, 0);
}

TEST_F(WrongPass, UndefinedInputsInsideTheBoundsOfAFunction) {
  const auto function = [&](const std::string& lines) {
    folder.write("f.toml", "[function]\ncall = 'sqrt(x)'\ncount = 2000\n" + lines);
    return judged("run f.toml " + three_backends());
  };
  const Run some = function("inputs.x = { min = -1e-30, max = 1 }");
  expect(some, "pass", "domain");
  EXPECT_THAT(some.out, AllOf(HasSubstr("f.toml:2"), HasSubstr("x = -"), HasSubstr(" times)")));
  expect(function("inputs.x = { min = -1, max = 1e-30 }"), "inconclusive", "domain");
  expect(function("inputs.x = { min = -1, max = 1e-30 }\nulp = 4"), "inconclusive", "domain");
  expect(function("inputs.x = { min = -1e-30, max = 1 }\nagainst = 'sqrt(abs(x))'"), "kernel", "domain");
  expect_clean(function("inputs.x = {}"));
}

TEST_F(WrongPass, TheLineAndTheSummaryCountWhatWasNotChecked) {
  const Kernel partial{.body = "if (t < 3u) o[t] = sin(x[t]);", .x = "[1, 0.5, 1e6, 0, 0]", .invocations = 5};
  EXPECT_THAT(run(partial, "--on cpu").out, HasSubstr("(2 judged, 1 unjudged, 2 not written)"));
  const Run quiet = run(partial, "--on cpu -q");
  EXPECT_EQ(quiet.out, "values in 1 result: 1 unjudged, 2 not written\n1 pass\n");
  EXPECT_EQ(quiet.on("cpu").unwritten, 2);
}

TEST_F(WrongBlame, ZeroIsAValueInEveryImageFormat) {
  for (const std::string format :
       {"rgba8", "rgba8_snorm", "rgba16f", "rgba32f", "rgb10_a2", "r11f_g11f_b10f", "rg16", "rgba8ui", "r16i"}) {
    const std::string kind = format.ends_with("ui") ? "u" : format.ends_with('i') ? "i" : "";
    folder.write(
        format + ".toml",
        fmt::format(
            "[buffer.x]\nvalues = [0, 0.001, 1, 0]\n[image.o]\nsize = [5, 1]\n[[dispatch]]\ngroups = 4\n"
            "source = '''#version 450\nlayout(local_size_x = 1) in;\nlayout(std430) buffer X {{ float x[]; }};\n"
            "layout({0}) writeonly uniform {1}image2D o;\n"
            "void main() {{ uint t = gl_WorkGroupID.x; imageStore(o, ivec2(t, 0), {1}vec4(x[t] * x[t])); }}'''",
            format, kind));
  }
  const Run all = judged("run . --on cpu,gl4.5");
  EXPECT_THAT(all.verdicts(), Each("pass")) << all.out;
  for (const Result& result : all.report.results)
    EXPECT_EQ(result.judged + result.unjudged, 4 * result.unwritten) << result.name();
}

TEST_F(WrongBlame, ASmallFloatChannelClampsOnlyFiniteValues) {
  folder.write("k.toml",
               "[buffer.x]\nvalues = [inf, 1e9, -inf]\n[image.o]\nsize = [1, 1]\n[[dispatch]]\ngroups = 1\n"
               "source = '''#version 450\nlayout(local_size_x = 1) in;\nlayout(std430) buffer X { float x[]; };\n"
               "layout(r11f_g11f_b10f) writeonly uniform image2D o;\n"
               "void main() { imageStore(o, ivec2(0), vec4(x[0], x[1], x[2], 0.0)); }'''\n"
               "[[check]]\nimage = 'o'\nequals = [inf, 65024, 0]\n");
  expect_clean(judged("run k.toml --on cpu,gl4.5"));
}

TEST_F(WrongBlame, ACompilerMayFactorExpandAndMoveConstants) {
  expect_allowed(eval("'x + 2.0 > 2.0000001' x=1e-7"), 1, 1);
  expect_allowed(eval("'x - 1.0 < 1e-8' x=1"), 0, 1);
  expect(eval("'0.25 * a - b * 0.25' a=3e38 b=-3e38"), "pass", "unstable");
  expect(eval("'(2.0 - a) * b' a=1 b=inf"), "pass", "unstable");
  expect_clean(eval("'0.25 * a - b * 0.5' a=3e38 b=-3e38"));
  // Where no such form exists, nothing is wider.
  for (const char* const exact : {"'x < 1e-8' x=1e-8", "'x - 1.0 < 0.5' x=1.5", "'a * b' a=1 b=inf"}) {
    const model::Component value = eval(exact).on("cpu").components.at(0);
    EXPECT_EQ(value.low, value.high) << exact;
  }
}

TEST_F(WrongBlame, HalvesKeepTheirZero) {
  const Run both = eval("'unpackHalf2x16(packHalf2x16(v * w))' 'v=vec2(0,1)' w=-1");
  EXPECT_THAT(both.verdicts(), Each("pass"));
  EXPECT_EQ(both.on("cpu").components.at(0).high.to_double(), 0);
  EXPECT_EQ(both.on("cpu").components.at(1).allowed, "-1");
}

TEST_F(WrongBlame, AReferenceMayComeFromDigitsThatTheInputLost) {
  const Kernel kernel{.body = "precise float d = x[t] - 1.0; o[t] = d;",
                      .x = "[1.0000123456789]",
                      .check = "equals = [0.0000123456789]",
                      .version = "#version 450"};
  EXPECT_THAT(run(kernel, "--on cpu,gl4.5").verdicts(), Each("pass"));
  Kernel exact_input = kernel;
  exact_input.x = "[1.0000123977661133]";
  EXPECT_THAT(run(exact_input, "--on cpu").verdicts(), Each("reference"));
}

TEST_F(WrongBlame, OperandsInAnyOrder) {
  Kernel kernel{.body = "uint s = x[t]; o[t] = s * 3u + bump(s); o[t] += s - bump(s);",
                .x = "[5]",
                .type = "uint",
                .declarations = "uint bump(inout uint s) { s += 7u; return s; }"};
  expect(run(kernel), "pass", "portability");
  kernel.body = "uint s = x[t]; uint first = bump(s); o[t] = s - first;";
  expect_clean(run(kernel));
}

TEST_F(WrongBlame, NoDriverGetsAnUndefinedIndex) {
  const Run wild = run({.body = "tile[t / x[0]] = t; memoryBarrierShared(); barrier(); o[t] = tile[0];",
                        .x = "[0]",
                        .type = "uint",
                        .invocations = 8,
                        .declarations = "shared uint tile[8];"});
  EXPECT_THAT(wild.verdicts(), Each("kernel"));
  EXPECT_THAT(kinds(wild.on("gl4.5")), ElementsAre("integer"));
  EXPECT_EQ(wild.on("gl4.5").judged + wild.on("gl4.5").unjudged, 0);
}

TEST_F(WrongBlame, ASweepKnowsOfFoldedConstantsAndOfLongLoops) {
  folder.write("lib.glsl",
               "const float two = 2.0;\n"
               "float folded(float x) { float a[int(two)]; a[1] = x; return a[1] * (1.0 - 0.9999); }\n"
               "uint turns(uint n) { uint h = n; for (uint i = 0u; i < n; ++i) h = h * 5u + (h >> 7); return h; }\n");
  EXPECT_THAT(judged("sweep 'folded(x)' --include lib.glsl --range 1:1 --on gl4.5").verdicts(),
              Not(Contains("driver")));
  EXPECT_THAT(judged("sweep 'turns(n)' --include lib.glsl --range 30000:30010 --on gl4.5").verdicts(),
              ElementsAre("pass"));
}

TEST_F(Messages, EachWideRangeNamesItsCauseAndCure) {
  folder.write("lib.glsl",
               "float climb(mediump float x) { while (x < 40.0) x += 0.01; return x; }\n"
               "float lobe(float a, float n) { float d = 1.0 + (a - 1.0) * n * n; return a / (d * d); }\n");
  const std::vector<std::array<const char*, 3>> rows{
      {"'tanh(x)' x=-60", "exp(2x)", "Clamp"},
      {"'max(x, -65504.0)' x=mediump:1", "the constant", "65504"},
      {"'lobe(a, n)' a=1e-9 n=1 --include lib.glsl", "cancellation", "divisor"},
      {"'climb(x)' x=mediump:39 --include lib.glsl", "mediump", "stall"},
      {"'fract(p * 700.0)' p=mediump:0.9", "mediump", "highp"},
      {"'uintBitsToFloat(9u) * k' k=1e30", "subnormal", "for 0"},
      {"'min(n, 1.0)' n=nan", "need not handle NaN", "`min`"},
      {"'round(x)' x=-3.5", "tie", "roundEven"},
      {"'cos(x)' x=30000", "no bound", "Reduce"},
  };
  if (!has_es()) GTEST_SKIP() << "mediump needs an ES profile";
  for (const auto& [question, cause, cure] : rows) {
    EXPECT_THAT(judged(fmt::format("eval {} --on gles3.1", question)).out,
                AllOf(HasSubstr(cause), HasSubstr(cure), Not(HasSubstr("glparity_"))));
  }
}

TEST_F(Messages, ALoopThatMayStallIsNamedBeforeADriverHasIt) {
  const Kernel climb{.body = "mediump float s = x[t]; while (s < 40.0) s += 0.01; o[t] = s;",
                     .x = "[39]",
                     .check = "abs = 2",
                     .version = "#version 310 es"};
  expect(run(climb, "--on cpu"), "pass", "unstable");
  const Run denied = run(climb, "--on cpu --deny unstable");
  EXPECT_THAT(denied.on("cpu").message, HasSubstr("stall"));
  EXPECT_EQ(denied.on("cpu").judged, 0);
}

TEST_F(Messages, ResultsThatAgreeArePrintedOnce) {
  const Run both = run({.body = "o[t] = x[t];", .check = "equals = [2]"}, "--on cpu,gl4.3,gl4.5");
  EXPECT_THAT(both.out, AllOf(HasSubstr("FAIL  k  cpu,gl4.3,gl4.5  reference\n"), HasSubstr("3 fail (reference)")));
  EXPECT_EQ(both.out.find("FAIL"), both.out.rfind("FAIL"));
}

/// Every check that the advice of a failure spells out or describes.
std::vector<std::string> advised_tolerances(const Result& result) {
  static const std::regex tolerance("(ulp|abs) = [0-9.e+-]*[0-9]");
  std::vector<std::string> found;
  for (const std::string& advice : result.advice) {
    found.insert(found.end(), std::sregex_token_iterator(advice.begin(), advice.end(), tolerance), {});
    if (advice.starts_with("without a tolerance")) found.emplace_back();
  }
  return found;
}

TEST_F(Messages, AnAdvisedTolerancePassesTheKernelAndFailsItsFaultyTwin) {
  struct Row {
    std::string value;
    std::string x;
    std::string equals;
  };
  const std::vector<Row> rows{
      {"exp(x[t])", "[0.5, 3.25]", "[1.6487213, 25.790344]"},
      {"1.0 / sqrt(x[t])", "[3.0, 7.0]", "[0.57735032, 0.37796447]"},
      {"sin(x[t])", "[1.0, 2.5]", "[0.8414711, 0.59847224]"},
      {"(x[t] + 0.7) * 1.3 - 0.2", "[1.5, 4.0]", "[2.6600003, 5.9100008]"},
  };
  for (const Row& row : rows) {
    const auto with = [&](const std::string& factor, const std::string& tolerance) {
      return run({.body = fmt::format("o[t] = ({}){};", row.value, factor),
                  .x = row.x,
                  .invocations = 2,
                  .check = fmt::format("equals = {}\n{}", row.equals, tolerance)},
                 "--on cpu,gl4.5");
    };
    const Run strict = with("", "ulp = 0");
    ASSERT_EQ(strict.on("cpu").cause, model::Cause::tolerance) << strict.out;
    ASSERT_THAT(advised_tolerances(strict.on("cpu")), Not(IsEmpty())) << strict.out;
    for (const std::string& advised : advised_tolerances(strict.on("cpu"))) {
      expect_clean(with("", advised));
      EXPECT_THAT(with(" * 1.01", advised).verdicts(), Each("reference")) << row.value << " with " << advised;
    }
  }
}

TEST_F(Messages, NoToleranceIsAdvisedFromTheDistanceToTheReference) {
  const Run wide = run({.body = "o[t] = 1.01 * sin(x[t]);", .x = "[20000]", .check = "equals = [0.58198476]"});
  EXPECT_THAT(wide.verdicts(), Each("inconclusive"));
  for (const Result& result : wide.report.results) EXPECT_THAT(advised_tolerances(result), IsEmpty()) << wide.out;
}

TEST_F(Messages, PreciseIsAdvisedOnlyWhereItHelps) {
  const auto mentions_precise = [](const Run& run) {
    return run.out.find("declare its variables `precise`") != std::string::npos;
  };
  Kernel sum{.body = "float a = x[t]; float s = (a + 1e8) - 1e8; o[t] = s;",
             .x = "[3.3]",
             .check = "equals = [0]\nexact = true",
             .version = "#version 450"};
  const Run loose = run(sum, "--on gl4.5");
  EXPECT_EQ(mentions_precise(loose), loose.exit_code == 1) << loose.out;
  sum.body = "float a = x[t]; precise float s = (a + 1e8) - 1e8; o[t] = s;";
  EXPECT_EQ(run(sum, "--on gl4.5").exit_code, 0);
  EXPECT_FALSE(
      mentions_precise(run({.body = "o[t] = asin(x[t]) + 1.0;", .x = "[0.3]", .check = "exact = true"}, "--on gl4.5")));
}

}  // namespace

}  // namespace glparity::cli
