#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

using Random = ProgramTest;

int kernels_in(const std::string& out) { return std::stoi(out.substr(out.rfind('\n', out.find(" kernels ran")) + 1)); }

TEST_F(Random, RunsItsSeedsAndLeavesNothingIfAllPass) {
  const Run run = shell("glparity random --on cpu --first 7 --count 5");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("5 kernels ran"), HasSubstr("unexplained escapes and crashes: 0"),
                             HasSubstr("--first 12")));
  EXPECT_FALSE(std::filesystem::exists(folder.path / "random-cases"));
}

TEST_F(Random, ShardsShareTheSeeds) {
  const int first = kernels_in(shell("glparity random --on cpu --count 12 --shard 1/2").out);
  const int second = kernels_in(shell("glparity random --on cpu --count 12 --shard 2/2").out);
  EXPECT_GT(first * second, 0);
  EXPECT_EQ(first + second, 12);
}

TEST_F(Random, StopsAfterItsSecondsOrASignal) {
  const Run timed = shell("glparity random --on cpu --seconds 0.3 --stage fragment");
  EXPECT_EQ(timed.exit_code, 0);
  EXPECT_GT(kernels_in(timed.out), 0);
  const Run stopped =
      shell("glparity random --on cpu --seconds 60 >out & until grep -q cpu out; do sleep 0.1; done; kill $!; wait $!");
  EXPECT_EQ(stopped.exit_code, 143);
  EXPECT_THAT(contents("out"), HasSubstr("to go on: --first "));
}

TEST_F(Random, FindsAContinueThatMesaGetsWrong) {
  if (judged("run --label full --filter driver-bugs/lost-continue --on gl4.5").verdicts().front() != "driver")
    GTEST_SKIP() << "this driver does not have that bug";
  const std::string command = "glparity random --on gl4.5 --first 303 --count 1";
  const Run known = shell(command);
  EXPECT_EQ(known.exit_code, 0);
  EXPECT_THAT(known.out, ContainsRegex("seed 303 on gl4.5: known bug [a-z-]*continue"));

  EXPECT_EQ(shell(command + " --no-known-bugs").exit_code, 1);
  EXPECT_THAT(judged("run random-cases/303-gl4.5.toml --on cpu,gl4.5").verdicts(), ElementsAre("pass", "driver"));
}

TEST_F(Random, RefusesBadUsage) {
  folder.write("file", "");
  for (const std::string words :
       {"case.toml", "--count 0", "--stage vertex", "--shard 3/2", "--on none", "--out file/below"})
    EXPECT_EQ(shell("glparity random " + words).exit_code, 2) << words;
}

}  // namespace
}  // namespace glparity::cli
