#include "tools/tests/program.hpp"

namespace glparity::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// A loop with an early exit, a switch, a call with an `inout` and a specialisation constant.
constexpr const char* steps_kernel = R"(#version 450
layout(local_size_x = 4) in;
layout(constant_id = 5) const uint LIMIT = 100;
layout(set = 0, binding = 1) readonly buffer X { int x[]; };
layout(set = 2, binding = 0) writeonly buffer Y { uint y[]; };
bool halve(inout int n) { if ((n & 1) != 0) return false; n /= 2; return true; }
void main() {
  uint i = gl_LocalInvocationIndex, steps = 0u;
  for (int n = x[i]; n != 1; ++steps) {
    if (steps == LIMIT) break;
    if (halve(n)) continue;
    switch (n) { case -1: steps = 49u; n = 1; break; default: n = 3 * n + 1; }
  }
  y[i] = steps;
}
)";

class SpirvFiles : public ProgramTest {
 protected:
  void make(const std::string& command) const {
    const Run run = shell(command);
    ASSERT_EQ(run.exit_code, 0) << run.out << run.errors;
  }

  [[nodiscard]] std::string verdict(const std::string& toml) const {
    folder.write("c.toml", toml);
    const Run run = shell("glparity run c.toml --on cpu,vulkan");
    return run.exit_code == 0 ? "pass" : run.out + run.errors;
  }

  static std::string steps_case(const std::string& x, const std::string& y, const std::string& inputs,
                                const std::string& expected, const std::string& rest = "") {
    return "buffer." + x + ".values = [" + inputs + "]\nbuffer." + y + ".count = 4\n[[check]]\nbuffer = '" + y +
           "'\nequals = [" + expected + "]\n[[dispatch]]\nkernel = 'k.spv'\ngroups = 1\n" + rest;
  }

  /// A module whose one invocation has `%a` and `%b` from a buffer, and stores `%result` in place of `%a`.
  void assemble(const std::string& body, const std::string& head = "") const {
    folder.write("k.spvasm", "OpCapability Shader\n" + head + R"(
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "first" %data
OpEntryPoint GLCompute %idle "second"
OpExecutionMode %main LocalSize 1 1 1
OpExecutionMode %idle LocalSize 1 1 1
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpMemberDecorate %Block 1 Offset 4
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%Block = OpTypeStruct %uint %uint
%to_block = OpTypePointer StorageBuffer %Block
%to_uint = OpTypePointer StorageBuffer %uint
%data = OpVariable %to_block StorageBuffer
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%idle = OpFunction %void None %function
%nothing = OpLabel
OpReturn
OpFunctionEnd
%main = OpFunction %void None %function
%start = OpLabel
%at_a = OpAccessChain %to_uint %data %zero
%at_b = OpAccessChain %to_uint %data %one
%a = OpLoad %uint %at_a
%b = OpLoad %uint %at_b
)" + body + "\nOpStore %at_a %result\nOpReturn\nOpFunctionEnd\n");
    make("spirv-as --target-env vulkan1.2 k.spvasm -o k.spv");
  }

  [[nodiscard]] std::string gives(const std::string& a, const std::string& b, const std::string& result,
                                  const std::string& entry = "entry = 'first'") const {
    return verdict("buffer.set0_binding0.bits = [" + a + ", " + b +
                   "]\n[[check]]\nbuffer = 'set0_binding0.m0'\nequals = [" + result +
                   "]\n[[dispatch]]\nkernel = 'k.spv'\ngroups = 1\n" + entry);
  }
};

TEST_F(SpirvFiles, RunAsTheyAreCompiledOptimisedOrStripped) {
  folder.write("k.comp", steps_kernel);
  for (const std::string step : {"true", "spirv-opt -O k.spv -o k.spv", "spirv-opt -Os k.spv -o k.spv"}) {
    make("glslangValidator -V k.comp -o k.spv && " + step);
    EXPECT_EQ(verdict(steps_case("x", "y", "1, 6, 27, -2", "0, 8, 100, 50")), "pass") << step;
    EXPECT_EQ(verdict(steps_case("x", "y", "1, 6, 27, -2", "0, 7, 7, 50", "constants.LIMIT = 7")), "pass") << step;
    EXPECT_THAT(verdict(steps_case("x", "y", "1, 6, 27, -2", "0, 9, 100, 50")), HasSubstr("reference")) << step;
  }
  make("spirv-opt --strip-debug k.spv -o k.spv");
  EXPECT_EQ(verdict(steps_case("set0_binding1", "set2_binding0", "1, 2, 3, 4", "0, 1, 5, 2", "constants.5 = 5")),
            "pass");
}

TEST_F(SpirvFiles, FindingsHaveTheLinesOfTheDebugInformation) {
  folder.write("k.comp", steps_kernel);
  make("glslangValidator -V -g k.comp -o k.spv && rm k.comp");
  EXPECT_THAT(verdict(steps_case("x", "y", "1, 2, 4", "0, 1, 2, 0")),
              AllOf(HasSubstr("k.comp:9: out-of-bounds"), HasSubstr("9 |   for (int n = x[i];")));
  make("spirv-opt --strip-debug k.spv -o k.spv");
  EXPECT_THAT(verdict(steps_case("set0_binding1", "set2_binding0", "1, 2, 4", "0, 1, 2, 0")),
              HasSubstr("k.spv: out-of-bounds"));
}

TEST_F(SpirvFiles, StagesMeetByLocationAndConstantsAreConverted) {
  folder.write("k.vert", R"(#version 450
layout(location = 1) out Block { flat float a; flat float b; };
void main() { a = 2.0; b = 3.0; gl_Position = vec4(gl_VertexIndex % 2 * 2 - 1, gl_VertexIndex / 2 * 2 - 1, 0, 1); })");
  folder.write("k.frag", R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(constant_id = 0) const float gain = 1.0;
layout(location = 2) flat in float second;
layout(location = 0) out float color;
void main() { color = float16_t(second) * float16_t(gain); })");
  make("for s in vert frag; do glslangValidator -V k.$s -o $s.spv && spirv-opt --strip-debug $s.spv -o $s.spv; done");
  EXPECT_EQ(
      verdict("image.out0.size = [1, 1]\n[[draw]]\nvertex = 'vert.spv'\nfragment = 'frag.spv'\nconstants.0 = 2049\n"
              "[[check]]\nimage = 'out0'\nequals = [6144]"),
      "pass");
}

TEST_F(SpirvFiles, TheInstructionDecidesOnTheSign) {
  assemble("%result = OpSDiv %uint %a %b");
  EXPECT_EQ(gives("0xfffffff8", "2", "0xfffffffc"), "pass");
  assemble("%result = OpShiftRightArithmetic %uint %a %b");
  EXPECT_EQ(gives("0x80000000", "4", "0xf8000000"), "pass");
}

TEST_F(SpirvFiles, HaveIntegerDotProducts) {
  const std::string head =
      "OpCapability DotProduct\nOpCapability DotProductInput4x8BitPacked\nOpExtension \"SPV_KHR_integer_dot_product\"";
  assemble("%result = OpSDot %uint %a %b PackedVectorFormat4x8Bit", head);
  EXPECT_EQ(gives("0x80ff0203", "0xff7f0504", "23"), "pass");
  assemble("%result = OpUDotAccSat %uint %a %b %a PackedVectorFormat4x8Bit", head);
  EXPECT_EQ(gives("0xffffff00", "0x00000200", "0xffffffff"), "pass");
}

TEST_F(SpirvFiles, OneOfSeveralEntryPointsMustBeNamed) {
  assemble("%result = OpIAdd %uint %a %b");
  EXPECT_THAT(gives("1", "2", "3", ""), HasSubstr("the entry points first, second"));
  EXPECT_THAT(gives("1", "2", "3", "entry = 'frist'"), HasSubstr("did you mean `first`"));
  EXPECT_EQ(shell("glparity run k.spv --entry first --invocations 1 --on cpu").exit_code, 0);
  EXPECT_EQ(shell("glparity run k.spv --entry first --on gl4.5").exit_code, 77);
}

TEST_F(SpirvFiles, AMalformedOneIsBadInput) {
  assemble("%result = OpFAdd %uint %a %b");
  for (const std::string damage :
       {"true", "truncate -s 102 k.spv", "truncate -s 100 k.spv", "cp k.spvasm k.spv", ": >k.spv"}) {
    const Run run = shell(damage + "; glparity run k.spv --entry first --on cpu");
    EXPECT_EQ(run.exit_code, 2) << damage;
    EXPECT_THAT(run.errors, HasSubstr("no valid SPIR-V module")) << damage;
  }
}

}  // namespace
}  // namespace glparity::cli
