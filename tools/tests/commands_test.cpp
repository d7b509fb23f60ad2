#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string scale_kernel = R"(layout(local_size_x = 4) in;
layout(std430, binding = 0) readonly buffer In { float x[]; };
layout(std430, binding = 1) writeonly buffer Out { float y[]; };
uniform float scale;
void main() { y[gl_GlobalInvocationID.x] = scale * x[gl_GlobalInvocationID.x]; }
)";

class Commands : public ProgramTest {
 protected:
  Commands() {
    folder.write("cases/scale.comp", scale_kernel);
    write_case("cases/right.toml", "equals = [2, 4, 6, 8]");
  }

  void write_case(const std::string& name, const std::string& check, const std::string& top = "") const {
    folder.write(name, top + "\nparams = { scale = 2 }\n[buffer.x]\nvalues = [1, 2, 3, 4]\n[buffer.y]\ncount = 4\n" +
                           "[[dispatch]]\nkernel = 'scale.comp'\ngroups = 1\nset = { scale = 'scale' }\n" +
                           "[[check]]\nbuffer = 'y'\n" + check + "\n");
  }

  void expect_bad_input(const std::string& command, const std::string& words) const {
    const Run run = shell(command);
    EXPECT_EQ(run.exit_code, 2) << command;
    EXPECT_THAT(run.errors, HasSubstr(words)) << command;
    EXPECT_EQ(std::ranges::count(run.errors, '\n'), 1) << run.errors;
  }
};

TEST_F(Commands, RunPassesOnEveryProfileThatTheDriverHas) {
  const Run run = judged(std::string("run cases --on cpu,gl4.3,gl4.4,gl4.5") + (has_es() ? ",gles3.1,gles3.2" : ""));
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.verdicts(), AllOf(testing::SizeIs(has_es() ? 6 : 4), Each("pass")));
  EXPECT_EQ(run.on("gl4.5").case_name, "right");
  EXPECT_EQ(run.on("gl4.5").judged, 4);
  EXPECT_THAT(run.on("gl4.5").device, HasSubstr("llvmpipe"));
  EXPECT_EQ(run.report.run.cpu, run.on("cpu").device);
}

TEST_F(Commands, WithoutADriverProfilesSkipAndCpuStillRuns) {
  const std::string no_driver = "unset GLPARITY_DEVICE; __EGL_VENDOR_LIBRARY_FILENAMES=absent.json glparity run cases ";
  const Run all = shell(no_driver);
  EXPECT_EQ(all.exit_code, 0);
  EXPECT_THAT(all.out, AllOf(HasSubstr("6 skipped on "), HasSubstr("1 pass, 6 skip")));
  EXPECT_EQ(shell(no_driver + "--on gl4.6").exit_code, 77);
  EXPECT_EQ(shell(no_driver + "--on gl4.6 --require gl4.6").exit_code, 1);
  EXPECT_EQ(shell("export GLPARITY_REQUIRE=gl4.5; " + no_driver).exit_code, 1);
}

TEST_F(Commands, ADeviceThatIsMissingOrSoftwareFailsTheRun) {
  const Run missing = shell("glparity run cases --device voodoo");
  EXPECT_EQ(missing.exit_code, 1);
  EXPECT_THAT(missing.out, HasSubstr("llvmpipe"));
  const Run software = shell("glparity run cases --on gl4.5 --require hardware");
  EXPECT_EQ(software.exit_code, 1);
  EXPECT_THAT(software.out, HasSubstr("software"));
}

TEST_F(Commands, AFailurePrintsACommandThatRepeatsExactlyIt) {
  write_case("cases/it's wrong.toml", "equals = [3, 6, 9, 13]", "matrix = { UNUSED = [1, 2] }");
  const Run run = judged("run cases --filter wrong --on cpu,gl4.5 --set scale=3");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.verdicts(), AllOf(testing::SizeIs(4), Each("reference")));
  EXPECT_THAT(run.out, HasSubstr("y[3]: 12 (0x41400000), expected 13 (0x41500000)"));
  const model::Result& last = run.report.results.back();
  const Run again = judged(last.repeat.substr(std::string("glparity ").size()));
  ASSERT_EQ(again.report.results.size(), 1);
  EXPECT_EQ(again.report.results[0].name(), last.name());
  EXPECT_EQ(again.report.results[0].message, last.message);
}

TEST_F(Commands, BadInputGetsOneMessageAndExitTwo) {
  expect_bad_input("glparity rnu", "`run`");
  expect_bad_input("glparity run cases --jsno a", "--json");
  expect_bad_input("glparity run cases --on gl45", "`gl4.5`");
  expect_bad_input("glparity run cases --shard 3/2", "K/N");
  expect_bad_input("glparity run cases --timeout soon", "--timeout soon");
  expect_bad_input("glparity run cases --filter nothing", "no case");
  expect_bad_input("glparity run absent.toml", "absent.toml");
  expect_bad_input("glparity run cases --json cases/right.toml/a.json", "cannot write");
  expect_bad_input("glparity run cases --baseline cases/right.toml", "right.toml:2");
  expect_bad_input("glparity run cases --on cpu,gl4.5 --explain 'y[4]'", "[0] to [3]");
  expect_bad_input("glparity report cases/right.toml", "JSON");
  expect_bad_input("glparity eval", "expression");
  folder.write("cases/unbound.toml", "[[dispatch]]\nkernel = 'scale.comp'\ngroups = 1\nset = { scale = 1 }\n");
  expect_bad_input("glparity run cases --on cpu,gl4.5", "unbound.toml:1");
}

TEST_F(Commands, ABareKernelRunsAndNewWritesACaseForIt) {
  const Run bare = judged("run cases/scale.comp --set scale=0.3 --on " + es_or_desktop());
  EXPECT_EQ(bare.on(es_or_desktop()).message, "agrees, no reference");
  EXPECT_EQ(bare.report.results.size(), 1);
  EXPECT_EQ(shell("mkdir elsewhere; glparity new cases/scale.comp > elsewhere/new.toml").exit_code, 0);
  EXPECT_THAT(judged("run elsewhere --on cpu,gl4.5").verdicts(), ElementsAre("pass", "pass"));
}

TEST_F(Commands, AVersionLineLimitsTheProfilesUnlessRetargeted) {
  if (!has_es()) GTEST_SKIP() << "this llvmpipe has no ES";
  folder.write("cases/scale.comp", "#version 430\n" + scale_kernel);
  const Run run = judged("run cases --on gles3.1,gl4.5");
  EXPECT_THAT(run.verdicts(), ElementsAre("skip", "pass"));
  EXPECT_THAT(run.on("gles3.1").message, HasSubstr("--retarget"));
  EXPECT_THAT(judged("run cases --on gles3.1 --retarget").verdicts(), ElementsAre("pass"));
}

TEST_F(Commands, EvalPrintsEachValueBesideItsRange) {
  const Run run = judged("eval '-v.yx * k' 'v=vec2(3,4)' k=0.5 --on cpu," + es_or_desktop());
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(contents(".json"), HasSubstr(R"("values":[-2.0,-1.5])"));
  EXPECT_THAT(run.out, AllOf(HasSubstr(".y: -1.5 (0xbfc00000)"), HasSubstr("allowed: ")));
}

TEST_F(Commands, SavesBuffersAndExplainsAValue) {
  const Run run = judged("run cases --on gl4.5 --save saved --explain 'y[2]'");
  EXPECT_THAT(contents("saved/right/gl4.5/y.npy"), HasSubstr("NUMPY"));
  EXPECT_THAT(run.out, AllOf(HasSubstr("y[2]: 6 (0x40c00000) on gl4.5"), HasSubstr("scale * x[")));
}

TEST_F(Commands, ShardsMergeAndAMissingOneIsNoticed) {
  write_case("cases/many.toml", "", "matrix = { UNUSED = [1, 2, 3, 4, 5, 6, 7] }");
  EXPECT_EQ(shell("for k in 1 2; do glparity run cases --on cpu --shard $k/2 --json $k.json || exit; done").exit_code,
            0);
  const Run merged = judged("report 1.json 2.json --html page.html --junit junit.xml");
  EXPECT_EQ(merged.exit_code, 0);
  EXPECT_EQ(merged.report.results.size(), 8);
  EXPECT_THAT(contents("page.html"), HasSubstr("\"right\""));
  EXPECT_THAT(contents("junit.xml"), HasSubstr("right@cpu"));
  const Run half = shell("glparity report 1.json --against .json");
  EXPECT_EQ(half.exit_code, 1);
  EXPECT_THAT(half.out, AllOf(HasSubstr("shard 2/2"), HasSubstr("lost coverage")));
}

TEST_F(Commands, ListsCasesAndProfiles) {
  write_case("cases/slow.toml", "", "labels = ['slow']");
  EXPECT_EQ(shell("glparity run cases --list").out, "right\nslow\n");
  EXPECT_EQ(shell("glparity run cases --list --label slow").out, "slow\n");
  EXPECT_THAT(shell("glparity profiles").out,
              AllOf(HasSubstr("llvmpipe"), HasSubstr("gles3.2"), HasSubstr("group size")));
}

TEST_F(Commands, ALogHasNoEscapesAndEndsWithItsFailures) {
  write_case("cases/a-wrong.toml", "equals = [0, 0, 0, 0]");
  const std::string out = shell("glparity run cases --on cpu").out;
  EXPECT_THAT(out, Not(HasSubstr("\033")));
  EXPECT_LT(out.find("PASS  right  cpu"), out.find("FAIL  a-wrong  cpu  reference"));
  EXPECT_THAT(shell("glparity run cases --on cpu -q").out, AllOf(Not(HasSubstr("PASS")), HasSubstr("FAIL")));
}

TEST_F(Commands, AFailingReductionPrintsTheLimits) {
  folder.write("sum.toml", R"(
[buffer.total]
values = [0]
[[dispatch]]
source = '''
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Out { uint total[]; };
shared uint parts[4];
void main() {
  parts[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
  memoryBarrierShared();
  barrier();
  if (gl_LocalInvocationIndex == 0u) total[0] = parts[1] + parts[2] + parts[3];
}
'''
groups = 1
[[check]]
buffer = "total"
equals = [7]
)");
  EXPECT_THAT(
      judged("run sum.toml --on gl4.5").out,
      HasSubstr("limits: 65535 groups of up to 1024 invocations, 32768 bytes of shared memory, subgroup size 8"));
}

TEST_F(Commands, ReproIsCutToTheFailingWorkGroup) {
  folder.write("cases/big.toml", R"(
[buffer.x]
range = { start = 0, step = 1, count = 4096 }
[buffer.y]
count = 4096
[buffer.wanted]
type = "float"
range = { start = 0, step = 2, count = 4096 }
[[dispatch]]
source = '''
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer In { float x[]; };
layout(std430, binding = 1) buffer Out { float y[]; };
uniform uint odd_one;
void main() { uint i = gl_GlobalInvocationID.x; y[i] = i == odd_one ? x[i] : 2.0 * x[i]; }
'''
invocations = 4096
set = { odd_one = 2049 }
[[check]]
buffer = "y"
equals = { buffer = "wanted" }
abs = 0.5
)");
  EXPECT_EQ(judged("run cases/big.toml --on gl4.5 --repro bugs").exit_code, 1);
  EXPECT_THAT(contents("bugs/big/gl4.5.comp"), testing::StartsWith("#version 450"));
  const std::string test = contents("bugs/big/gl4.5.shader_test");
  EXPECT_THAT(test, AllOf(HasSubstr("compute 1 1 1"), HasSubstr("probe ssbo float 1 8196 >= 4097.5")));
  EXPECT_LT(std::ranges::count(test, '\n'), 70);
  const Run replayed = judged("run bugs --on cpu,gl4.5");
  EXPECT_THAT(replayed.report.results,
              AllOf(testing::SizeIs(2), Each(testing::Field(&model::Result::status, model::Status::fail))));
}

}  // namespace
}  // namespace glparity::cli
