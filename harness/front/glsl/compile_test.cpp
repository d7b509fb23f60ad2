#include "harness/front/glsl/compile.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/unfold.hpp"
#include "harness/front/spirv/lower.hpp"

namespace glparity::glsl {

using shader::CompileError;
using shader::Resource;
using shader::Target;

namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string header = "layout(local_size_x = 4) in;\n";
const Target es31{{true, 310}, {{"GL_EXT_gpu_shader5"}}, {}};
const Target gl45{{false, 450}, {{"GL_ARB_gpu_shader_int64"}}, {}};

std::shared_ptr<const shader::Module> compile_text(const std::string& text, const Target& target = {}) {
  return compile({.units = {{"k.comp", text}}}, target);
}

TEST(Reflection, LaysOutBlocks) {
  const auto module = compile_text(header + R"(
    struct Body { vec3 position; float mass; mat2 spin; };
    layout(std430, binding = 2) buffer Bodies { uint n; Body bodies[]; } state;
    layout(std140, row_major) uniform Settings { float weights[3]; mat2x3 m; layout(offset = 128) dvec2 far; };
    void main() { state.bodies[0].mass = weights[1]; })");
  const Resource& state = module->resources.at(0);
  EXPECT_EQ(state.name, "Bodies");
  EXPECT_EQ(state.instance, "state");
  EXPECT_EQ(state.binding, 2);
  EXPECT_EQ(shader::unsized_length(state.type, 16 + 96), 3);
  EXPECT_EQ(shader::path_at(state.type, 16 + 32 + 12), ".bodies[1].mass");
  EXPECT_EQ(shader::path_at(state.type, 4), "");
  EXPECT_TRUE(state.written && !state.read && !state.uses[0].written && state.uses[1].written);
  const Resource& settings = module->resources.at(1);
  EXPECT_EQ(shader::path_at(settings.type, 32), ".weights[2]");
  EXPECT_EQ(shader::path_at(settings.type, 48 + 32 + 4), ".m[1].z");
  EXPECT_EQ(shader::path_at(settings.type, 136), ".far.y");
  EXPECT_TRUE(settings.read && !settings.written);
}

TEST(Reflection, FindsUniformsCountersAndImages) {
  const auto module = compile_text(header + R"(
    uniform float unused; uniform vec2 scale = vec2(1.5, 2);
    layout(binding = 1) uniform atomic_uint first; layout(binding = 1) uniform atomic_uint second;
    layout(rgba8, binding = 3) uniform image2D images[2];
    shared vec3 tile[4];
    void never_called() { tile[0].x = unused; }
    void main() { imageStore(images[1], ivec2(atomicCounterIncrement(second)), scale.xyxy); })");
  ASSERT_EQ(module->resources.size(), 4);
  const Resource& loose = module->resources[0];
  EXPECT_FALSE(loose.uses[0].read);
  EXPECT_TRUE(loose.uses[1].read && loose.uses[1].has_initializer);
  EXPECT_EQ(numeric::Number::load(numeric::Scalar::f32, &loose.initial_bytes[12]), numeric::Number::of(2.0F));
  EXPECT_EQ(shader::path_at(module->resources[1].type, 4), ".second");
  EXPECT_TRUE(module->resources[1].written);
  EXPECT_EQ(module->resources[3].name, "images[1]");
  EXPECT_EQ(module->resources[3].binding, 4);
  EXPECT_EQ(module->resources[3].format->name, "rgba8");
  EXPECT_EQ(module->shared_bytes, 64);
}

TEST(Compile, ReportsErrorsAtTheUsersLine) {
  const KernelSource source{.units = {{"case.toml", header + "/* two\nlines */ void main() { float y = 2; }", 10}},
                            .defines = {{"A", "1"}}};
  EXPECT_NO_THROW(compile(source, gl45));
  EXPECT_THAT([&] { compile(source, es31); }, ThrowsMessage<CompileError>(HasSubstr("case.toml:12:")));
  EXPECT_THAT([] { compile_text("void main() {}"); }, ThrowsMessage<CompileError>(HasSubstr("local size")));
}

TEST(Compile, SkipsWhatTheTargetLacks) {
  const auto skip = [](const std::string& text, const Target& target, const char* reason) {
    EXPECT_THAT([&] { compile_text(text, target); }, ThrowsMessage<Unsupported>(HasSubstr(reason)));
  };
  skip("#version 460\n" + header + "void main() {}", gl45, "--retarget");
  skip("#extension GL_ARB_shader_ballot : require\n" + header + "void main() {}", gl45, "GL_ARB_shader_ballot");
  skip(header + "void main() { double d; }", es31, "double");
  skip(header + "shared float s[100000]; void main() {}", gl45, "SHARED_MEMORY_SIZE");
}

TEST(Compile, DefinesTheTargetsOwnMacros) {
  const std::string text = header + R"(
    #if defined(GL_ARB_gpu_shader_int64) && !defined(GL_ARB_shader_ballot) && __VERSION__ == 450
    void main() {}
    #endif)";
  EXPECT_NO_THROW(compile_text(text, gl45));
  EXPECT_THROW(compile_text(text, es31), CompileError);
}

TEST(Compile, DefinesTheMacrosOfTheLanguage) {
  const auto defines = [](const std::string& name, const Target& target) {
    return compile_text("#ifdef " + name + "\nuniform int u;\n#endif\n" + header + "void main() {}", target)
               ->resources.size() == 1;
  };
  EXPECT_TRUE(defines("GL_ES", es31) && defines("GL_FRAGMENT_PRECISION_HIGH", es31));
  EXPECT_TRUE(defines("GL_core_profile", gl45));
  EXPECT_FALSE(defines("GL_ES", gl45) || defines("GL_core_profile", es31));
  EXPECT_EQ(compile_text(header + "shared int s[GL_ES + __LINE__]; void main() { s[0] = 1; }", es31)->shared_bytes, 16);
}

TEST(Compile, GivesTheLimitConstantsTheTargetsValues) {
  const std::string text =
      "layout(local_size_x = gl_MaxComputeWorkGroupSize.z, local_size_y = gl_MaxComputeWorkGroupCount.y) in; void "
      "main() {}";
  for (const std::uint32_t limit : {8U, 16U}) {
    const Target target{.limits = {.group_count = {1, limit + 1, 1}, .group_size = {64, 64, limit}}};
    EXPECT_THAT(compile_text(text, target)->local_size, testing::ElementsAre(limit, limit + 1, 1));
  }
  const auto module = compile_text(header + "void main() { int units = gl_MaxImageUnits; }");
  EXPECT_THAT([&] { spirv::lower(*module, {}); }, ThrowsMessage<Unsupported>(HasSubstr("gl_MaxImageUnits")));
  EXPECT_THROW(compile_text(header + "float gl_ClipDistance[4]; void main() {}"), CompileError);
}

TEST(Compile, ReadsOlderVersionsWithExtensions) {
  EXPECT_NO_THROW(
      compile_text("#version 330\n#extension GL_ARB_compute_shader : require\n" + header + "void main() {}"));
  EXPECT_NO_THROW(compile_text("#version 430\n  #  extension GL_ARB_gpu_shader_int64:require\n" + header +
                               "void main() { int64_t a = abs(-3l); }"));
}

TEST(Compile, TellsLinkErrorsFromCompileErrors) {
  const auto at_link = [](bool linking) {
    return testing::Throws<CompileError>(testing::Field(&CompileError::linking, linking));
  };
  EXPECT_THAT([] { compile_text(header + "void f(); void main() { f(); }"); }, at_link(true));
  EXPECT_THAT([] { compile_text(header + "void main() { f(); }"); }, at_link(false));
}

TEST(Compile, ReadsVendorExtensions) {
  EXPECT_NO_THROW(compile_text("#extension GL_AMD_shader_trinary_minmax : require\n" + header +
                               "void main() { ivec2 m = mid3(ivec2(1), ivec2(3), ivec2(2)); }"));
  EXPECT_NO_THROW(compile_text("#extension GL_INTEL_shader_atomic_float_minmax : require\n" + header +
                               "shared float s; void main() { atomicMin(s, atomicExchange(s, 1.0)); }"));
}

TEST(Compile, RefusesDeepNesting) {
  const std::string deep = std::string(300, '(') + "1" + std::string(300, ')');
  EXPECT_THAT([&] { compile_text(header + "void main() { int a = " + deep + "; }"); },
              ThrowsMessage<InputError>(HasSubstr("k.comp:2: the limits are")));
}

class Includes : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }
  void write(const std::string& name, const std::string& text) const { std::ofstream(folder / name) << text; }
  void compile_main(const std::string& text) const { compile({.units = {{folder / "k.comp", header + text}}}, {}); }

  std::filesystem::path folder = testing::TempDir() + "glparity includes " + std::to_string(getpid());
};

TEST_F(Includes, FollowsGuardsAndConditions) {
  write("a.glsl",
        "\xEF\xBB\xBF#ifndef A\r\n#define A // é\r\n#include \"b.glsl\"\r\nint a() { return b(); }\r\n#endif");
  write("b.glsl", "#pragma once\n#include \"a.glsl\"\nint b() { return 1; }\n");
  EXPECT_NO_THROW(compile_main(
      "#include \"a.glsl\"\n#include \"b.glsl\"\n#ifndef A\n#include \"absent\"\n#endif\nvoid main() { a(); }"));
}

TEST_F(Includes, NamesTheFault) {
  write("loop.glsl", "\n#include \"loop.glsl\"\n");
  write("bad.glsl", "\n\nint f() { return g(); }\n");
  EXPECT_THAT([&] { compile_main("#include \"loop.glsl\""); },
              ThrowsMessage<InputError>(HasSubstr("loop.glsl:2: include cycle: loop.glsl -> loop.glsl")));
  EXPECT_THAT([&] { compile_main("#include \"absent\""); }, ThrowsMessage<InputError>(HasSubstr("k.comp:2: cannot")));
  EXPECT_THAT([&] { compile_main("#include \"bad.glsl\""); }, ThrowsMessage<CompileError>(HasSubstr("bad.glsl:3:")));
}

TEST(Unfold, HidesFloatsButNotSizes) {
  EXPECT_EQ(unfold("const float k = 1.0 - .5e-1; const int n = 2; float a[int(2.0)]; const int m = int(k); sqrt(n);",
                   Hidden::floats),
            " float k = (0,1.0) - (0,.5e-1); const int n = 2; float a[int(2.0)];  int m = int(k); sqrt((0,n));");
}

TEST(Unfold, HidesOneLiteralOfAFloatConstructor) {
  EXPECT_EQ(unfold("vec3(1.0, 2.0, 3.0 * 4.0) * 5.0; dvec2(x, 0.1); vec2(0.5, 0.1lf);", Hidden::floats),
            "vec3((0,1.0), 2.0, (0,3.0) * (0,4.0)) * (0,5.0); dvec2((0,x), (0,0.1)); vec2((0,0.5), (0,0.1lf));");
}

TEST(Unfold, KeepsOnlyTheConstantsThatSizeOrIndex) {
  EXPECT_EQ(unfold("const int a = 4; const int n = a / 2; const int q = a / 2; float f[n];", Hidden::constants),
            "const int a = 4; const int n = a / 2;  int q = a / (0,2); float f[n];");
}

TEST(Unfold, GivesWayWhereAConstantIsNeeded) {
  const std::string constants = header + "const float r = 1.5; const float t[2] = float[](r, 2.0 * r);\n";
  EXPECT_FALSE(compile_text(constants + "void main() { float a[t.length()]; }", es31)->folds_in_double);
  EXPECT_TRUE(compile_text(constants + "const int n = int(r * 2.0); void main() { float a[n]; }")->folds_in_double);
}

TEST(Compile, KnowsTheBuiltinsOfComputeShadersAndTheirExtensions) {
  const auto refusal = [](const std::string& statement, const Target& target = {}) -> std::string {
    try {
      compile_text("layout(local_size_x = 1) in; void main() { " + statement + " }", target);
      return "none";
    } catch (const CompileError& error) {
      return error.what();
    }
  };
  EXPECT_THAT(refusal("float x = fma(1.0, 2.0, 3.0);", es31), testing::HasSubstr("gpu_shader5"));
  EXPECT_EQ(refusal("float x = fma(1.0, 2.0, 3.0);", {.language = {true, 320}}), "none");
  EXPECT_THAT(refusal("bool b = subgroupAny(true);"), testing::HasSubstr("GL_KHR_shader_subgroup_vote"));
  EXPECT_THAT(refusal("vec4 x = gl_FragCoord;"), testing::HasSubstr("undeclared"));
}

}  // namespace
}  // namespace glparity::glsl
