#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string branchy_kernel = R"(layout(local_size_x = 4) in;
layout(std430, binding = 0) readonly buffer X { int x[]; };
layout(std430, binding = 1) writeonly buffer Y { int y[]; };
#include "helper.glsl"
void main() {
  uint i = gl_GlobalInvocationID.x;
  int v = x[i];
  int s = 0;
  if (v < 0) {
    s = 1;  // </script><img src=x>
    y[i] = twice(v);
    return;
  }
  switch (v) {
    case 1:
      s = 2;
      break;
    case 7:
      break;
    default:
      s = 3;
  }
  for (int k = 0; k < v; ++k) s += k;
  if (v == 2 && s == 100) s = 0;
  y[i] = s;
}
)";

class Coverage : public ProgramTest {
 protected:
  void SetUp() override {
    folder.write("k.comp", branchy_kernel);
    folder.write("helper.glsl", "int twice(const int v) {\n  return 2 * v;\n}\n");
    write_case("cases/small.toml", "../k.comp", "[1, 1, 2, 3]");
  }

  void write_case(const std::string& name, const std::string& kernel, const std::string& values) const {
    folder.write(name, "[buffer.x]\nvalues = " + values + "\n[buffer.y]\ncount = 4\n[[dispatch]]\nkernel = '" + kernel +
                           "'\ngroups = 1\n");
  }

  static const analysis::FileCoverage& of(const model::Result& result, const std::string& name) {
    const auto has_name = [&](const analysis::FileCoverage& file) { return file.file.ends_with(name); };
    return result.coverage.at(std::ranges::find_if(result.coverage, has_name) - result.coverage.begin());
  }
};

TEST_F(Coverage, EveryResultSaysWhichLinesNeverRan) {
  const Run run = judged("run cases --on cpu,gl4.5");
  EXPECT_THAT(run.verdicts(), ElementsAre("pass", "pass"));
  for (const model::Result& result : run.report.results) {
    EXPECT_THAT(of(result, "k.comp").unreached(), ElementsAre(10, 11, 12, 19));
    EXPECT_THAT(of(result, "k.comp").in_part, ElementsAre(24));
    EXPECT_THAT(of(result, "helper.glsl").unreached(), testing::Contains(2));
  }
  EXPECT_THAT(run.out, HasSubstr("never ran: cases/../k.comp:10-12, 19, part of 24\n"));
  EXPECT_THAT(contents(".json"), HasSubstr(R"("unreached":[{"file":"cases/../k.comp","line":10},)"));
}

TEST_F(Coverage, AKernelThatRunsWhollyHasNothingUnreached) {
  folder.write("all.comp", R"(layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Y { float y[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= 1024u) return;
  if (i % 2u == 0u) {
    y[i] = 1.0;
  } else {
    y[i] = i > 5000u ? 2.0 : 3.0;
  }
})");
  EXPECT_THAT(judged("run all.comp --on cpu").out, Not(HasSubstr("never ran")));
  EXPECT_THAT(contents(".json"), AllOf(HasSubstr(R"("unreached":[])"), Not(HasSubstr("void main"))));
}

TEST_F(Coverage, CountsLinesAndEachSideOfABranch) {
  ASSERT_EQ(shell("glparity run cases --on cpu,gl4.5 --coverage lines.info").exit_code, 0);
  EXPECT_THAT(contents("lines.info"), AllOf(HasSubstr("DA:7,4\n"), HasSubstr("DA:10,0\n"), HasSubstr("DA:16,2\n"),
                                            HasSubstr("DA:21,2\n"), HasSubstr("BRDA:9,0,0,0\nBRDA:9,0,1,4\n"),
                                            HasSubstr("BRDA:14,0,0,2\nBRDA:14,0,1,0\nBRDA:14,0,2,2\n"),
                                            HasSubstr("BRDA:23,0,0,7\nBRDA:23,0,1,4\n"), HasSubstr("BRF:9\nBRH:6\n")));
}

TEST_F(Coverage, IsSummedOverCasesWorkersAndStoredReports) {
  write_case("cases/deeper/negative.toml", "../../k.comp", "[-1, -1, -1, 7]");
  ASSERT_EQ(shell("glparity run cases --on cpu,gl4.5 -j 2 --coverage all.info").exit_code, 0);
  const std::string all = contents("all.info");
  EXPECT_THAT(all,
              AllOf(HasSubstr("DA:7,8\n"), HasSubstr("DA:10,3\n"), HasSubstr("DA:19,1\n"), Not(HasSubstr("/../"))));
  EXPECT_EQ(all.find("k.comp"), all.rfind("k.comp"));

  ASSERT_EQ(shell("glparity run cases --filter small --on cpu --json a.json; "
                  "glparity run cases --filter negative --on gl4.5 --no-findings --coverage b.info --json b.json; "
                  "glparity report a.json b.json --json both.json; glparity report both.json --coverage merged.info")
                .exit_code,
            0);
  EXPECT_EQ(contents("merged.info"), all);
  EXPECT_THAT(report::read_report(folder.path / "both.json").run.sources,
              testing::Contains(testing::Field(&analysis::SourceText::text, branchy_kernel)));
}

TEST_F(Coverage, GenhtmlReadsIt) {
  const Run run =
      shell("glparity run cases --on cpu --coverage lines.info && genhtml --branch-coverage lines.info -o pages");
  EXPECT_EQ(run.exit_code, 0) << run.errors;
  EXPECT_THAT(run.out, HasSubstr("(6 of 9 branches)"));
}

TEST_F(Coverage, TheHtmlReportHasTheSourceOnceAndAsText) {
  ASSERT_EQ(shell("glparity run cases --on cpu,gl4.5 --html page.html").exit_code, 0);
  const std::string page = contents("page.html");
  EXPECT_THAT(page, AllOf(HasSubstr("img src=x"), Not(HasSubstr("<img"))));
  EXPECT_EQ(page.find("img src=x"), page.rfind("img src=x"));
}

TEST_F(Coverage, AFunctionCaseCountsOnlyTheUsersCode) {
  folder.write("f.glsl", "float f(const float x) {\n  if (x < 0.0) {\n    return 0.0;\n  }\n  return x;\n}\n");
  EXPECT_THAT(judged("eval 'x + 1.0' x=1 --on cpu").on("cpu").coverage, IsEmpty());
  const model::Result result = judged("eval 'f(x)' x=1 --include f.glsl --on cpu").on("cpu");
  ASSERT_EQ(result.coverage.size(), 1);
  EXPECT_THAT(of(result, "f.glsl").unreached(), ElementsAre(3));
}

TEST_F(Coverage, ALineThatOnlyAnotherScheduleReachesHasRun) {
  folder.write("first.comp", R"(layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer C { uint tickets; uint early; };
void main() {
  if (atomicAdd(tickets, 1u) == 0u && gl_WorkGroupID.x != 0u) {
    atomicAdd(early, 1u);
  }
})");
  EXPECT_THAT(of(judged("run first.comp --guess --invocations 8 --on cpu").on("cpu"), "first.comp").unreached(),
              IsEmpty());
}

TEST_F(Coverage, NeverOverwritesAnInputOrLetsANameWriteRecords) {
  EXPECT_EQ(shell("glparity run cases --on cpu --coverage k.comp").exit_code, 2);
  EXPECT_EQ(contents("k.comp"), branchy_kernel);
  folder.write("odd\nDA:999,1.comp", branchy_kernel);
  static_cast<void>(shell("glparity run odd*.comp --on cpu --coverage odd.info"));
  EXPECT_THAT(contents("odd.info"), HasSubstr("odd?DA:999,1.comp\n"));
}

}  // namespace
}  // namespace glparity::cli
