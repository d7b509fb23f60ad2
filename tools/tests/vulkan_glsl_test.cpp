#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class VulkanGlsl : public ProgramTest {
 protected:
  /// With the output `y`, and `i` for the invocation.
  void write_kernel(const std::string& declarations, const std::string& body) const {
    folder.write("k.comp", "#version 450\n" + declarations +
                               "\nlayout(set = 1, binding = 0) writeonly buffer Y { float y[]; };\n"
                               "void main() { uint i = gl_GlobalInvocationID.x;\n" +
                               body + "\n}\n");
  }

  /// One group must give `expected`. `rest` goes on in its dispatch.
  [[nodiscard]] std::string verdict(const std::string& expected, const std::string& rest = "") const {
    folder.write("c.toml", "[buffer.y]\ncount = " + std::to_string(std::ranges::count(expected, ',') + 1) +
                               "\n[[check]]\nbuffer = 'y'\nexact = true\nequals = [" + expected +
                               "]\n[[dispatch]]\nkernel = 'k.comp'\ngroups = 1\n" + rest);
    const Run run = shell("glparity run c.toml --on cpu,vulkan");
    return run.exit_code == 0 ? "pass" : run.out + run.errors;
  }
};

TEST_F(VulkanGlsl, RunsOnCpuAndIsASkipOnGl) {
  write_kernel(
      "layout(local_size_x = 2) in; layout(push_constant) uniform P { float a[2]; layout(offset = 16) uint n; } p;",
      "y[i] = p.a[i] + p.n;");
  EXPECT_EQ(verdict("11, 12", "set = { a = [1, 2], n = 10 }"), "pass");
  const Run both = judged("run c.toml --on cpu,gl4.5");
  EXPECT_THAT(both.verdicts(), ElementsAre("pass", "skip"));
  EXPECT_THAT(both.on("gl4.5").message, HasSubstr("Vulkan GLSL"));
}

TEST_F(VulkanGlsl, PushConstantsArePackedAsStd430) {
  write_kernel("layout(local_size_x = 2) in; layout(push_constant) uniform P { float a[2]; };", "y[i] = a[i];");
  EXPECT_EQ(verdict("3, 4", "[buffer.P]\ntype = 'float'\nvalues = [3, 4]"), "pass");
}

TEST_F(VulkanGlsl, ConstantsGoByNameOrId) {
  write_kernel(
      "#define BASE 2\nlayout(local_size_x_id = 0) in; layout(constant_id = 0) const uint N = 2;\n"
      "layout(constant_id = BASE + 1) const bool negated = false; layout(constant_id = 1) const float gain = 0.5;\n"
      "layout(constant_id = 4) const int shift = -1; const uint twice = 2 * N; shared float s[twice];",
      "s[i + N] = gain * gl_WorkGroupSize.x; y[i] = (negated ? -s[i + N] : s[i + N]) + shift;");
  EXPECT_EQ(verdict("0, 0"), "pass");
  EXPECT_EQ(verdict("-11, -11, -11", "constants = { N = 'n + 1', '3' = true, gain = 2, shift = -5 }\n[params]\nn = 2"),
            "pass");
  EXPECT_EQ(verdict("-0.5", "constants.0 = 1"), "pass");
  EXPECT_THAT(verdict("0, 0", "constants.gian = 1"),
              AllOf(HasSubstr("no specialisation constant `gian`"), HasSubstr("gain")));
  EXPECT_THAT(verdict("0, 0", "constants.N = -1"), HasSubstr("`N` is a uint, which cannot be -1"));
  EXPECT_THAT(verdict("0, 0", "constants.shift = 0.5"), HasSubstr("cannot be 0.5"));
}

TEST_F(VulkanGlsl, ABareKernelTakesBothKindsOfConstantFromSet) {
  write_kernel(
      "layout(local_size_x = 4) in; layout(constant_id = 7) const uint step = 0; layout(push_constant) uniform P { "
      "uint n; };",
      "y[i] = n / step;");
  EXPECT_THAT(judged("run k.comp --set n=1 --on cpu").verdicts(), ElementsAre("kernel"));
  EXPECT_THAT(judged("run k.comp --set n=1 --set step=2 --on cpu").verdicts(), ElementsAre("pass"));
  EXPECT_THAT(shell("glparity new k.comp --set 7=2 | tee c.toml").out, HasSubstr("constants.step = 2"));
  EXPECT_THAT(judged("run c.toml --on cpu").verdicts(), ElementsAre("pass"));
}

TEST_F(VulkanGlsl, BlocksShareABufferOnlyWithTheSameSetAndBinding) {
  write_kernel(
      "layout(local_size_x = 1) in; layout(set = 0, binding = 0) buffer A { float a[]; };\n"
      "layout(set = 0, binding = 0) buffer B { vec2 b[]; };\n"
      "layout(binding = 1) buffer C { float c; } many[2]; layout(binding = 2) buffer D { float d; };",
      "y[0] = b[0].y + many[1].c + d;");
  const std::string buffers =
      "bind.'C[0]' = 'one'\nbind.'C[1]' = 'one'\n[buffer.one]\nfill = 10\n[buffer.a]\nvalues = [1, 2]\n";
  EXPECT_EQ(verdict("112", buffers + "[buffer.d]\nfill = 100"), "pass");
  EXPECT_THAT(verdict("22", buffers), HasSubstr("storage block `D`, but nothing is bound"));
}

TEST_F(VulkanGlsl, TheScalarLayoutHasNoPadding) {
  write_kernel(
      "#extension GL_EXT_scalar_block_layout : require\nlayout(local_size_x = 2) in;\n"
      "struct S { float f; vec3 v; mat2x3 m; }; layout(scalar, binding = 1) buffer X { vec3 head; S x[]; };",
      "y[i] = x[i].v.x * 100.0 + x[i].m[1].x;");
  EXPECT_EQ(verdict("410, 1420", "[buffer.X]\ntype = 'float'\nrange = { start = 0, step = 1, count = 23 }"), "pass");
}

TEST_F(VulkanGlsl, ATextureHasTheStateOfItsImage) {
  const std::string declarations =
      "#extension GL_EXT_nonuniform_qualifier : require\n#extension GL_EXT_control_flow_attributes : enable\n"
      "layout(local_size_x = 1) in; layout(binding = 1) uniform texture2D t[1]; layout(binding = 2) uniform sampler "
      "s;\n"
      "float at(texture2D from, sampler by, float u) { return textureLod(sampler2D(from, by), vec2(u, 0.5), 0.0).r; }";
  const std::string image =
      "bind.t = ['pair']\n[image.pair]\nsize = [2, 1]\nformat = 'r32f'\nvalues = [3, 4]\nwrap = 'repeat'";
  write_kernel(declarations,
               "[[unroll]] for (uint k = 0; k < 2; ++k) y[k] = at(t[0], s, 1.25 + 0.5 * k);\n"
               "y[2] = textureLod(nonuniformEXT(sampler2D(t[nonuniformEXT(i)], s)), vec2(0.25), 0.0).r;");
  EXPECT_EQ(verdict("3, 4, 3", image), "pass");
  write_kernel(declarations + "layout(binding = 3) uniform sampler other;",
               "y[0] = at(t[0], s, 0.25) + at(t[0], other, 0.25);");
  EXPECT_THAT(verdict("6", image), AllOf(HasSubstr("SKIP"), HasSubstr("one sampler")));
}

TEST_F(VulkanGlsl, WhatCpuLacksIsASkipThatNamesIt) {
  for (const std::string name : {"GL_KHR_cooperative_matrix", "GL_EXT_ray_query"}) {
    write_kernel("#extension " + name + " : require\nlayout(local_size_x = 1) in;", "y[0] = 0.0;");
    EXPECT_THAT(verdict("0"), AllOf(HasSubstr("SKIP"), HasSubstr(name)));
  }
}

TEST_F(VulkanGlsl, IsTheOnlyKindOfKernelThatRunsOnVulkanUnasked) {
  write_kernel("", "y[0] = 1.0;");
  folder.write("gl.comp",
               "layout(local_size_x = 1) in; layout(std430) buffer Y { float y[]; }; void main() { y[0] = 1.0; }");
  const auto on_vulkan = [this](const std::string& arguments) {
    return std::ranges::count(judged(arguments).report.results, "vulkan", &model::Result::backend);
  };
  EXPECT_EQ(on_vulkan("run gl.comp --invocations 1"), 0);
  EXPECT_EQ(on_vulkan("run gl.comp k.comp --invocations 1"), 1);
  EXPECT_EQ(on_vulkan("run gl.comp k.comp --invocations 1 --on vulkan"), 2);
  EXPECT_EQ(on_vulkan("eval 'x + x' x=1"), 0);
  EXPECT_EQ(on_vulkan("eval 'x + x' 'x=float16_t(1)'"), 1);
  EXPECT_THAT(judged("run k.comp --on gl4.3").on("gl4.3").message, HasSubstr("Vulkan GLSL"));
}

TEST_F(VulkanGlsl, DefaultsThatDoNotCompileAreBadInput) {
  write_kernel("layout(constant_id = 0) const uint N = 1; shared float s[N / 4];", "s[0] = 2.0; y[0] = s[0];");
  EXPECT_THAT(verdict("2"), AllOf(HasSubstr("bad input"), HasSubstr("N = 1")));
  EXPECT_EQ(verdict("2", "constants.N = 4"), "pass");
}

class SmallTypes : public VulkanGlsl {
 protected:
  void write_small(const std::string& declarations, const std::string& body) const {
    write_kernel("#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + declarations, body);
  }

  [[nodiscard]] std::string allowed(const std::string& arguments) const {
    const std::string out = shell("glparity eval " + arguments + " --on cpu").out;
    const std::size_t start = out.find("allowed: ") + 9;
    return out.substr(start, std::min(out.find("  ", start), out.find('\n', start)) - start);
  }
};

TEST_F(SmallTypes, AHalfRoundsAfterEachOperationAndMayBeFlushed) {
  EXPECT_THAT(shell("glparity eval '(x + y) - x' 'x=float16_t(2048)' 'y=float16_t(1)' --on cpu").out,
              HasSubstr(" 0 (0x0000)"));
  EXPECT_EQ(allowed("'x > float16_t(0)' 'x=float16_t(1e-5)'"), "[false, true]");
  EXPECT_EQ(allowed("'x > float16_t(0)' 'x=float16_t(1e-4)'"), "true");
  EXPECT_EQ(allowed("'max(x, y)' 'x=float16_t(-inf)' 'y=float16_t(3)'"), "3");
  EXPECT_EQ(allowed("'max(float16_t(-3e38), y)' 'y=float16_t(3)'"), "3");
  EXPECT_EQ(allowed("'float16_t(-3e38) + y' 'y=float16_t(3)'"), "anything");
  EXPECT_EQ(allowed("'sin(x)' 'x=float16_t(4)'"), "anything");
}

TEST_F(SmallTypes, ASumThatStallsIsTold) {
  const std::string declarations = "layout(binding = 1) buffer X { float16_t x[]; };";
  const std::string inputs = "[buffer.x]\ncount = 2304\nfill = 0.5";
  const auto output = [&](const std::string& body) {
    write_small(declarations, body);
    folder.write("c.toml", "[buffer.y]\ncount = 1\n[[dispatch]]\nkernel = 'k.comp'\ngroups = 1\n" + inputs);
    return shell("glparity run c.toml --on cpu").out;
  };
  const std::string loop = "for (int k = 0; k < x.length(); ++k) ";
  EXPECT_THAT(output("float16_t s = 0.0hf;" + loop + "s += x[k]; y[0] = s;"), HasSubstr("this sum stalls at 1024"));
  EXPECT_THAT(output("float s = 0.0;" + loop + "s += x[k] + 2048.0hf; y[0] = s;"), testing::Not(HasSubstr("stalls")));
}

TEST_F(SmallTypes, BytesOfOneWordRaceOnlyWithThemselves) {
  const std::string declarations = "layout(local_size_x = 4) in; layout(binding = 1) buffer B { uint8_t b[]; };";
  const std::string buffer = "[buffer.b]\ncount = 4\n";
  write_small(declarations, "b[i] = uint8_t(i); y[i] = float(b[i]);");
  EXPECT_EQ(verdict("0, 1, 2, 3", buffer), "pass");
  write_small(declarations, "b[i / 2u] = uint8_t(i); y[i] = float(i);");
  EXPECT_THAT(verdict("0, 1, 2, 3", buffer), HasSubstr("race on `b[0]`"));
  write_small(declarations, "if (i == 0u) { b[0] = uint8_t(1); y[0] = float(b[1]); }");
  EXPECT_THAT(verdict("0", buffer), HasSubstr("uninitialized"));
}

TEST_F(SmallTypes, ChecksSeeEachValue) {
  write_small("layout(local_size_x = 3) in; layout(binding = 1) buffer H { float16_t h[]; };",
              "y[i] = 0.0; if (i != 1u) h[i] = float16_t(i);");
  const std::string check = "[buffer.h]\ncount = 3\n[[check]]\n";
  EXPECT_EQ(verdict("0, 0, 0", check + "holds = 'h[0] + h[2] == 2.0'"), "pass");
  EXPECT_THAT(verdict("0, 0, 0", check + "holds = 'h[2] > 2.0'"), HasSubstr("is false"));
  EXPECT_THAT(verdict("0, 0, 0", check + "holds = 'finite(h[1])'"), HasSubstr("has no value"));
  EXPECT_THAT(verdict("0, 0, 0", check + "buffer = 'h'\nequals = [0, 1, 2]"), HasSubstr("not written"));
  EXPECT_THAT(verdict("0, 0, 0", check + "buffer = 'h[2]'\nequals = [2.004]"), HasSubstr("reference"));
}

TEST_F(SmallTypes, NpyFilesCarryThem) {
  write_small(
      "layout(local_size_x = 3) in; layout(binding = 1) buffer H { float16_t h[]; }; layout(binding = 2) buffer B { "
      "int8_t b[]; };",
      "y[i] = h[i] * float(b[i]);");
  ASSERT_EQ(verdict("-1, 5, 0.75", "[buffer.h]\nvalues = [0.5, 1, 0.25]\n[buffer.b]\nvalues = [-2, 5, 3]"), "pass");
  ASSERT_EQ(shell("glparity run c.toml --on cpu --save s").exit_code, 0);
  EXPECT_THAT(contents("s/c/cpu/h.npy"), HasSubstr("'<f2'"));
  EXPECT_EQ(verdict("-1, 5, 0.75", "[buffer.h]\nfile = 's/c/cpu/h.npy'\n[buffer.b]\nfile = 's/c/cpu/b.npy'"), "pass");
}

TEST_F(VulkanGlsl, AReferenceIsABufferWithBounds) {
  const std::string declarations =
      "#extension GL_EXT_buffer_reference : require\n"
      "layout(buffer_reference) buffer Floats { float at[]; }; layout(push_constant) uniform P { uint k; Floats x; };";
  write_kernel(declarations, "y[0] = x.at[k];");
  EXPECT_EQ(verdict("6", "set.k = 1\n[buffer.x]\nvalues = [5, 6]"), "pass");
  EXPECT_THAT(verdict("6", "set.k = 2\n[buffer.x]\nvalues = [5, 6]"), HasSubstr("out-of-bounds"));
}

TEST_F(VulkanGlsl, AReproHasTheModuleAndAScript) {
  write_kernel("layout(push_constant) uniform P { float a; };", "y[0] = a;");
  ASSERT_THAT(verdict("3", "set.a = 2"), HasSubstr("reference"));
  EXPECT_EQ(shell("glparity run c.toml --on cpu --repro r").exit_code, 1);
  EXPECT_THAT(
      contents("r/c/cpu.vk_shader_test"),
      AllOf(HasSubstr("[compute shader spirv]"), HasSubstr("push uint 0 1073741824"), HasSubstr("probe ssbo float")));
  EXPECT_THAT(judged("run r/c/cpu.comp.spv --set a=2 --invocations 1 --on cpu").verdicts(), ElementsAre("pass"));
}

TEST_F(VulkanGlsl, ASweepOnVulkanHasItsRules) {
  const Run run = judged("sweep 'sin(x)' x=float:4:100 --stride 4099 --on gl4.5,vulkan");
  EXPECT_EQ(run.on("gl4.5").sweep.value().undefined, 0);
  EXPECT_GT(run.on("vulkan").sweep.value().undefined, 0);
}

TEST_F(VulkanGlsl, WithoutADriverTheBackendIsASkip) {
  write_kernel("", "y[0] = 1.0;");
  const std::string run = "VK_ICD_FILENAMES=none.json glparity run k.comp --invocations 1";
  EXPECT_EQ(shell("GLPARITY_DEVICE= " + run + " --on vulkan").exit_code, 77);
  EXPECT_EQ(shell(run + " --device llvmpipe").exit_code, 0);
  EXPECT_EQ(shell(run + " --device llvmpipe --on vulkan").exit_code, 1);
  EXPECT_EQ(shell(run + " --require vulkan").exit_code, 1);
}

TEST_F(VulkanGlsl, AFragmentShaderCountsRowsFromTheFirst) {
  folder.write("c.toml", R"([image.color]
size = [1, 2]
[[draw]]
set.gain = 2
source = '''#version 450
layout(push_constant) uniform P { float gain; };
layout(location = 0) out float color;
void main() { color = gain * gl_FragCoord.y; }
'''
[[check]]
image = "color"
equals = [1, 3]
)");
  EXPECT_THAT(judged("run c.toml --on cpu").verdicts(), ElementsAre("pass"));
}

}  // namespace
}  // namespace glparity::cli
