#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class SweepCommand : public ProgramTest {
 protected:
  /// All that a sweep found, without its times.
  static std::string figures_of(const Run& run) {
    return report::to_json(model::Result{.sweep = run.report.results.at(0).sweep});
  }
};

TEST_F(SweepCommand, HoldsALibraryFunctionToItsTolerance) {
  folder.write("fast.glsl", "float fast_exp(float x) { return 1.0 + x * (1.0 + x * 0.5); }\n");
  const std::string sweep =
      "sweep 'fast_exp(x)' --include fast.glsl --against 'exp(x)' --on cpu,gl4.5 --ulp 4 --range ";
  EXPECT_THAT(judged(sweep + "0x1p-9:0x1.1p-9").verdicts(), ElementsAre("pass", "pass"));
  const Run rough = judged(sweep + "0.5:0.51");
  EXPECT_EQ(rough.exit_code, 1);
  const model::SweepFigures figures = rough.on("gl4.5").sweep.value();
  EXPECT_EQ(figures.failed, figures.inputs);
  EXPECT_NEAR(figures.max_abs, std::exp(0.51) - (1 + 0.51 + (0.51 * 0.51 / 2)), 1e-6);
}

TEST_F(SweepCommand, ShardsMergeToTheWholeAndAMissingOneIsNoticed) {
  const std::string sweep = "sweep 'log2(x)' --range 2:4 --on gl4.5";
  const Run whole = judged(sweep);
  EXPECT_EQ(whole.on("gl4.5").sweep.value().inputs, (1U << 23) + 1);
  EXPECT_EQ(shell("for k in 1 2 3; do glparity " + sweep + " --shard $k/3 --json $k.json || exit; done").exit_code, 0);
  const Run merged = judged("report 3.json 1.json 2.json");
  EXPECT_EQ(merged.exit_code, 0);
  EXPECT_EQ(figures_of(merged), figures_of(whole));
  EXPECT_EQ(shell("glparity report 1.json 3.json").exit_code, 1);
}

TEST_F(SweepCommand, AnInterruptedSweepResumesToTheSameFigures) {
  // The terminal shows when there is progress, and its Ctrl-C is what a user would press.
  const std::string keys = "(until grep -Eqs 's left|Script done' tty; do sleep 0.01; done; printf '\\003')";
  const std::string in_terminal = "rm -f tty; " + keys + " | LP_NUM_THREADS=1 script -qfc ";
  std::string sweep;
  Run first;
  // A fast machine is through with a short sweep before it shows any.
  for (const char* range : {"0x1p-60:1", "0x1p-126:127", "-126:127"}) {
    sweep = std::string("sweep 'exp2(x)' --on gl4.5 --range=") + range;
    const std::string command = "\"exec glparity " + sweep + " --json first.json\" tty";
    first = shell(in_terminal + command);
    if (first.out.find(" --resume ") != std::string::npos) break;
  }
  const std::size_t resume = first.out.find(" --resume ");
  ASSERT_NE(resume, std::string::npos) << first.out;
  EXPECT_THAT(first.out, AllOf(HasSubstr("s left"), HasSubstr("resume with: glparity sweep 'exp2(x)'")));
  EXPECT_EQ(shell("glparity report first.json").exit_code, 1);

  const std::string part = std::to_string(std::stoul(first.out.substr(resume + 10)));
  EXPECT_EQ(shell("glparity " + sweep + " --resume " + part + " --json rest.json").errors, "");
  const Run merged = judged("report first.json rest.json");
  EXPECT_EQ(merged.exit_code, 0) << merged.out;
  EXPECT_EQ(figures_of(merged), figures_of(judged(sweep)));
}

TEST_F(SweepCommand, RunsFromACaseFile) {
  folder.write("root.toml", "[sweep]\ncall = 'sqrt(x)'\nrange = '1:1.01'\nulp = 0.25\n");
  const Run run = judged("run root.toml --on cpu");
  EXPECT_THAT(run.verdicts(), ElementsAre("tolerance"));
  EXPECT_NEAR(run.on("cpu").sweep.value().max_ulp, 0.5, 0.001);
}

}  // namespace
}  // namespace glparity::cli
