// What SPIR-V loses of GL and ES GLSL, seen in the module and the code that come out.
#include <gmock/gmock.h>

#include <random>
#include <regex>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/front/glsl/tokens.hpp"
#include "harness/front/spirv/lower.hpp"
#include "harness/ir/print.hpp"

namespace glparity::glsl {
namespace {

using numeric::Precision;
using numeric::Scalar;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const shader::Target es{.language = {true, 320}};
const std::string prelude =
    "layout(local_size_x = 4) in; layout(std430) buffer B { mediump float m; lowp float l; highp float h; "
    "mediump int mi; highp int hi; mat2 spin; vec2 v; float o[]; };";

std::shared_ptr<const shader::Module> module_of(const std::string& text, const shader::Target& target = {}) {
  return compile({.units = {{"k.comp", text}}}, target);
}

std::string printed(const shader::Module& module) {
  const shader::ImageView view{{.format = shader::find_image_format("rgba32f")}};
  return ir::print(spirv::lower(module, {std::vector(module.resources.size(), view)}));
}

std::string code_of(const std::string& text, const shader::Target& target = {}) {
  const auto module = module_of(prelude + text, target);
  EXPECT_FALSE(module->folds_in_double) << text;
  return printed(*module);
}

std::string code_of_main(const std::string& body, const shader::Target& target = {}) {
  return code_of("void main() { " + body + " }", target);
}

TEST(Translate, LaysOutSharedAndPackedBlocksAsStd140) {
  const auto module = module_of(R"(layout(local_size_x = 1) in;
    uniform A { float a[2]; }; layout(packed, row_major) buffer P { mat2x3 p; };
    layout(std430) buffer; buffer D { float d[2]; }; layout(STD140) buffer E { float e; };
    void main() { e = d[1] + p[0].x + a[1]; })");
  const std::vector<shader::Resource>& blocks = module->resources;
  EXPECT_THAT(blocks, testing::ElementsAre(testing::Field(&shader::Resource::name, "A"), testing::_, testing::_,
                                           testing::Field(&shader::Resource::name, "E")));
  EXPECT_TRUE(blocks[0].driver_layout && blocks[1].driver_layout && !blocks[2].driver_layout);
  EXPECT_EQ(path_at(blocks[0].type, 16), ".a[1]");
  EXPECT_EQ(path_at(blocks[1].type, 36), ".p[1].z");
  EXPECT_EQ(blocks[2].type.size, 8);
  EXPECT_EQ(blocks[3].type.size, 16);
}

TEST(Translate, TellsAMissingBindingFromZero) {
  const auto module = module_of(R"(layout(local_size_x = 1) in; const int binding = 1;
    buffer A { int a[binding]; }; layout(binding = 0) buffer Z { int z; };
    uniform sampler2D s; layout(binding = 0) uniform sampler2D t, u;
    void main() {})");
  std::vector<int> bindings;
  for (const shader::Resource& resource : module->resources) bindings.push_back(resource.binding);
  EXPECT_THAT(bindings, testing::ElementsAre(-1, 0, -1, 0, 0));
}

TEST(Translate, KeepsTheBoolsOfBlocks) {
  const auto module = module_of(R"(layout(local_size_x = 1) in; struct S { bvec2 flags; uint n; };
    layout(std430) buffer B { bool a, b[2]; S s; }; layout(std430) buffer C { uint a; } c;
    void main() { S copy = s; a = copy.flags.y; })");
  const shader::Type& block = module->resources[0].type;
  EXPECT_EQ(block.members[1].type.name, "bool[2]");
  EXPECT_EQ(block.members[2].type.members[0].type.name, "bvec2");
  EXPECT_EQ(block.members[2].type.members[1].type.scalar, Scalar::u32);
  EXPECT_EQ(module->resources[1].type.members[0].type.scalar, Scalar::u32);
  EXPECT_THAT(printed(*module), HasSubstr("bool convert"));
}

TEST(Translate, DoesNotReadWhatASwizzleReplaces) {
  EXPECT_FALSE(module_of(prelude + "void main() { v.yx = vec2(1.0, 2.0); }")->resources[0].read);
  EXPECT_TRUE(module_of(prelude + "void main() { v = v.yx; }")->resources[0].read);
}

TEST(Translate, ReadsOnlyTheComponentsOfASwizzle) {
  const std::string code = code_of("shared vec3 s; void main() { vec2 t = s.xy; if (hi > 0) t.x = s.z; v = t; }");
  EXPECT_THAT(code.substr(code.find("branch")), HasSubstr("load @1[0u * 0 + 8]"));
}

TEST(Translate, DividesAMatrixAsItIsWritten) {
  EXPECT_THAT(code_of_main("spin = spin / h;"), Not(HasSubstr("multiply")));
  EXPECT_THAT(code_of_main("spin /= h;"), Not(HasSubstr("multiply")));
  for (const std::string one : {"1.0", "1", "(1.0f)", "float(1)", "0.99999999999"}) {
    EXPECT_THAT(code_of_main("spin = spin * (" + one + " / h);"),
                testing::AllOf(HasSubstr("multiply"), HasSubstr("divide 1f, ")))
        << one;
  }
}

TEST(Translate, TellsLowpFromMediump) {
  const auto module = module_of(prelude + "uniform sampler2D s; uniform mediump sampler2D t; void main() {}", es);
  EXPECT_EQ(module->resources[0].type.members[0].type.precision, Precision::medium);
  EXPECT_EQ(module->resources[0].type.members[1].type.precision, Precision::low);
  EXPECT_EQ(module->resources[1].type.precision, Precision::low);
  EXPECT_EQ(module->resources[2].type.precision, Precision::medium);
  const std::string code = code_of(R"(mediump float f(mediump float x) { return x / x; }
    precision lowp float; float g(float x) { return x * x; }
    void main() { float y = h; o[0] = y - y + g(m) + f(l); })",
                                   es);
  EXPECT_THAT(code,
              testing::AllOf(HasSubstr("subtract.lowp"), HasSubstr("multiply.lowp"), HasSubstr("divide.mediump")));
}

TEST(Translate, GivesOperationsThePrecisionOfGlslEs) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hi = 1 << findMSB(hi);", "shift_left.lowp"},
      {"h = m * 0.3;", "multiply.mediump"},
      {"h = m * h;", "multiply %"},
      {"m = 0.1 * 0.3;", "multiply.mediump"},
      {"h = (0.1 * 0.3) + l;", "multiply.lowp"},
      {"h = hi > 0 ? 0.1 * 0.3 : m;", "multiply.mediump"},
      {"h = (m = h) * 0.3;", "multiply.mediump"},
      {"l = h = 0.1 * 0.3;", "multiply 0.1f"},
      {"h = vec2(l, m).x * 0.3;", "multiply.mediump"},
      {"h = ldexp(m, mi) * 0.3;", "multiply %"},
      {"h = modf(m, h) * 0.3;", "multiply.mediump"},
      {"h = modf(1.5, m) * 0.3;", "multiply.mediump"},
      {"h = modf(h, m) * 0.3;", "multiply %"},
      {"const int n = 3; float a[n]; hi = mi * n;", "multiply %"},
      {"const mediump int n = 3; float a[n]; hi = mi * n;", "multiply.mediump"},
      {"const int n = 3; float a[n]; { mediump int n = mi; hi = mi * n; }", "multiply.mediump"},
      {"hi = int(uint(mi) * gl_WorkGroupSize.x);", "uint multiply %"}};
  for (const auto& [body, operation] : cases) EXPECT_THAT(code_of_main(body, es), HasSubstr(operation)) << body;
  EXPECT_THAT(code_of_main("h = m * l;"), Not(HasSubstr("mediump")));
}

TEST(Translate, KeepsAConstantForTheLaterCasesOfASwitch) {
  EXPECT_THAT(code_of_main("switch (hi) { case 0: const int n = 2; float a[n]; break; case 1: hi = hi * n; }", es),
              testing::AllOf(ContainsRegex("multiply [^\n]*, 2 "), Not(HasSubstr(" use "))));
}

TEST(Translate, LeavesConstantsUnfolded) {
  EXPECT_THAT(code_of_main("const float k = 1.0 - 0.999; h = k;"), HasSubstr("subtract 1f, 0.999f"));
  EXPECT_THAT(code_of_main("h = pow(-2.0, 2.0);"), HasSubstr("undefined for x < 0"));
}

TEST(Translate, HoldsOperatorsToPreciseWithEveryGlslang) {
  const std::string code = code_of_main("precise float p = dot(v, v) - mod(h, m) / h; o[0] = p;");
  EXPECT_THAT(code, ContainsRegex("subtract[^\n]*precise[^\n]*`-`"));
  EXPECT_THAT(code, Not(ContainsRegex("precise[^\n]*`(dot|mod)`")));
}

TEST(Translate, MakesPreciseOnlyWhatFlowsIntoAPreciseVariable) {
  const auto is_precise = [](const std::string& text) {
    return testing::Matches(ContainsRegex("subtract[^\n]*precise"))(code_of(text));
  };
  for (const std::string body :
       {"o[0] = (h - p).x;", "vec2 q = h - p; o[0] = q.x;", "spin[0] = (h - p) * v; precise float r = p.x;",
        "precise mat2 s = spin; o[0] = (h - s)[0].x;"})
    EXPECT_FALSE(is_precise("void main() { precise vec2 p = v; " + body + " }")) << body;
  for (const std::string body :
       {"p = h - p; v = p;", "vec2 q = h - p; precise vec2 a = v, r = q; v = r;",
        "vec2 r; precise r; r = h - v; v = r;",
        "vec2 q = v; for (int i = 0; i < hi; ++i) { p += q; q = h - v; } v = p;",
        "precise vec2 r[2]; r[hi].yx = v - p; v = r[0];", "precise mat2 s = h - spin; spin = s;",
        "precise float r = hi > 0 ? length(h - v) : 1.0; h = r;"})
    EXPECT_TRUE(is_precise("void main() { precise vec2 p = v; " + body + " }")) << body;
  for (const std::string text : {"precise vec2 f() { return h - v; } void main() { v = f(); }",
                                 "void f(precise out vec2 r) { r = h - v; } void main() { f(v); }",
                                 "struct S { precise vec2 a; }; void main() { S s; s.a = h - v; v = s.a; }",
                                 "struct S { precise vec2 a; }; void main() { S s; S t; t.a = h - v; s = t; v = s.a; }",
                                 "struct S { vec2 a; }; void main() { precise S s; s.a = h - v; v = s.a; }"})
    EXPECT_TRUE(is_precise(text)) << text;
}

TEST(Translate, ReadsOnlyTheChosenSide) {
  const std::string code = code_of("shared float s; void main() { h = hi > 0 ? s : 0.0; }");
  EXPECT_LT(code.find("branch"), code.find("`s`", code.find("b0")));
  EXPECT_THAT(code, Not(HasSubstr("select")));
}

TEST(Translate, BranchesOnAndOnlyWhereTheRightSideMayDoHarm) {
  EXPECT_THAT(code_of_main("float x = h; o[0] = float(x > 0.0 && (x * x < 2.0 || x + x == 3.0));"),
              Not(HasSubstr("branch")));
  EXPECT_THAT(code_of_main("o[0] = float(hi < 4 && o[hi] > 0.0);"), HasSubstr("branch"));
}

TEST(Translate, KeepsTheUsersLines) {
  const std::string code = code_of(R"(void main() {
    bool flag;
    o[0] = 1.0;
    if (flag)
      o[hi] =
          sqrt(h) /

          o[mi];
  })");
  EXPECT_THAT(code, ContainsRegex("use [^\n]*line 4 `flag`"));
  EXPECT_THAT(code, ContainsRegex("store [^\n]*line 5 `o`"));
  EXPECT_THAT(code, ContainsRegex("divide [^\n]*line 6 `/`"));
  EXPECT_THAT(code, ContainsRegex("load [^\n]*line 8 `o`"));
}

TEST(Translate, KeepsTheUsersNames) {
  const std::string code = code_of(R"(void set(out float result) {} float none(float x) { if (x > 0.0) return x; }
    void main() { float param, arg, indexable[2]; set(h); m = param + arg + indexable[hi] + none(l); })");
  for (const char* name : {"`result`", "`param`", "`arg`", "local `indexable`", "`the result of none()`"}) {
    EXPECT_THAT(code, HasSubstr(name));
  }
  EXPECT_EQ(
      module_of("layout(local_size_x = 1) in; uniform float arg; void main() {}")->resources[0].type.members[0].name,
      "arg");
}

TEST(Translate, RewritesTokensAndNoPartsOfNames) {
  const auto module = module_of(R"(#version 430
    layout(local_size_x = 2) in; buffer B { int my_local_size_variable, local_size_variable, x_gl_LocalGroupSizeARB; };
    void main() { int to_int64 = 1, dvector = 2; my_local_size_variable = local_size_variable + to_int64; })");
  EXPECT_FALSE(module->variable_local_size);
  EXPECT_EQ(module->resources[0].type.members[0].name, "my_local_size_variable");
  EXPECT_THROW(module_of(prelude + "void main() { int dvector = 1.5; }", es), shader::CompileError);
  const auto variable = module_of(R"(#extension GL_ARB_compute_variable_group_size : require
    layout(local_size_variable) in; buffer B { uint n; }; void main() { n = gl_LocalGroupSizeARB.y; })");
  EXPECT_TRUE(variable->variable_local_size);
  EXPECT_THAT(printed(*variable), HasSubstr("input local_size.y"));
}

TEST(Translate, LinksUnitsAndKeepsTheirFiles) {
  const auto module =
      compile({.units = {{"a.comp", prelude + "float root(float x);\nvoid main() { h = root(m); }"},
                         {"b.comp", "uniform float k;\n\nfloat root(float x) { return sqrt(x * k); }"}}},
              {});
  EXPECT_EQ(module->resources.at(1).type.members.at(0).name, "k");
  EXPECT_THAT(printed(*module), HasSubstr("line 3 of file 1 `sqrt`"));
}

TEST(Translate, StillUnfoldsBesideAFunctionThatReplacesABuiltin) {
  EXPECT_THAT(code_of("float sinh(float x) { return x * (1.0 - 0.999); } void main() { h = sinh(h); }"),
              HasSubstr("subtract 1f, 0.999f"));
}

TEST(Translate, TakesAnArrayThatNoInstructionCanCount) {
  std::string elements = "7";
  for (int i = 1; i < 70000; ++i) elements += ",1";
  EXPECT_THAT(code_of("const int t[] = int[](" + elements + "); void main() { o[t[hi]] = h; }"),
              HasSubstr("table `a constant array`, 280000 bytes"));
}

TEST(Translate, SaysWhatAKernelDependsOn) {
  const std::string vote = "#extension GL_KHR_shader_subgroup_vote : require\n" + prelude;
  EXPECT_FALSE(module_of(vote + "void main() { int ballot = 1; }")->uses_subgroups);
  EXPECT_TRUE(module_of(vote + "void main() { subgroupBarrier(); }")->uses_subgroups);
  EXPECT_TRUE(module_of(vote + "void main() { hi = int(gl_SubgroupSize); }")->uses_subgroups);
  EXPECT_TRUE(module_of(prelude + "void main() { hi = int(anyInvocation(hi > 0)); }")->uses_subgroups);
  EXPECT_FALSE(module_of(prelude + "void main() { hi = v.length(); }")->asks_for_lengths);
  EXPECT_TRUE(module_of(prelude + "void main() { hi = o.length(); }")->asks_for_lengths);
}

TEST(Translate, KnowsTheBuiltinThatIsAUniform) {
  const auto module = module_of("#extension GL_ARB_shader_ballot : require\n" + prelude +
                                "void main() { hi = int(gl_SubGroupSizeARB); }");
  EXPECT_EQ(module->resources.size(), 1);
  EXPECT_THAT(printed(*module), HasSubstr("+ 16], 32"));
}

TEST(Translate, SkipsWhatItCannotRunByName) {
  const auto skips = [](const std::string& text, const char* reason) {
    EXPECT_THAT([&] { code_of(text); }, testing::ThrowsMessage<Unsupported>(HasSubstr(reason)));
  };
  skips("uniform isampler2DMSArray s; void main() { hi = texelFetch(s, ivec3(hi), 0).x; }", "isampler2DMSArray");
  skips("struct S { sampler2D t; int n; }; uniform S s; int f(S s) { return s.n; } void main() { hi = f(s); }",
        "a structure that holds a sampler");
  EXPECT_NO_THROW(code_of("uniform sampler2DMS unused; void main() {}"));
}

TEST(Translate, GivesTheSameCodeHoweverTheLinesAreBroken) {
  const std::string text = prelude + R"(
    const int n = 3; const float weights[n] = float[](0.25, 0.5, 0.25); struct P { mediump vec2 at; bool on; };
    shared float tile[n + 1];
    lowp float blend(const in P p, float a[n], out int count) {
      count = 0; float sum = 0.0;
      for (int i = 0; i < n && p.on; i++) { float x = a[i]; if (x < 0.0) continue; sum += x * weights[i]; ++count; }
      return count > 0 ? sum / p.at.x : 1.0 / p.at.y;
    }
    void main() {
      switch (mi) { case n - 1: tile[n] = m; default: break; }
      do { spin /= blend(P(v, hi != 0), float[n](h, m, l), hi); } while (hi > mi * n);
    })";
  const auto without_lines = [](const std::string& source) {
    return std::regex_replace(printed(*module_of(source, es)), std::regex("line [0-9]+"), "");
  };
  const std::string expected = without_lines(text);
  const std::vector<Token> tokens = tokenize(text);
  std::mt19937 random(14);
  for (int round = 0; round < 20; ++round) {
    std::string broken;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const bool may_join = i > 0 && tokens[i - 1].text.end() == tokens[i].text.begin();
      const bool is_one_operator =
          may_join && tokens[i].kind == Token::Kind::punctuation && tokens[i - 1].kind == tokens[i].kind;
      if (!is_one_operator) broken += random() % 3 == 0 ? "\n" : " ";
      broken += tokens[i].text;
    }
    ASSERT_EQ(without_lines(broken), expected) << broken;
  }
}

}  // namespace
}  // namespace glparity::glsl
