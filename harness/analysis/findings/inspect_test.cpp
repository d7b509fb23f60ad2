#include "harness/analysis/findings/inspect.hpp"

#include <gmock/gmock.h>

#include "harness/backends/cpu/test_kernel.hpp"

namespace glparity::findings {
namespace {

/// A kernel with one fault, and the same kernel without it.
struct Pair {
  const char* name;
  const char* faulty;
  const char* clean;
  const char* finding;  ///< a part of "kind@line: message"
  int version = 450;
};

/// Two groups of 8. `x` holds -2, -1, 0, 1, ...; `o` has no contents.
std::vector<std::string> findings_of(const std::string& body, int version) {
  cpu::TestKernel kernel("#version " + std::to_string(version) + (version < 400 ? " es" : "") + R"(
      #extension GL_KHR_shader_subgroup_arithmetic : enable
      layout(local_size_x = 8) in; layout(std430) buffer X { float x[]; }; layout(std430) coherent buffer O { float o[]; };
      shared float s[8]; shared uint n; float half_way(float v) { if (v > 0.0) return v; }
      void main() { uint t = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x; float v = x[i]; int k = int(v);
      )" + body + "}",
                         {}, 2);
  std::vector<float> x(16);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(i) - 2;
  std::vector<std::string> texts;
  for (const analysis::Finding& finding : inspect(kernel.input(x).output(16).job).findings) {
    texts.push_back(std::string(name_of(finding.kind)) + "@" + std::to_string(finding.line) + ": " + finding.message);
  }
  return texts;
}

const std::vector<Pair> pairs{
    {"SharedReadAfterWrite", "s[t] = v;\no[i] = s[t ^ 1u];", "s[t] = v; barrier(); o[i] = s[t ^ 1u];",
     "race@7: race on shared `s[1]`: invocation 0 reads it while invocation 1 writes it (line 6)"},
    {"SharedWriteAfterRead", "s[t] = v; barrier(); float a = s[0]; s[t] = a; o[i] = a;",
     "s[t] = v; barrier(); float a = s[0]; barrier(); s[t] = a; o[i] = a;",
     "invocation 0 writes it while invocation 7 reads"},
    {"OneFlag", "o[0] = v;", "o[0] = 1.0;",
     "race@6: race on `o[0]`: invocation 1 writes it while invocation 0 writes it"},
    {"BetweenGroups", "o[i] = v; memoryBarrier(); barrier(); x[i] = o[i % 8u];",
     "o[i] = v; memoryBarrier(); barrier(); x[i] = o[i ^ 1u];", "nothing orders two work groups"},
    {"BufferNeedsAFence", "o[i] = v; barrier(); x[i] = o[i ^ 1u];", "o[i] = v; barrier(); x[i] = o[i];",
     "memoryBarrierBuffer()"},
    {"ResetWithoutBarrier", "if (t == 0u) n = 0u; atomicAdd(n, 1u);",
     "if (t == 0u) n = 0u; barrier(); atomicAdd(n, 1u); barrier(); o[i] = float(n);", "changes it atomically while"},
    {"BufferIndex", "o[i] = x[i + 1u];", "o[i] = i < 15u ? x[i + 1u] : 0.0;",
     "out-of-bounds@6: invocation 15 uses index 16 of `x`, whose length is 16"},
    {"VectorIndex", "o[i] = vec3(v)[t & 3u];", "o[i] = vec4(v)[t & 3u];", "index 3"},
    {"LocalIndex", "float a[2] = float[](v, v); o[i] = a[k];", "float a[2] = float[](v, v); o[i] = a[k & 1];",
     "index -2 of `a`"},
    {"UnsetSum", "float acc;\nfor (int j = 0; j < 3; ++j) acc += v;\no[i] = acc;",
     "float acc; for (int j = 0; j < 3; ++j) acc = j == 0 ? v : acc + v; o[i] = acc;",
     "uninitialized@7: invocation 0 reads `acc`"},
    {"UnsetComponent", "vec2 a; a.x = v; vec2 b = a; o[i] = b.y;", "vec2 a; a.x = v; vec2 b = a; o[i] = b.x;",
     "uninitialized"},
    {"UnsetShared", "if (t > 0u) s[t] = v; barrier(); o[i] = s[t];", "s[t] = v; barrier(); o[i] = s[t];",
     "shared `s[0]` before"},
    {"UnsetOutput", "o[i] += v;", "o[i] = v; o[i] += v;", "uninitialized@6: invocation 0 reads `o[0]`"},
    {"MissingReturn", "o[i] = half_way(v);", "o[i] = half_way(v + 3.0);", "ended without `return`"},
    {"EarlyReturn", "if (i > 12u) return; barrier();", "if (i > 7u) return; barrier();",
     "barrier-divergence@6: only 5 of the 8 invocations"},
    {"Logarithm", "o[i] = log(v);", "o[i] = v > 0.0 ? log(v) : 0.0;",
     "domain@6: `log` is undefined for x <= 0, and invocation 0 has -2"},
    {"Selection", "o[i] = mix(0.0, sqrt(v), v >= -1.0);", "o[i] = mix(0.0, sqrt(v), v >= 0.0);", "invocation 1 has -1"},
    {"Branch", "if (log(v) > 1.0) o[i] = v;", "if (v > 0.0 && log(v) > 1.0) o[i] = v;", "domain"},
    {"ConstantPower", "o[i] = pow(-2.0, 2.0);", "o[i] = pow(2.0, 2.0);", "`pow` is undefined"},
    {"Remainder", "o[i] = float(k % 3);", "o[i] = float((k + 3) % 3);",
     "integer@6: `%` is undefined for a negative operand"},
    {"Shift", "o[i] = float(1u << (i + 17u));", "o[i] = float(bitfieldExtract(i * 747796405u, 0, 32) << (i + 16u));",
     "1 and 32"},
    {"ConstantShift", "const uint mask = (1u << 32) - 1u; o[i] = float(i & mask);",
     "const int bits = 1 << 1; float a[bits]; a[1] = v; o[i] = a[1];", "integer@6: `<<`"},
    {"ConstantDivisor", "o[i] = float(7 / 0);", "o[i] = float(9 - 7 % 3);", "integer@6: `/`"},
    {"NamedDivisor", "const int a = 2, b = 2; const int q = 7 / (a - b); o[i] = float(q);",
     "const int a = 4; const int half_a = a / 2; float h[half_a]; h[1] = v; o[i] = h[1];", "integer@6: `/`"},
    {"ConstantRemainder", "o[i] = float(-7 % 3);", "o[i] = float(-(7 % 3));", "integer@6: `%`"},
    {"Conversion", "o[i] = float(uint(v));", "o[i] = float(uint(k));", "conversion@6: `uint` is undefined"},
    {"Mediump", "mediump vec2 a = vec2(300, 400) + v; o[i] = length(a);",
     "vec2 a = vec2(300, 400) + v; o[i] = length(a);", "mediump-range@6", 320},
    {"Lowp", "o[i] = float(1 << findMSB(k + 1048578));", "int m = findMSB(k + 1048578); o[i] = float(1 << m);",
     "lowp int", 320},
    {"OldBarrier", "s[t] = v; barrier(); o[i] = s[0];", "s[t] = v; memoryBarrierShared(); barrier(); o[i] = s[0];",
     "portability@6", 310},
    {"Order", "if (t == 0u) n = 0u; barrier(); o[i - t + atomicAdd(n, 1u)] = v;",
     "if (t == 0u) n = 0u; barrier(); o[i - t + atomicAdd(n, 1u)] = 1.0;", "order-dependent@6"},
    {"SubgroupSize", "o[i] = float(gl_SubgroupSize);", "o[i] = subgroupAdd(v);", "subgroup-size@6"},
};

class Findings : public testing::TestWithParam<std::size_t> {};

TEST_P(Findings, OnlyTheFaultyKernelHasOne) {
  const Pair& pair = pairs[GetParam()];
  EXPECT_THAT(findings_of(pair.faulty, pair.version), testing::ElementsAre(testing::HasSubstr(pair.finding)));
  EXPECT_THAT(findings_of(pair.clean, pair.version), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Kinds, Findings, testing::Range(std::size_t{0}, pairs.size()),
                         [](const auto& test) { return pairs[test.param].name; });

TEST(Inspection, KeepsBothCausesOfOneValue) {
  EXPECT_THAT(findings_of("o[i] = smoothstep(1.0, 0.0, v) + sqrt(v);", 450), testing::SizeIs(2));
}

TEST(Inspection, CountsRepeatsAndTurns) {
  cpu::TestKernel kernel(R"(layout(local_size_x = 4) in; layout(std430) buffer O { int o[]; };
    void main() { int i = int(gl_LocalInvocationID.x); for (int k = 0; k < 10 * i; ++k) o[i] = k; o[i + 2] = o[i + 2]; })");
  const Inspection inspection = inspect(kernel.input(std::vector<int>(4)).job);
  EXPECT_EQ(inspection.loop_turns, 30);
  EXPECT_EQ(inspection.findings.at(0).kind, analysis::FindingKind::out_of_bounds);
  EXPECT_EQ(inspection.findings.at(0).count, 2);
}

}  // namespace
}  // namespace glparity::findings
