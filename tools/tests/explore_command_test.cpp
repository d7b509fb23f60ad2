#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Explore : public ProgramTest {
 protected:
  static std::string kernel(const std::string& body, const std::string& declarations = "") {
    return "layout(local_size_x = 64) in;\nlayout(std430, binding = 0) readonly buffer X { float x[]; };\n"
           "layout(std430, binding = 1) writeonly buffer Y { float y[]; };\n" +
           declarations + "\nvoid main() { uint i = gl_GlobalInvocationID.x;\n" + body + "\n}\n";
  }

  void write_case(const std::string& x, const std::string& rest = "") const {
    folder.write(
        "cases/c.toml",
        "[buffer.x]\n" + x + "\n[buffer.y]\ncount = 64\n[[dispatch]]\nkernel = '../k.comp'\ngroups = 1\n" + rest);
  }

  [[nodiscard]] Run explore(const std::string& arguments) const {
    std::filesystem::remove_all(folder.path / "found");
    return judged("explore " + arguments + " --runs 600 --out found");
  }
};

TEST_F(Explore, AFindIsShrunkAndSavedAsACaseThatFails) {
  folder.write("k.comp",
               kernel("if (i >= n) return;\ny[i] = x[i];\nif (x[i] < -3.0) y[i + 50000u] = 0.0;", "uniform uint n;"));
  EXPECT_THAT(judged("run k.comp --guess --on cpu").verdicts(), ElementsAre("pass"));
  const Run run = explore("k.comp");
  EXPECT_EQ(run.exit_code, 1);
  const model::Result& result = run.on("cpu");
  EXPECT_EQ(result.cause, model::Cause::kernel);
  EXPECT_EQ(result.inputs_tried, 600);
  ASSERT_EQ(result.finds.size(), 1);
  EXPECT_THAT(result.finds[0].inputs, testing::AnyOf("length = 1, x = -4.0", "length = 1, x = -10.0"));
  EXPECT_EQ(result.repeat, "glparity run found/k-out-of-bounds-8.toml");
  EXPECT_THAT(judged("run found --on cpu,gl4.5").verdicts(), ElementsAre("kernel", "kernel"));
  EXPECT_EQ(explore("k.comp").out, run.out);
}

TEST_F(Explore, ASoundKernelPassesAndNewCodeIsSaved) {
  folder.write(
      "k.comp",
      kernel("if (x[i] == 42.5) {\n  y[i] = 1.0;\n} else {\n  y[i] = x[i];\n}\nif (i > 100000u) {\n  y[i] = 2.0;\n}"));
  const Run run = explore("k.comp");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("found new code at k.comp:7 with length = 64, x = 42.5 throughout"),
                             HasSubstr("never ran: k.comp:12\n")));
  EXPECT_THAT(judged("run found/k-reaches-7.toml --on cpu").on("cpu").coverage.at(0).unreached(), ElementsAre(9, 12));
}

TEST_F(Explore, TriesLengthsThatAreNoMultipleOfTheGroupIfTheKernelIsToldThem) {
  folder.write("k.comp", kernel("y[i] = x[i];"));
  EXPECT_EQ(explore("k.comp").exit_code, 0);
  for (const std::string guard : {"if (i > count) return;", ""}) {
    folder.write("k.comp", kernel(guard + "y[i] = x[i];", "uniform uint count;"));
    EXPECT_EQ(explore("k.comp").on("cpu").finds.at(0).inputs, "length = 1");
  }
  folder.write("k.comp", kernel("if (i >= count) return; y[i] = x[i];", "uniform uint count;"));
  EXPECT_EQ(explore("k.comp").exit_code, 0);
  EXPECT_EQ(explore("k.comp --set count=1000").exit_code, 0);
}

TEST_F(Explore, VariesUniformsUnlessTheyAreSet) {
  folder.write("k.comp", kernel("y[i] = key.x == 77 && key.y - key.x == 1000 ? sqrt(-1.0 - abs(x[i])) : 0.0;",
                                "uniform ivec2 key;"));
  EXPECT_EQ(explore("k.comp").on("cpu").finds.at(0).inputs, "length = 64, key = [77, 1077]");
  EXPECT_EQ(explore("k.comp --set 'key=[1, 2]'").exit_code, 0);
}

TEST_F(Explore, OnACaseItStaysInsideTheBounds) {
  folder.write("k.comp",
               kernel("y[i] = x[i] < 1.0 || x[i] >= 2.0 || mode != 3 ? x[i + 64u] : x[i];", "uniform int mode;"));
  write_case("random = { count = 64, min = 1, max = 2 }", "set.mode = 3\n");
  EXPECT_THAT(explore("cases").verdicts(), ElementsAre("pass"));
  write_case("random = { count = 64, min = 1, max = 2.00001 }",
             "set.mode = 3\n[[check]]\nbuffer = 'y'\nequals = { fill = 1 }\n");
  EXPECT_EQ(explore("cases").on("cpu").finds.at(0).inputs, "x = 2.0 throughout");
  EXPECT_THAT(contents("found/c-out-of-bounds-6.toml"), Not(HasSubstr("equals")));

  folder.write("k.comp", kernel("y[i] = fract(x[i]) != 0.0 ? x[i + 64u] : x[i];"));
  write_case("random = { count = 64, min = -0.5, max = 9.5, whole = true }");
  EXPECT_THAT(explore("cases").verdicts(), ElementsAre("pass"));
  write_case("fill = 1\ncount = 64");
  EXPECT_EQ(explore("cases").exit_code, 77);
}

TEST_F(Explore, SavesMembersImagesFilesAndTheCommandLine) {
  folder.write("cases/gain.bin", std::string(4, '\0'));
  folder.write("cases/c.toml", R"toml(params = { n = 4 }
[matrix]
LIMIT = [200]
[buffer.In]
count.values = ["n"]
items.key.random = { count = "n", min = 0, max = 100000 }
items.weight.fill = 2
[buffer.gain]
file = "gain.bin"
[image.picture]
size = [2, 2]
random = {}
[[dispatch]]
source = '''
layout(local_size_x = 1) in; // "quotes" and \ stay
struct Item { uint key; float weight; };
layout(std430, binding = 0) readonly buffer In { uint count; Item items[]; };
layout(std430, binding = 1) buffer G { uint gain[]; };
layout(rgba8ui, binding = 0) readonly uniform highp uimage2D picture;
void main() {
  if (items[count - 1u].key == uint(KEY) && imageLoad(picture, ivec2(1)).g == uint(LIMIT)) gain[count] = 1u;
}
'''
groups = 1
)toml");
  const model::Result result = explore("cases -D KEY=4321 --set n=8").on("cpu");
  EXPECT_THAT(result.advice, IsEmpty());
  ASSERT_EQ(result.finds.size(), 1);
  EXPECT_EQ(result.finds[0].inputs, "In.items.key = 4321 throughout, picture = [0, 200, 0, 0] throughout");
  EXPECT_THAT(judged("run found --on cpu").on("cpu").message, HasSubstr("index 8 of `gain`"));
}

TEST_F(Explore, FollowsAllowAndDeny) {
  folder.write("k.comp", kernel("y[i] = sqrt(x[i]);"));
  EXPECT_EQ(explore("k.comp").exit_code, 1);
  EXPECT_EQ(explore("k.comp --allow domain").exit_code, 0);
  folder.write("k.comp", kernel("y[i] = tanh(x[i]);"));
  EXPECT_EQ(explore("k.comp --deny unstable").exit_code, 1);
  EXPECT_THAT(judged("run found --on cpu").verdicts(), ElementsAre("kernel"));
}

TEST_F(Explore, GivesUpALongLoopAndKeepsTheUsersFiles) {
  folder.write("k.comp", kernel("float s = 0.0; for (int k = 0; k < reach; ++k) s += 1.0; y[i] = sqrt(x[i]) + s;",
                                "uniform int reach;"));
  folder.write("found/k-domain-6.toml", "mine");
  const Run run = judged("explore k.comp --runs 150 --out found");
  EXPECT_THAT(run.out, HasSubstr("were given up"));
  EXPECT_EQ(contents("found/k-domain-6.toml"), "mine");
  EXPECT_EQ(run.on("cpu").finds.at(0).saved, "found/k-domain-6-2.toml");
}

TEST_F(Explore, BadInputNamesItsCause) {
  folder.write("k.comp", kernel("y[i] = x[i];"));
  for (const auto& [arguments, words] :
       std::vector<std::pair<std::string, std::string>>{{"", "name a kernel"},
                                                        {"k.comp --seconds 0", "--seconds 0"},
                                                        {"k.comp --runs 0", "--runs 0"},
                                                        {"k.comp --on gl4.5", "runs on cpu"},
                                                        {"k.comp --no-findings", "--no-findings"},
                                                        {"k.comp --set gain=1", "no uniform `gain`"},
                                                        {"k.comp --out k.comp", "cannot create this folder"}}) {
    const Run run = shell("glparity explore " + arguments);
    EXPECT_EQ(run.exit_code, 2) << arguments;
    EXPECT_THAT(run.errors, HasSubstr(words));
  }
  folder.write("k.comp", kernel("y[i] = z;"));
  EXPECT_THAT(explore("k.comp").verdicts(), Each("kernel"));
}

}  // namespace
}  // namespace glparity::cli
