#include <fmt/format.h>

#include "harness/data/png.hpp"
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

class Draws : public ProgramTest {
 protected:
  /// With the input `uv` and the output `color`. The body is on line 4.
  void write_shader(const std::string& body, const std::string& declarations = "") const {
    folder.write("s.frag",
                 "#version 330\nin vec2 uv; out vec4 color; " + declarations + "\nvoid main() {\n" + body + "\n}\n");
  }

  /// A draw of 4 x 2 pixels, after which `rest` goes on.
  void write_case(const std::string& rest = "") const {
    folder.write(
        "c.toml",
        "[image.color]\nsize = [4, 2]\n[[draw]]\nfragment = 's.frag'\nvarying.uv = { from = [0, 0], to = [1, 1] }\n" +
            rest);
  }

  [[nodiscard]] std::vector<std::string> verdicts(const std::string& arguments) const {
    return judged("run " + arguments + " --on cpu,gl4.5").verdicts();
  }

  [[nodiscard]] std::vector<std::string> findings(const std::string& arguments) const {
    const model::Result result = judged("run " + arguments + " --on cpu").on("cpu");
    std::vector<std::string> lines(result.findings.size());
    std::ranges::transform(result.findings, lines.begin(), analysis::headline);
    return lines;
  }

  [[nodiscard]] std::string refusal(const std::string& arguments) const {
    const Run run = shell("glparity run " + arguments + " --on cpu");
    EXPECT_EQ(run.exit_code, 2);
    return run.out + run.errors;
  }
};

TEST_F(Draws, SamplersInStructuresBindByTheirFullNames) {
  folder.write("s.frag", R"(#version 400
    struct Maps { sampler2D near; sampler2D far[2]; };
    struct Layer { sampler2D base; float scale; Maps maps; vec2 shift; };
    uniform Layer layers[2];
    in vec2 uv; out vec4 color;
    float red(sampler2D t) { return texelFetch(t, ivec2(0), 0).r; }
    void main() {
      color = vec4(0, red(layers[1].maps.far[0]), layers[1].shift.y, red(layers[0].maps.near));
      for (int i = 0; i < 2; ++i) color.r += layers[i].scale * red(layers[i].base);
    })");
  std::string images;
  int value = 0;
  for (const char* const member : {"base", "maps.near", "maps.far[0]", "maps.far[1]"}) {
    for (const int layer : {0, 1})
      images += fmt::format("[image.'layers[{}].{}']\nsize = [1, 1]\nfill = {}\n", layer, member, ++value);
  }
  write_case("set.layers = [{ scale = 10, shift = [0, 0] }, { scale = 100, shift = [0, 7] }]\n" + images +
             "[[check]]\nimage = 'color'\nequals = { fill = [210, 6, 7, 3] }\nexact = true\n");
  EXPECT_THAT(verdicts("c.toml"), ElementsAre("pass", "pass"));
  EXPECT_THAT(verdicts("s.frag --guess"), ElementsAre("pass", "pass"));
  EXPECT_EQ(shell("glparity new s.frag > new.toml && glparity run new.toml --on cpu").exit_code, 0);
}

TEST_F(Draws, ABareShaderRunsInEachVersion) {
  const std::string old =
      "varying vec2 uv; uniform sampler2D t; void main() { gl_FragColor = texture2D(t, uv) * uv.x; }";
  const std::string recent = "in vec2 uv; uniform sampler2D t; out vec4 c; void main() { c = texture(t, uv) * uv.x; }";
  for (const std::string& text :
       {"precision mediump float;\n" + old, "#version 110\n" + old, "#version 120\n" + old, "#version 130\n" + recent,
        "#version 150\n" + recent, "#version 450 core\n" + recent, recent}) {
    folder.write("s.frag", text);
    EXPECT_THAT(verdicts("s.frag --guess"), Each("pass")) << text;
  }
  for (const std::string& text : {"#version 100\n#ifdef GL_ES\nprecision highp float;\n#endif\n" + old,
                                  "#version 300 es\nprecision highp float;\n" + recent, old}) {
    folder.write("s.frag", text);
    EXPECT_THAT(judged("run s.frag --guess --on cpu,gles3.1").verdicts(),
                ElementsAre("pass", has_es() ? "pass" : "skip"))
        << text;
  }
}

TEST_F(Draws, TheStageComesFromTheExtensionOrTheOption) {
  folder.write("s.glsl", "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, sin(iTime), 1.0); }");
  EXPECT_THAT(shell("glparity run s.glsl --on cpu").out, HasSubstr("--stage fragment"));
  const Run run = judged("run s.glsl --stage fragment --size 5x3 --on cpu,gl4.5");
  EXPECT_THAT(run.verdicts(), Each("pass"));
  EXPECT_EQ(run.on("gl4.5").judged, 5 * 3 * 4);
}

TEST_F(Draws, NewWritesACaseThatRuns) {
  write_shader("color = texture(scene, uv) * gain;", "uniform sampler2D scene; uniform float gain;");
  folder.write("s.vert",
               "#version 330\nin vec3 p; uniform mat4 m; out vec3 q; void main() { gl_Position = m * vec4(p, 1.0); q = "
               "2.0 * p; }");
  for (const std::string file : {"s.frag", "s.vert"}) {
    ASSERT_EQ(shell("glparity new " + file + " > c.toml").exit_code, 0);
    EXPECT_THAT(verdicts("c.toml"), Each("pass")) << contents("c.toml");
  }
}

TEST_F(Draws, AWrongValueNamesItsPixel) {
  write_shader("color = vec4(gl_FragCoord.xy == vec2(2.5, 1.5) ? 2.0 : 1.0);");
  write_case("[[check]]\nimage = 'color'\nequals = { fill = 1 }");
  const model::Result result = judged("run c.toml --on gl4.5").on("gl4.5");
  EXPECT_EQ(result.cause, model::Cause::reference);
  EXPECT_EQ(result.mismatches.at(0).arguments, "pixel (2, 1)");
}

TEST_F(Draws, FindingsNameTheirPixel) {
  write_shader("color = vec4(sqrt(2.0 - gl_FragCoord.x));");
  EXPECT_THAT(findings("s.frag --size 4x1"), Contains(AllOf(HasSubstr("s.frag:4: domain"), HasSubstr("pixel (2, 0)"))));
  write_shader("color.rgb = vec3(uv, 1.0);");
  EXPECT_THAT(findings("s.frag"), ElementsAre(HasSubstr("the output `color`")));
}

TEST_F(Draws, AHelperHasNoFindingsAndWritesNothing) {
  write_shader("color = vec4(dFdx(uv.x), sqrt(3.0 - gl_FragCoord.x), 0.0, 0.0);");
  EXPECT_THAT(verdicts("s.frag --size 3x3"), Each("pass"));
}

TEST_F(Draws, ADerivativeNeedsItsWholeQuad) {
  write_shader("color = vec4(0.0); if (gl_FragCoord.x > 1.0) color.x = dFdx(uv.x);");
  EXPECT_THAT(findings("s.frag"), ElementsAre(HasSubstr("s.frag:4: derivative")));
  write_shader("if (gl_FragCoord.x < 1.0) discard; color = vec4(fwidth(uv.y));");
  EXPECT_THAT(findings("s.frag"), ElementsAre(HasSubstr("s.frag:4: derivative")));
  write_shader("float d = dFdx(uv.x); color = vec4(0.0); if (gl_FragCoord.x > 1.0) color.x = d;");
  EXPECT_THAT(findings("s.frag"), IsEmpty());
}

TEST_F(Draws, ALookupInABranchMattersOnlyWithLevels) {
  write_shader("color = vec4(0.0); if (gl_FragCoord.x > 1.0) color = texture(t, uv);", "uniform sampler2D t;");
  write_case("[image.t]\nsize = [8, 8]\nrandom = {}\nfilter = 'linear'\n");
  EXPECT_THAT(findings("c.toml"), IsEmpty());
  write_case("[image.t]\nsize = [8, 8]\nrandom = {}\nfilter = 'linear'\nmipmaps = true\n");
  EXPECT_THAT(findings("c.toml"), ElementsAre(AllOf(HasSubstr("derivative"), HasSubstr("textureLod"))));
}

TEST_F(Draws, AWholeNumberThatIsInterpolatedMayComeOutLower) {
  write_shader("color = vec4(int(slot));", "in float slot;");
  EXPECT_THAT(findings("s.frag --set slot=3"), Contains(AllOf(HasSubstr("warning"), HasSubstr("`flat`"))));
  write_shader("color = vec4(int(slot));", "flat in float slot;");
  EXPECT_THAT(findings("s.frag --set slot=3"), IsEmpty());
}

TEST_F(Draws, MediumpIsTooCoarseForTheFractionOfATexel) {
  const std::string shader =
      "precision P float; varying vec2 uv; uniform float n;\nvoid main() { gl_FragColor = vec4(fract(uv.x * n + 0.5)); "
      "}";
  folder.write("s.frag", shader);
  // At 64 pixels each product happens to fit 16 bits.
  for (const std::string size : {"64x2", "100x2"}) {
    EXPECT_THAT(findings("s.frag -D P=mediump --set n=512 --size " + size),
                Contains(AllOf(HasSubstr("mediump"), HasSubstr("use highp"))));
    EXPECT_THAT(findings("s.frag -D P=highp --set n=512 --size " + size), IsEmpty());
  }
}

TEST_F(Draws, MistakesInACaseAreNamed) {
  write_shader("color = vec4(uv, depth, 1.0);", "in float depth;");
  write_case();
  EXPECT_THAT(refusal("c.toml"), HasSubstr("varying.depth"));
  write_case("varying.depth = 1\nvarying.dept = 1");
  EXPECT_THAT(refusal("c.toml"), HasSubstr("no input `dept`"));
  write_shader("color = texture(t, uv);", "uniform sampler2D t;");
  write_case("bind.t = 'color'");
  EXPECT_THAT(refusal("c.toml"), HasSubstr("the same image"));
}

TEST_F(Draws, WhatIsNoRectangleIsASkip) {
  write_shader("color = vec4(uv, 0.0, 1.0);");
  folder.write("s.vert",
               "#version 330\nin vec2 position; out vec2 uv;\nvoid main() { uv = position; gl_Position = "
               "vec4(position.x + SHEAR * position.y, position.y, 0.0, 1.0); }");
  folder.write("c.toml", "[image.color]\nsize = [4, 2]\n[[draw]]\nfragment = 's.frag'\nvertex = 's.vert'");
  EXPECT_THAT(verdicts("c.toml -D SHEAR=0.0"), Each("pass"));
  EXPECT_THAT(judged("run c.toml -D SHEAR=0.5 --on cpu").on("cpu").message, HasSubstr("needs a general rasteriser"));
}

TEST_F(Draws, ABlockSeesOnlyItsRangeOfABuffer) {
  folder.write("c.toml", R"([buffer.all]
range = { start = 0, step = 1, count = 256 }
[buffer.seen]
[[dispatch]]
groups = 1
bind.part = { buffer = "all", offset = 512, size = 12 }
source = '''
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Part { int part[]; };
layout(std430, binding = 1) buffer Seen { ivec2 seen; };
void main() { seen = ivec2(part[INDEX], part.length()); }
'''
[[check]]
buffer = "seen"
equals = [130, 3]
)");
  EXPECT_THAT(verdicts("c.toml -D INDEX=2"), Each("pass"));
  EXPECT_THAT(findings("c.toml -D INDEX=3"), ElementsAre(HasSubstr("out-of-bounds")));
}

TEST_F(Draws, HaveSnapshotsCoverageAndDiffs) {
  write_shader("color = vec4(uv / 3.0, 0.0, 1.0);\nif (uv.x > 2.0)\ndiscard;");
  write_case("[[check]]\nimage = 'color'\nequals = 'snapshot'");
  EXPECT_THAT(shell("glparity run c.toml --on cpu --update-snapshots").out, HasSubstr("never ran: s.frag:6"));
  ASSERT_EQ(shell("cp s.frag old.frag").exit_code, 0);
  write_shader("color = vec4(uv * 0.33333334, 0.0, 1.0);");
  EXPECT_THAT(verdicts("c.toml"), Each("pass"));
  EXPECT_EQ(judged("diff old.frag s.frag --on gl4.5").on("gl4.5").difference, model::Difference::rounding);
  write_shader("color = vec4(uv * 0.3333, 0.0, 1.0);");
  EXPECT_THAT(verdicts("c.toml"), Each("reference"));
  EXPECT_EQ(judged("diff old.frag s.frag --on gl4.5").on("gl4.5").difference, model::Difference::different);
}

TEST_F(Draws, ExploreFindsATexelThatBreaksAShader) {
  write_shader("color = vec4(normalize(texelFetch(t, ivec2(gl_FragCoord.xy), 0).xy), 0.0, 1.0);",
               "uniform sampler2D t;");
  EXPECT_THAT(verdicts("s.frag --size 2x2"), Each("pass"));
  const model::Result found = judged("explore s.frag --size 2x2 --runs 600 --out found").report.results.at(0);
  ASSERT_THAT(found.finds, Not(IsEmpty()));
  EXPECT_THAT(findings(found.finds.front().saved), Contains(HasSubstr("normalize")));
}

TEST_F(Draws, AFunctionRunsInTheStageThatItNames) {
  folder.write("c.toml",
               "[function]\ncall = 'x + float(gl_FrontFacing)'\nstage = 'fragment'\ncount = 700\ninputs.x = { min = 0, "
               "max = 1 }");
  EXPECT_THAT(verdicts("c.toml"), Each("pass"));
  EXPECT_EQ(judged("run c.toml --on gl4.5").on("gl4.5").judged, 700);
  EXPECT_THAT(judged("eval 'x + float(gl_VertexID)' x=2 --stage vertex --on gl4.5")
                  .on("gl4.5")
                  .components.at(0)
                  .value.to_double(),
              2);
}

TEST_F(Draws, SaveWritesAPng) {
  write_shader("color = vec4(gl_FragCoord.x - 1.5, gl_FragCoord.y > 1.0, 0.2, 1.0);");
  ASSERT_EQ(shell("glparity run s.frag --size 3x2 --on cpu --save out").exit_code, 0);
  const data::PngImage image = data::read_png(folder.path / "out/s/cpu/color.png");
  ASSERT_EQ(image.width, 3);
  EXPECT_THAT(std::span(image.rgba).first(4), ElementsAre(0, 0, 51 * 257, 65535));
  EXPECT_THAT(std::span(image.rgba).last(4), ElementsAre(65535, 65535, 51 * 257, 65535));
}

TEST_F(Draws, PiglitRectanglesLandWhereTheyAreProbed) {
  const std::string start = R"([require]
GLSL >= 1.10
[vertex shader]
varying vec4 v;
void main() { gl_Position = gl_Vertex; v = gl_MultiTexCoord0; }
[fragment shader]
varying vec4 v;
uniform float blue;
void main() { gl_FragColor = vec4(step(0.5, v.xy), blue, 1.0); }
[test]
clear color 0.2 0.2 0.2 0.2
clear
uniform float blue 0.4
draw rect ortho tex 10 20 4 6 0 0 1 1
probe rect rgba (10, 20, 2, 3) (0, 0, 0.4, 1)
relative probe rgba (0.5, 0.5) (0.2, 0.2, 0.2, 0.2)
)";
  folder.write("t.shader_test", start + "probe rect rgba (12, 23, 2, 3) (1, 1, 0.4, 1)");
  EXPECT_THAT(verdicts("t.shader_test"), Each("pass"));
  folder.write("t.shader_test", start + "probe rect rgba (12, 23, 2, 4) (1, 1, 0.4, 1)");
  EXPECT_THAT(verdicts("t.shader_test"), Each("reference"));
}

}  // namespace
}  // namespace glparity::cli
