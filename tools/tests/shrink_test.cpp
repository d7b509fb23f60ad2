#include <fmt/format.h>

#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Shrink : public ProgramTest {
 protected:
  /// `fault` stands in the middle of some 60 lines that all feed the result.
  void write_case(const std::string& fault, const std::string& rest = "") const {
    std::string body = "  int t0 = x[i];\n";
    for (int k = 1; k < 20; ++k) {
      body += fmt::format("  int t{} = mixed(t{}) + {};\n  if (t{} > {}) {{ r ^= t{}; }} else {{ r += 1; }}  // step\n",
                          k, k - 1, k, k, 3 * k, k);
      body += k == 10 ? fault + "\n" : fmt::format("  for (int n = 0; n < 2; ++n) r += n * {};\n", k);
    }
    folder.write("lib/mixed.glsl", "int mixed(int v) {\n  return (v * 5) & 255;\n}\n");
    folder.write(
        "lib/k.comp",
        "layout(local_size_x = 16) in;\n#include \"mixed.glsl\"\n"
        "layout(std430, binding = 0) buffer X { int x[]; };\nlayout(std430, binding = 1) buffer Y { int y[]; };\n"
        "void main() {\n  uint i = gl_GlobalInvocationID.x;\n  int r = 0;\n" +
            body + "  y[i] = r;\n}\n");
    folder.write(
        "c.toml",
        "[buffer.x]\nvalues = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]\n[buffer.y]\ncount = 16\n"
        "[[dispatch]]\nkernel = 'lib/k.comp'\ninvocations = 16\n" +
            rest);
  }
};

TEST_F(Shrink, KeepsAFindingAndAddsNoOther) {
  write_case("  r += 100 / (x[i] - 13);");
  const Run run = shell("glparity shrink c.toml --on cpu --out small && rm -r lib");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, HasSubstr("repeat: glparity run small/c.toml --on cpu"));
  const std::string small = contents("small/c.toml");
  EXPECT_THAT(small, AllOf(HasSubstr("/ ("), Not(HasSubstr("mixed")), Not(HasSubstr("14"))));
  EXPECT_LE(std::ranges::count(small, '\n'), 24) << small;
  const model::Result result = judged("run small --on cpu").on("cpu");
  EXPECT_THAT(result.findings, ElementsAre(testing::Field(&analysis::Finding::kind, analysis::FindingKind::integer)));
}

TEST_F(Shrink, KeepsTheValueThatMissesItsReference) {
  write_case("", "[[check]]\nbuffer = 'y[0]'\nequals = [-1]");
  const model::Result before = judged("run c.toml --on cpu").on("cpu");
  ASSERT_EQ(shell("glparity shrink c.toml --on cpu --out small --seconds 5").exit_code, 0);
  const model::Result after = judged("run small --on cpu").on("cpu");
  EXPECT_EQ(after.cause, model::Cause::reference);
  EXPECT_EQ(after.mismatches.at(0).actual, before.mismatches.at(0).actual);
}

TEST_F(Shrink, KeepsTheWordsOfTheCompilerAndSparesTheUsersFiles) {
  write_case("  r += missing;");
  const std::string original = contents("c.toml");
  ASSERT_EQ(shell("glparity shrink c.toml --on cpu --out .").exit_code, 0);
  EXPECT_EQ(contents("c.toml"), original);
  EXPECT_THAT(judged("run c-2.toml --on cpu").on("cpu").message, HasSubstr("'missing' : undeclared"));
  EXPECT_THAT(contents("c-2.toml"), Not(HasSubstr("for (")));
}

TEST_F(Shrink, LeavesACaseThatPasses) {
  write_case("");
  const Run run = shell("glparity shrink c.toml --on cpu --out small");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("nothing to shrink"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path / "small"));
}

}  // namespace
}  // namespace glparity::cli
