// Snapshots and `diff`, as a user meets them.
#include <fmt/format.h>

#include "tools/tests/kernel_fixture.hpp"

namespace glparity::cli {

namespace {

using model::Difference;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr auto logistic = "float v = 0.2 + 0.1 * a; for (int k = 0; k < 200; ++k) v = {}; y[i] = v;";
constexpr auto appending = "if (i == 0u) next = 0u; barrier(); y[atomicAdd(next, 1u)] = {};";

class Sameness : public KernelTest {
 protected:
  /// `body` makes `y[i]` of `a`.
  void write_kernel(const std::string& name, const std::string& body, const std::string& head = "") const {
    folder.write(name, head +
                           "\nlayout(local_size_x = 64) in;\n"
                           "layout(std430, binding = 0) readonly buffer X { float x[]; };\n"
                           "layout(std430, binding = 1) buffer Y { float y[]; };\n"
                           "shared float tile[64]; shared uint next;\n"
                           "void main() { uint i = gl_GlobalInvocationID.x; float a = x[i];\n" +
                           body + "\n}\n");
  }

  void write_case(const std::string& keys) const {
    folder.write("t.toml",
                 "on = ['cpu', 'gl4.3', 'gl4.5']\n"
                 "[buffer.x]\nrandom = { count = 64, min = 1, max = 4 }\n[buffer.y]\ncount = 64\n"
                 "[[dispatch]]\nkernel = 'k.comp'\ninvocations = 64\n[[check]]\nbuffer = 'y'\n" +
                     keys + "\n");
  }

  [[nodiscard]] std::string verdict(const std::string& arguments) const {
    return judged(arguments + " --on cpu").verdicts().at(0);
  }
};

class Snapshots : public Sameness {
 protected:
  void record(const std::string& body, const std::string& keys = "") const {
    write_kernel("k.comp", body);
    write_case("equals = 'snapshot'\n" + keys);
    ASSERT_EQ(verdict("run t.toml --update-snapshots"), "pass");
  }

  [[nodiscard]] std::string verdict_for(const std::string& body) const {
    write_kernel("k.comp", body);
    return verdict("run t.toml");
  }
};

TEST_F(Snapshots, AMissingOrChangedOneFailsUntilItsAdviceIsFollowed) {
  write_case("equals = 'snapshot'");
  for (const char* body : {"y[i] = sin(a);", "y[i] = sin(a) * 1.0001;"}) {
    write_kernel("k.comp", body);
    for (int twice = 0; twice < 2; ++twice) EXPECT_EQ(judged("run t.toml --on gl4.5").verdicts().at(0), "reference");
    const std::string advice = judged("run t.toml --on cpu").on("cpu").advice.back();
    EXPECT_EQ(shell(advice.substr(advice.find("glparity run"))).exit_code, 0) << advice;
    expect_clean(judged("run t.toml --on cpu,gl4.5"));
  }
}

TEST_F(Snapshots, HoldWhatCpuGivesWhicheverBackendRuns) {
  write_kernel("k.comp", "#ifdef GL_ES\na += 1.0;\n#endif\ny[i] = sin(a);");
  write_case("equals = 'snapshot'");
  EXPECT_EQ(shell("sed -i 1d t.toml").exit_code, 0);
  EXPECT_EQ(judged("run t.toml --update-snapshots --on " + es_or_desktop()).exit_code, 0);
  expect_clean(judged("run t.toml --save out " + three_backends()));
  EXPECT_EQ(contents("t.snapshots/y.npy"), contents("out/t/cpu/y.npy"));
}

TEST_F(Snapshots, TellRoundingFromAChange) {
  const std::string square = "if (i < 63u) y[i] = (a + 1.5) * (a + 1.5) / 3.0;";
  record(square);
  const std::string kept = contents("t.snapshots/y.npy");
  EXPECT_EQ(verdict_for("if (i < 63u) y[i] = (a * a + 3.0 * a + 2.25) * 0.33333334;"), "pass");
  for (const char* change :
       {"if (i == 7u) y[i] *= 1.00001;", "if (i == 63u) y[i] = 1.0;",
        "if (i == 63u) y[i] = uintBitsToFloat(0x7fc00000u);", "if (i == 7u) y[i] = uintBitsToFloat(0x7fc00000u);"}) {
    EXPECT_EQ(verdict_for(square + change), "reference") << change;
  }
  EXPECT_EQ(verdict_for("if (i == 62u) return;" + square), "reference");
  EXPECT_EQ(contents("t.snapshots/y.npy"), kept);
}

TEST_F(Snapshots, PassAKernelThatGainsAccuracyAndFailOneThatLosesIt) {
  const std::string exact = "y[i] = a / 3.0;";
  const std::string cancelling = "y[i] = (a / 3.0 + 5000.0) - 5000.0;";
  record(cancelling);
  EXPECT_EQ(verdict_for(exact), "pass");
  record(exact);
  EXPECT_EQ(verdict_for(cancelling), "reference");
  EXPECT_THAT(judged("run t.toml --on cpu").on("cpu").advice, Contains(HasSubstr("less accurate")));
}

TEST_F(Snapshots, AToleranceDecidesInsteadOfRounding) {
  record("y[i] = a / 3.0;", "exact = true");
  EXPECT_EQ(verdict_for("y[i] = a * 0.33333334;"), "reference");
  record("y[i] = a / 3.0;", "rel = 0.01");
  EXPECT_EQ(verdict_for("y[i] = a * 0.333;"), "pass");
  EXPECT_EQ(verdict_for("y[i] = a * 0.32;"), "reference");
}

TEST_F(Snapshots, NeverPassWhatRoundingCannotTell) {
  record(fmt::format(logistic, "3.9 * v * (1.0 - v)"), "rel = 0.01");
  write_case("equals = 'snapshot'");
  EXPECT_EQ(verdict_for(fmt::format(logistic, "3.8 * v * (1.0 - v)")), "inconclusive");
}

TEST_F(Snapshots, AreNotMadeOfUndefinedValues) {
  write_kernel("k.comp", "tile[i] = a; y[i] = tile[63u - i];");
  write_case("equals = 'snapshot'");
  EXPECT_EQ(verdict("run t.toml --update-snapshots"), "kernel");
  EXPECT_FALSE(std::filesystem::exists(folder.path / "t.snapshots"));
}

TEST_F(Snapshots, OfValuesInAnyOrderNeedToSaySo) {
  write_kernel("k.comp", fmt::format(appending, "a / 3.0"));
  write_case("equals = 'snapshot'");
  EXPECT_EQ(verdict("run t.toml --update-snapshots"), "kernel");
  record(fmt::format(appending, "a / 3.0"), "unordered = true");
  EXPECT_EQ(verdict_for(fmt::format(appending, "x[63u - i] * 0.33333334")), "pass");
  EXPECT_EQ(verdict_for(fmt::format(appending, "x[max(i, 1u)] / 3.0")), "reference");
}

TEST_F(Snapshots, AFileThatDoesNotFitIsNamed) {
  record("y[i] = a;");
  folder.write("t.snapshots/y.npy", "a pointer to a large file\n");
  const Run damaged = shell("glparity run t.toml --on cpu");
  EXPECT_EQ(damaged.exit_code, 2);
  EXPECT_THAT(damaged.errors, HasSubstr("y.npy"));
  record("y[i] = a;");
  EXPECT_EQ(shell("sed -i 's/count = 64/count = 128/' t.toml").exit_code, 0);
  EXPECT_THAT(judged("run t.toml --on cpu").on("cpu").message, HasSubstr("128 values"));
}

TEST_F(Snapshots, EachCombinationMemberImageAndFunctionHasItsOwn) {
  folder.write("m.toml", R"([matrix]
k = [1, 2]
[buffer.items]
count = 2
[image.picture]
size = [2, 1]
[[dispatch]]
defines = { K = "k" }
source = """
layout(local_size_x = 2) in;
struct Item { vec3 at; bool odd; };
layout(std430, binding = 0) buffer Items { Item items[]; };
layout(rgba8, binding = 0) writeonly uniform highp image2D picture;
void main() {
  uint i = gl_LocalInvocationIndex;
  items[i] = Item(vec3(K), (i == 1u) != FLIP);
  imageStore(picture, ivec2(i, 0), vec4(float(K) * SHADE));
}"""
groups = 1
[[check]]
buffer = "items"
equals = "snapshot"
[[check]]
image = "picture"
equals = "snapshot"
)");
  folder.write("f.toml", "[function]\ncall = 'x * SHADE'\ninputs.x = { min = 1, max = 2 }\nequals = 'snapshot'\n");
  const auto verdicts = [this](const std::string& options) { return judged("run . --on cpu " + options).verdicts(); };
  EXPECT_THAT(verdicts("-D SHADE=0.2 -D FLIP=false --update-snapshots"), ElementsAre("pass", "pass", "pass"));
  EXPECT_THAT(verdicts("-D SHADE=0.2 -D FLIP=false"), Each("pass"));
  EXPECT_THAT(verdicts("-D SHADE=0.3 -D FLIP=false"), Each("reference"));
  EXPECT_THAT(verdicts("-D SHADE=0.2 -D FLIP=true"), testing::UnorderedElementsAre("pass", "reference", "reference"));
}

class Diffs : public Sameness {
 protected:
  [[nodiscard]] Run diff(const std::string& arguments) const {
    return judged("diff " + arguments + " --on cpu --seconds 0.001");
  }

  [[nodiscard]] Run of_bodies(const std::string& old, const std::string& next) const {
    write_kernel("k.comp", old);
    write_kernel("new.comp", next);
    write_case("");
    return diff("t.toml --kernel new.comp");
  }
};

TEST_F(Diffs, GivesOneOfThreeAnswersAndBothSpeeds) {
  write_kernel("old.comp", "y[i] = a / 3.0;");
  for (const auto& [body, difference, exit_code] :
       {std::tuple{"float third = a / 3.0; y[i] = third;", Difference::identical, 0},
        {"y[i] = a * 0.33333334;", Difference::rounding, 0},
        {"y[i] = i == 900u ? a * 0.3333 : a / 3.0;", Difference::different, 1}}) {
    write_kernel("new.comp", body);
    const Run run = judged("diff old.comp new.comp --seconds 0.001 " + three_backends());
    EXPECT_EQ(run.exit_code, exit_code) << run.out;
    for (const model::Result& result : run.report.results) {
      EXPECT_EQ(result.difference, difference) << run.out;
      EXPECT_TRUE(result.bench && result.old_bench);
      EXPECT_EQ(result.mismatches.empty() ? "" : result.mismatches.front().path, exit_code == 0 ? "" : "y[900]");
    }
    EXPECT_THAT(run.out, HasSubstr("the new one is"));
  }
}

TEST_F(Diffs, SaysWhenRoundingIsTooWideToTell) {
  const Run run = of_bodies(fmt::format(logistic, "3.9 * v * (1.0 - v)"), fmt::format(logistic, "3.9 * (v - v * v)"));
  EXPECT_THAT(run.verdicts(), ElementsAre("inconclusive"));
  EXPECT_EQ(run.on("cpu").difference, std::nullopt);
  EXPECT_THAT(run.on("cpu").message, HasSubstr("too wide"));
  EXPECT_THAT(of_bodies("", "").verdicts(), ElementsAre("inconclusive"));
}

TEST_F(Diffs, OnlyAFindingThatTheNewKernelBringsFailsIt) {
  const std::string racing = "tile[i] = a; y[i] = tile[63u - i];";
  const Run run = of_bodies("tile[i] = a; barrier(); y[i] = tile[63u - i];", racing);
  expect(run, "kernel", "race");
  EXPECT_EQ(run.on("cpu").difference, std::nullopt);
  expect(of_bodies(racing, racing), "pass", "race");
}

TEST_F(Diffs, TellsOfLostAccuracy) {
  const auto notes_it = Contains(HasSubstr("less accurate"));
  EXPECT_THAT(of_bodies("y[i] = a / 3.0;", "y[i] = (a / 3.0 + 5000.0) - 5000.0;").on("cpu").advice, notes_it);
  EXPECT_THAT(of_bodies("y[i] = a / 3.0;", "y[i] = a * 0.33333334;").on("cpu").advice, Not(notes_it));
  write_kernel("k.comp", "y[i] = a / 3.0;", "#version 310 es");
  write_kernel("new.comp", "mediump float m = a; y[i] = m / 3.0;", "#version 310 es");
  EXPECT_THAT(diff("k.comp new.comp").on("cpu").advice, notes_it);
}

TEST_F(Diffs, TheNewKernelGetsTheSameBytesUnderAnyName) {
  write_kernel("old.comp", "y[i] = a * 2.0;");
  folder.write("new.comp",
               "layout(local_size_x = 32) in;\nlayout(std430, binding = 0) readonly buffer P { vec4 p[]; };\n"
               "layout(std430, binding = 1) writeonly buffer Q { vec4 q[]; };\n"
               "void main() { int i = int(gl_GlobalInvocationID.x); if (i < p.length()) q[i] = p[i].ORDER * 2.0; }\n");
  EXPECT_EQ(diff("old.comp new.comp -D ORDER=xyzw").on("cpu").difference, Difference::identical);
  EXPECT_EQ(diff("old.comp new.comp -D ORDER=xywz").on("cpu").difference, Difference::different);
}

TEST_F(Diffs, AnOrderThatAtomicsDecideIsNoDifference) {
  const std::string old = fmt::format(appending, "a");
  EXPECT_EQ(of_bodies(old, fmt::format(appending, "x[63u - i]")).on("cpu").difference, Difference::rounding);
  EXPECT_THAT(of_bodies(old, fmt::format(appending, "a + 1.0")).verdicts(), ElementsAre("inconclusive"));
  write_case("unordered = true");
  EXPECT_EQ(diff("t.toml new.comp").on("cpu").difference, Difference::different);
  EXPECT_EQ(of_bodies("y[i] = a;", "y[63u - i] = a;").on("cpu").difference, Difference::different);
}

TEST_F(Diffs, AsksWhichOfSeveralKernelsIsMeant) {
  write_kernel("k.comp", "y[i] = a;");
  write_kernel("twice.comp", "y[i] *= 2.0;");
  write_kernel("new.comp", "y[i] += y[i];");
  write_case("[[dispatch]]\nkernel = 'twice.comp'\ngroups = 1");
  for (const char* arguments : {"t.toml --kernel new.comp", "t.toml --kernel other.comp=new.comp", "t.toml"})
    EXPECT_EQ(shell(fmt::format("glparity diff {} --on cpu", arguments)).exit_code, 2) << arguments;
  EXPECT_EQ(diff("t.toml --kernel twice.comp=new.comp").on("cpu").difference, Difference::identical);
}

TEST_F(Diffs, TakesKernelsIncludesAndInlineSourcesFromARevision) {
  folder.write("it's/lib.glsl", "float f(float v) { return v / 3.0; }\n");
  write_kernel("k.comp", "y[i] = f(a);", "#include \"it's/lib.glsl\"");
  folder.write("f.toml", "[function]\ncall = 'f(x)'\ninclude = \"it's/lib.glsl\"\ninputs.x = { min = 1, max = 2 }\n");
  write_case(
      "[[dispatch]]\ngroups = 1\nsource = '''layout(local_size_x = 1) in;\n"
      "layout(std430, binding = 1) buffer Y { float y[]; }; void main() { y[0] += 1.0; }'''");
  ASSERT_EQ(shell("git init -q && git add * && git -c user.name=a -c user.email=a@b.c commit -qm a").exit_code, 0);
  const auto after = [this](const std::string& edit, const std::string& path) {
    EXPECT_EQ(shell("git checkout -q . && " + edit).exit_code, 0);
    return diff(path + " --rev HEAD").on("cpu").difference;
  };
  EXPECT_EQ(after("true", "t.toml"), Difference::identical);
  EXPECT_EQ(after("sed -i 's|/ 3.0|* 0.33333334|' it*/lib.glsl", "t.toml"), Difference::rounding);
  EXPECT_EQ(after("sed -i 's|/ 3.0|* 0.3|' it*/lib.glsl", "f.toml"), Difference::different);
  EXPECT_EQ(after("sed -i 's|+= 1.0|+= 2.0|' t.toml", "t.toml"), Difference::different);
  EXPECT_EQ(after("rm it*/lib.glsl && sed -i '1d; s|f(a)|a / 3.0|' k.comp", "k.comp"), Difference::identical);
  for (const char* arguments : {"k.comp --rev HEAD~1", "k.comp --rev '; true'", "copy.comp --rev HEAD"}) {
    const Run run = shell(fmt::format("cp k.comp copy.comp; glparity diff {} --on cpu", arguments));
    EXPECT_EQ(run.exit_code, 2) << arguments;
  }
}

}  // namespace

}  // namespace glparity::cli
