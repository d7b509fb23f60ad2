#include <fmt/format.h>

#include <cstring>

#include "tools/tests/program.hpp"

// Files as people really have them, and slips of the hand: nothing is misread, and nothing is lost.

namespace glparity::cli {

namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

std::string float_bytes(const std::vector<float>& values) {
  std::string bytes(values.size() * sizeof(float), '\0');
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

std::string npy(const std::string& shape, const std::vector<float>& values) {
  const std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}\n", shape);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + float_bytes(values);
}

constexpr const char* doubling =
    "layout(local_size_x = 1) in;\nlayout(std430) buffer X { float x[]; };\nvoid main() { x[0] *= 2.0; }\n";

class Files : public ProgramTest {
 protected:
  /// A case that copies the first element of `x`.
  [[nodiscard]] Run copy(const std::string& type, const std::string& buffer, const std::string& check = "") const {
    folder.write("c.toml",
                 fmt::format("[buffer.x]\n{1}\n[buffer.y]\ncount = 1\n[[dispatch]]\ngroups = 1\nsource = '''\n"
                             "layout(local_size_x = 1) in;\nlayout(std430) buffer X {{ {0} x[]; }};\nlayout(std430) "
                             "buffer Y {{ {0} y[]; }};\n"
                             "void main() {{ y[0] = x[1]; }}'''\n{2}",
                             type, buffer, check));
    return shell("glparity run c.toml --on cpu");
  }

  void write_passing_case(const std::string& name) const {
    folder.write(name,
                 fmt::format("[buffer.x]\nvalues = [1]\n[[dispatch]]\ngroups = 1\nsource = '''{}'''\n", doubling));
  }

  [[nodiscard]] Run bare(const std::string& text, const std::string& options = "") const {
    folder.write("k.comp", text);
    return shell("glparity run k.comp --on cpu --invocations 1 " + options);
  }

  static void expect_refused(const Run& run, const std::string& words) {
    EXPECT_EQ(run.exit_code, 2) << run.out;
    EXPECT_THAT(run.errors, HasSubstr(words));
  }
};

TEST_F(Files, AnArraysShapeMustFitItsType) {
  const std::vector<float> values(48, 1);
  for (const auto& [shape, type] :
       {std::pair{"12, 4", "vec3"}, {"16, 3", "vec4"}, {"24, 2", "vec3"}, {"4, 4, 3", "mat2"}}) {
    folder.write("x.npy", npy(shape, values));
    expect_refused(copy(type, "file = 'x.npy'"), fmt::format("({})", shape));
  }
  for (const auto& [shape, type] : {std::pair{"48,", "vec3"},
                                    {"16, 3", "vec3"},
                                    {"48, 1", "vec4"},
                                    {"6, 8", "vec4"},
                                    {"3, 4, 4", "mat4"},
                                    {"12, 4", "mat4"},
                                    {"16, 3", "float"}}) {
    folder.write("x.npy", npy(shape, values));
    EXPECT_EQ(copy(type, "file = 'x.npy'").exit_code, 0) << shape << " as " << type;
  }
}

TEST_F(Files, AnImageTakesNeitherOtherChannelsNorCodesAsFloats) {
  const auto image = [&](const std::string& shape, const std::vector<float>& values) {
    folder.write("i.npy", npy(shape, values));
    folder.write("c.toml",
                 "[image.i]\nfile = 'i.npy'\n[buffer.y]\ncount = 1\n[[dispatch]]\ngroups = 1\nsource = "
                 "'''\nlayout(local_size_x = 1) in;\n"
                 "layout(rgba8) readonly uniform highp image2D i;\nlayout(std430) buffer Y { vec4 y[]; };\nvoid main() "
                 "{ y[0] = imageLoad(i, ivec2(0)); }'''\n");
    return shell("glparity run c.toml --on cpu");
  };
  expect_refused(image("2, 2, 3", std::vector<float>(12, 0.5F)), "3 channels");
  expect_refused(image("1, 1, 4", {0, 3, 7, 1}), "up to 7");
  expect_refused(image("1, 1, 4", {0.5F, 3, 200, 1}), "divide them by 255");
  EXPECT_EQ(image("1, 1, 4", {0.5F, -0.1F, 1.2F, 1}).exit_code, 0);
}

TEST_F(Files, TextAndArchivesAreNeverRawFloats) {
  for (const auto& [name, text] : {std::pair<std::string, std::string>{"x.csv", "a,b\n1,2\n"},
                                   {"x.dat", "1.5 2.5\n"},
                                   {"x.bin",
                                    "\xEF\xBB\xBF"
                                    "1\r\n2\n"}}) {
    folder.write(name, text);
    expect_refused(copy("float", fmt::format("file = '{}'", name)), "is text");
  }
  folder.write("x.npz", "PK\3\4....");
  expect_refused(copy("float", "file = 'x.npz'"), "archive");
  folder.write("x.dat", npy("2,", {3, 4}));
  EXPECT_EQ(copy("float", "file = 'x.dat'", "[[check]]\nbuffer = 'y'\nequals = [4]").exit_code, 0);
  folder.write("x.txt", "some words, 16 B");
  EXPECT_EQ(copy("uint", "file = 'x.txt'").exit_code, 0);
}

TEST_F(Files, PackedTriplesAreNamed) {
  const std::string stride = "`x` is at offset 0 and has a stride of 16, not 12";
  folder.write("x.bin", float_bytes({1, 2, 3, 4, 5, 6}));
  expect_refused(copy("vec3", "file = 'x.bin'"), stride);
  // Four packed triples are as long as three padded ones.
  folder.write("x.bin", float_bytes({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
  const std::string check = "[[check]]\nbuffer = 'y'\nequals = [4, 5, 6]";
  EXPECT_THAT(copy("vec3", "file = 'x.bin'", check).out, HasSubstr(stride));
  EXPECT_THAT(copy("vec3", "type = 'float'\nvalues = [1, 2, 3, 4, 5, 6, 7, 8]", check).out, HasSubstr(stride));
  EXPECT_THAT(copy("vec3", "values = [1, 2, 3, 4, 5, 7]", check).out,
              AllOf(HasSubstr("reference"), Not(HasSubstr("stride"))));
}

TEST_F(Files, ACharacterThatGlslLacksIsNamed) {
  const std::string head = "// caf\xC3\xA9\nlayout(local_size_x = 1) in;\nlayout(std430) buffer X { float x[]; };\n";
  EXPECT_THAT(bare(head + "void main() {\xC2\xA0x[0] = 1.0; }\n").out,
              HasSubstr("k.comp:4:14: GLSL has no character U+00A0"));
  EXPECT_THAT(bare(head + "/* \xC3\xA9 */ void main() { x[0] = \xE2\x80\x93"
                          "1.0; }\n")
                  .out,
              HasSubstr("k.comp:4:30: GLSL has no character U+2013"));
  EXPECT_EQ(bare(head + "void main() { x[0] = 1.0; }\n").exit_code, 0);
  expect_refused(bare("// old\rvoid main() {}\r"), "line ends");
  expect_refused(bare(std::string("\xFF\xFEv\0o\0", 6)), "UTF-16");
}

TEST_F(Files, BlocksWithOneBindingShareABuffer) {
  const std::string kernel =
      "#version 450\nlayout(local_size_x = 1) in;\nlayout(std430, binding = 0) buffer F { float f[]; };\n"
      "layout(std430, binding = 0) buffer U { uvec2 u[]; };\nlayout(std430, binding = 1) buffer Y { uint y[]; };\n"
      "void main() { y[0] = floatBitsToUint(f[0]) ^ u[0].x; }\n";
  EXPECT_EQ(bare(kernel).exit_code, 0);
  const auto differs_by = [&](const std::string& buffers, int bits) {
    folder.write("c.toml", fmt::format("{}\n[buffer.y]\ncount = 1\n[[dispatch]]\nkernel = 'k.comp'\ngroups = "
                                       "1\n[[check]]\nbuffer = 'y'\nequals = [{}]",
                                       buffers, bits));
    return judged("run c.toml --on cpu,gl4.5").verdicts();
  };
  EXPECT_THAT(differs_by("[buffer.u]\nvalues = [0x3f800001, 9]", 0), Each("pass"));
  EXPECT_THAT(differs_by("[buffer.u]\nvalues = [0x3f800001, 9]\n[buffer.f]\nvalues = [1]", 1), Each("pass"));
}

TEST_F(Files, UniformsAreSetByTheNameThatIsAdvisedAndInPart) {
  const std::string kernel =
      "#version 450\nlayout(local_size_x = 1) in;\nuniform A { float k; } a;\nuniform B { float k; } b;\n"
      "struct Light { float power; vec2 at; };\nuniform Light light;\nbuffer X { float x[]; };\nvoid main() { x[0] = "
      "b.k + light.power + light.at.y; }\n";
  expect_refused(bare(kernel), "--set B.k=");
  EXPECT_EQ(bare(kernel, "--set B.k=1 --set 'light={power=2}'").exit_code, 0);
  expect_refused(bare(kernel, "--set B.k=1 --set 'light={powr=2}'"), "power");
}

TEST_F(Files, AReportOverwritesNoInput) {
  write_passing_case("a.toml");
  write_passing_case("b.toml");
  folder.write("shader", doubling);
  folder.write("known.txt", "b@cpu,Fail\n");
  const std::string before = contents("a.toml");
  for (const char* const arguments : {"--json *.toml", "b.toml --html a.toml", "b.toml --write-baseline a.toml",
                                      "b.toml --junit shader", "b.toml --baseline known.txt --json ./known.txt"}) {
    expect_refused(shell(fmt::format("glparity run --on cpu {}", arguments)), "would overwrite");
  }
  EXPECT_EQ(contents("a.toml"), before);
  EXPECT_EQ(contents("shader"), doubling);
  EXPECT_EQ(contents("known.txt"), "b@cpu,Fail\n");
}

TEST_F(Files, NoGreenReportOutlivesARunThatDidNotStart) {
  write_passing_case("a.toml");
  for (const char* const mistake : {"missing.toml", "a.toml --on gl9", "a.toml --no-such-option", "a.toml -j"}) {
    ASSERT_EQ(shell("glparity run a.toml --on cpu --json r.json --junit r.xml").exit_code, 0);
    EXPECT_EQ(shell(fmt::format("glparity run --json r.json --junit r.xml {}", mistake)).exit_code, 2);
    EXPECT_FALSE(report::read_report(folder.path / "r.json").run.complete) << mistake;
    EXPECT_THAT(contents("r.xml"), HasSubstr("incomplete")) << mistake;
  }
}

TEST_F(Files, AFullDiskLeavesTheFinishedResultsReadable) {
  for (int i = 0; i < 20; ++i) write_passing_case(fmt::format("case{}.toml", i));
  static_cast<void>(shell("trap '' XFSZ; (ulimit -f 4; glparity run . --on cpu -q -j 1 --json r.json) 2>&1 | cat"));
  EXPECT_THAT(contents(".out"), HasSubstr("cannot write"));
  const report::Report report = report::read_report(folder.path / "r.json");
  EXPECT_FALSE(report.run.complete);
  EXPECT_THAT(report.results.size(), AllOf(testing::Gt(0), testing::Lt(20)));
}

TEST_F(Files, NoFolderIsPassedOverInSilence) {
  write_passing_case("top/a.toml");
  write_passing_case("top/b.TOML");
  write_passing_case("elsewhere/c.toml");
  folder.write("empty/notes.md", "");
  const Run run = shell("ln -s ../elsewhere top/linked && ln -s . top/again && glparity run top empty --list");
  EXPECT_EQ(run.out, "a\nb\nlinked/c\n");
  EXPECT_THAT(run.errors, HasSubstr("empty holds no"));
}

TEST_F(Files, EveryNameMatchesItsOwnBaseline) {
  for (const char* const name : {"#1.toml", " two.toml"}) {
    write_passing_case(name);
    folder.write(name, contents(name) + "[[check]]\nbuffer = 'x'\nequals = [3]\n");
  }
  for (const char* const command : {"run .", "sweep 'max(x, 2.0)' --against x --range 1:1"}) {
    EXPECT_EQ(shell(fmt::format("glparity {} --on cpu --write-baseline known.txt", command)).exit_code, 1);
    EXPECT_EQ(shell(fmt::format("glparity {} --on cpu --baseline known.txt", command)).exit_code, 0)
        << contents("known.txt");
  }
}

TEST_F(Files, SlipsOnTheCommandLineAreNamed) {
  folder.write("k.comp", doubling);
  expect_refused(shell("glparity run k.comp --on cpu --invocations 0"), "--invocations 0");
  expect_refused(shell("glparity eval x x=1 -z"), "has no option -z");
  EXPECT_EQ(shell("glparity eval -x x=1 --on cpu").exit_code, 0);
  write_passing_case("a.toml");
  folder.write("a.toml", "timeout = 1e-320\n" + contents("a.toml"));
  EXPECT_THAT(shell("glparity run a.toml --on cpu").errors, Not(HasSubstr("stod")));
}

TEST_F(Files, WhatExpandsPastALimitIsRefused) {
  const auto doubled = [](const std::string& first, const std::string& step, const std::string& body) {
    std::string text = "layout(local_size_x = 1) in;\nlayout(std430) buffer X { float x[]; };\n" + first + "\n";
    for (int i = 1; i <= 40; ++i) text += fmt::format(fmt::runtime(step), i, i - 1) + "\n";
    return text + "void main() { " + body + " }\n";
  };
  expect_refused(bare(doubled("#define M0", "#define M{0} M{1} M{1}", "M40")), "macros expand");
  expect_refused(bare(doubled("#define T0(f, v) f(v)\n#define TWICE(v) (v + v)", "#define T{0}(f, v) T{1}(f, f(v))",
                              "x[0] = T40(TWICE, x[0]);")),
                 "macros expand");
  expect_refused(
      bare(doubled("#define CAT(a, b) a ## b\n#define P0 1", "#define P{0} P{1} + P{1}", "x[0] = float(CAT(P, 40));")),
      "macros expand");
  EXPECT_EQ(bare(doubled("#define M0 x[0] += 1.0;", "#define M{0} M{1} M{1}", "M6")).exit_code, 0);
  EXPECT_THAT(bare(doubled("float f0(float v) { return v + 1.0; }", "float f{0}(float v) {{ return f{1}(f{1}(v)); }}",
                           "x[0] = f40(x[0]);"))
                  .out,
              HasSubstr("the limit of cpu"));
  EXPECT_THAT(bare(doubled("uniform float u[400000000];", "", "x[0] = u[int(x[0])];")).out, HasSubstr("use a buffer"));

  std::string commas;
  for (int i = 0; i < 5000; ++i) commas += "1.0, ";
  expect_refused(bare(doubled("", "", "x[0] = (" + commas + "x[0]);")), "operators in one expression");
  EXPECT_EQ(
      bare(doubled("const float table[] = float[](" + commas + "2.0);", "", "x[0] = table[int(x[0])];")).exit_code, 0);
}

TEST_F(Files, BashCompletesCommandsOptionsAndValues) {
  const auto offered = [&](const std::string& words, int last) {
    folder.write("try.sh",
                 fmt::format("eval \"$(glparity completion bash)\"\nCOMP_WORDS=({})\nCOMP_CWORD={}\n_glparity\necho "
                             "\"${{COMPREPLY[*]}}\"\n",
                             words, last));
    return shell("bash try.sh").out;
  };
  EXPECT_EQ(offered("glparity sw", 1), "sweep\n");
  EXPECT_EQ(offered("glparity sweep x --str", 3), "--stride\n");
  EXPECT_EQ(offered("glparity run --on gles", 3), "gles3.1 gles3.2\n");
  EXPECT_EQ(offered("glparity run --deny we", 3), "weak-check\n");
  EXPECT_EQ(offered("glparity run bl", 2), "\n");
}

}  // namespace

}  // namespace glparity::cli
