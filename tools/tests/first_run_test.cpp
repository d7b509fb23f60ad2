#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class FirstRun : public ProgramTest {
 protected:
  /// With the floats `x` and `y`, and `i` for the invocation.
  void write_linear(const std::string& body, const std::string& declarations = "") const {
    folder.write("k.comp",
                 "layout(local_size_x = 64) in;\nlayout(std430, binding = 0) readonly buffer X { float x[]; };\n"
                 "layout(std430, binding = 1) writeonly buffer Y { float y[]; };\n" +
                     declarations + "\nvoid main() { uint i = gl_GlobalInvocationID.x;\n" + body + "\n}\n");
  }

  /// With the texture `from`, the image `to`, and `p` for the invocation.
  void write_planar(const std::string& body, const std::string& declarations = "") const {
    folder.write("k.comp",
                 "layout(local_size_x = 8, local_size_y = 8) in;\nuniform highp sampler2D from;\n"
                 "layout(rgba32f, binding = 0) writeonly uniform highp image2D to;\n" +
                     declarations + "\nvoid main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy);\n" + body + "\n}\n");
  }

  [[nodiscard]] model::Result run(const std::string& options = "") const {
    return judged("run k.comp --on cpu " + options).on("cpu");
  }

  static std::vector<std::string> headlines(const model::Result& result) {
    std::vector<std::string> lines(result.findings.size());
    std::ranges::transform(result.findings, lines.begin(), analysis::headline);
    return lines;
  }
};

TEST_F(FirstRun, ABufferGrowsToItsAccessesWithAWarning) {
  write_linear("y[2u * i] = x[4u * i + 3u];");
  const Run both = judged("run k.comp --on cpu,gl4.5");
  EXPECT_THAT(both.verdicts(), Each("pass"));
  EXPECT_THAT(headlines(both.on("gl4.5")),
              ElementsAre(HasSubstr("k.comp:6: warning: out-of-bounds: `x` was grown from 1024 to 4096 elements"),
                          HasSubstr("`y` was grown from 1024 to 2047 elements")));
  EXPECT_EQ(run("--deny out-of-bounds").cause, model::Cause::kernel);
  EXPECT_EQ(run("--no-findings").findings.size(), 2);
}

TEST_F(FirstRun, NoSizeExcusesASmallOverrunOrAWildIndex) {
  for (const std::string index : {"i + 1u", "i + 16u", "2u * i + 2u", "i - 1u", "i + 1000000000u", "2 * x.length()"}) {
    write_linear("y[i] = x[" + index + "];");
    const model::Result result = run();
    EXPECT_EQ(result.cause, model::Cause::kernel) << index;
    EXPECT_THAT(result.message, HasSubstr("k.comp:6: out-of-bounds: invocation")) << index;
  }
  write_linear("y[i] = x[i + 1u];");
  EXPECT_EQ(run("--invocations 1").cause, model::Cause::kernel);
}

TEST_F(FirstRun, AKernelThatFillsACubeGetsOneLayerOfInvocationsForEachFace) {
  folder.write("k.comp",
               "layout(local_size_x = 8, local_size_y = 4) in;\n"
               "layout(rgba32f, binding = 0) writeonly uniform highp imageCube sky;\n"
               "const float shade[6] = float[](1.0, 2.0, 3.0, 4.0, 5.0, 6.0);\n"
               "void main() { imageStore(sky, ivec3(gl_GlobalInvocationID), vec4(shade[gl_WorkGroupID.z])); }\n");
  const model::Result result = run("--invocations 3000");
  EXPECT_EQ(result.status, model::Status::pass) << result.message;
  EXPECT_EQ(result.judged, 4 * 24 * 24 * 6);
}

TEST_F(FirstRun, ImagesGrowForFetchesAndStores) {
  write_planar("imageStore(to, p * ivec2(2, 1), texelFetch(from, 4 * p + 3, 0));");
  const model::Result result = run();
  EXPECT_EQ(result.status, model::Status::pass);
  EXPECT_EQ(result.judged, 4 * 1024);
  EXPECT_THAT(headlines(result), ElementsAre(HasSubstr("`from` was grown from 32 x 32 to 128 x 128 texels"),
                                             HasSubstr("`to` was grown from 32 x 32 to 63 x 32 texels")));
  write_planar("imageStore(to, p, texelFetch(from, p + 1, 0));");
  EXPECT_THAT(run().message, AllOf(HasSubstr("out-of-bounds: invocation"), HasSubstr("the size of `from`")));
}

TEST_F(FirstRun, AFindingNamesTheMadeUpInputsThatItMayComeFrom) {
  write_linear("y[i] = log(x[i] - bias) * gain;", "uniform float bias; uniform float gain;");
  EXPECT_THAT(run("--guess").message, HasSubstr("It may come from made-up inputs: `x`, `bias` ("));
  EXPECT_THAT(run("--guess --set bias=2").message, HasSubstr("made-up inputs: `x` ("));
  write_linear("y[uint(x[i] * 1000.0)] = 1.0;\ny[i] = 2.0;");
  EXPECT_THAT(headlines(run()), AllOf(Not(IsEmpty()), Each(HasSubstr("made-up inputs: `x`"))));
  write_linear("y[0] = x[i];");
  EXPECT_THAT(run().message, AllOf(HasSubstr("race"), Not(HasSubstr("made-up"))));
}

TEST_F(FirstRun, GuessesUniformsFromTheirUseAndTheirNames) {
  write_linear("if (i >= cap) return; y[i + firstOutput] = (view * vec4(x[i])).x * wavelength + float(numSteps);",
               "uniform uint cap, firstOutput; uniform int numSteps; uniform mat4 view; uniform float wavelength;");
  const Run refused = shell("glparity run k.comp --on cpu");
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.errors, HasSubstr("or --guess"));
  const model::Result result = run("--guess --set wavelength=3");
  EXPECT_EQ(result.judged, 1024);
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_THAT(result.advice,
              Contains(AllOf(HasSubstr("cap = 1024, firstOutput = 0, numSteps = 3, view = [[1, 0, 0, 0], [0, 1"),
                             Not(HasSubstr("wavelength")))));
}

TEST_F(FirstRun, ASampledTextureIsFilteredAndALoopGetsSmallBounds) {
  write_planar("imageStore(to, p, textureLod(from, vec2(p + 1) * invSize, 0.0));", "uniform vec2 invSize;");
  const Run filtered = judged("run k.comp --guess --on cpu,gl4.5");
  EXPECT_THAT(filtered.verdicts(), Each("pass")) << filtered.out;
  EXPECT_THAT(filtered.out, HasSubstr("invSize = [0.03125, 0.03125]"));
  write_linear("float s = 0.0; for (uint k = 0u; k < turns[i]; ++k) s += x[i]; y[i] = s;",
               "layout(std430, binding = 2) readonly buffer T { uint turns[]; };");
  EXPECT_THAT(shell("glparity new k.comp").out, HasSubstr("max = 15, seed = 2 }  # `max` is a guess"));
}

TEST_F(FirstRun, NewMarksItsGuessesAndWritesSizesThatFollowTheLength) {
  write_linear("if (i < n) y[i] = scale * x[4u * i + 3u] + table[i % 3u * 2000u];",
               "uniform uint n; uniform float scale; layout(std430, binding = 2) buffer T { float table[]; };");
  const Run made = shell("glparity new k.comp --set scale=2 > k.toml");
  EXPECT_THAT(made.errors, HasSubstr("warning: out-of-bounds: `x` was grown from 1024 to 4096"));
  EXPECT_THAT(contents("k.toml"),
              AllOf(HasSubstr("set.n = \"length\"  # uint, a guess\n"), HasSubstr("set.scale = 2\n"),
                    HasSubstr("count = \"4 * length\""), HasSubstr("count = 4001")));
  for (const std::string options : {"", " --set length=3000"}) {
    const model::Result result = judged("run k.toml --on cpu" + options).on("cpu");
    EXPECT_EQ(result.status, model::Status::pass);
    EXPECT_THAT(result.findings, IsEmpty());
  }
  EXPECT_THAT(shell("glparity new k.comp --set scael=2").errors, HasSubstr("scale"));
}

TEST_F(FirstRun, EveryTextbookKernelWithoutAFixedSizePassesOnGuesses) {
  for (const std::string name : {"blur", "bodies", "heat", "layer_norm", "matmul", "particles", "sobel", "transpose"}) {
    const Run run = judged("run '" GLPARITY_SOURCE_DIR "/kernels/textbook/" + name + ".comp' --guess --on cpu");
    EXPECT_THAT(run.verdicts(), ElementsAre("pass")) << run.out;
  }
}

TEST_F(FirstRun, AVariantMayIncludeAKernelOfTheSameVersion) {
  write_linear("y[i] = x[i] * GAIN;");
  folder.write("whole.glsl", "#version 430 core\n" + contents("k.comp"));
  folder.write("k.comp", "#version 430 core\n#define GAIN 2.0\n#include \"whole.glsl\"\n");
  EXPECT_THAT(judged("run k.comp --on cpu,gl4.5").verdicts(), ElementsAre("pass", "pass"));
  folder.write("k.comp", "#version 450\n#define GAIN 2.0\n#include \"whole.glsl\"\n");
  EXPECT_EQ(run().cause, model::Cause::kernel);
}

}  // namespace
}  // namespace glparity::cli
