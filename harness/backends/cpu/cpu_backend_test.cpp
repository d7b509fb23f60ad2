#include <gmock/gmock.h>

#include <numeric>

#include "harness/backends/cpu/test_kernel.hpp"
#include "harness/base/errors.hpp"

namespace glparity::cpu {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Ints = std::vector<std::int32_t>;

/// Runs `int f(int i)` for i below `count`, in groups of 20, which fill no whole chunk.
Ints table_of(const std::string& functions, std::uint32_t count = 60, const exec::CpuOptions& options = {}) {
  return TestKernel(functions + R"(
      layout(local_size_x = 20) in;
      layout(std430) buffer Out { int o[]; };
      void main() { o[gl_GlobalInvocationID.x] = f(int(gl_GlobalInvocationID.x)); })",
                    {}, count / 20)
      .output(count)
      .run(options)
      .read<std::int32_t>();
}

template <class Function>
Ints table_in_cpp(Function f, int count = 60) {
  Ints values(count);
  for (int i = 0; i < count; ++i) values[i] = f(i);
  return values;
}

/// The same text is the GLSL function and its C++ reference.
#define EXPECT_LIKE_CPP(...) \
  EXPECT_EQ(table_of("int f(int i) {" #__VA_ARGS__ "}"), table_in_cpp([](int i) -> int { __VA_ARGS__ }))

// NOLINTBEGIN: these are GLSL too
TEST(ControlFlow, LoopsEndAtDifferentTurns) {
  EXPECT_LIKE_CPP(int n = 0; for (int x = i + 1; x != 1; ++n) x = x % 2 == 0 ? x / 2 : 3 * x + 1; return n;);
  EXPECT_LIKE_CPP(int last = -1; int k = 0; do { last = k * k; } while (++k < i); return last + k;);
  EXPECT_LIKE_CPP(int a = 0; int b = 1; for (int k = 0; k < i % 30; ++k) {
    int t = a;
    a = b;
    b = t + b;
  } return a;);
  EXPECT_LIKE_CPP(int a = 1; int b = 2; for (int k = 0; k < i; ++k) {
    int t = a;
    a = b;
    b = t;
  } return a * 10 + b;);
}

TEST(ControlFlow, AUniformSideOfAndDecidesOrDefers) {
  EXPECT_LIKE_CPP(int n = 0; for (; n < 9 && n * 7 < i; ++n) {} return n;);
  EXPECT_LIKE_CPP(int n = 0; for (; n * 7 < i && n < 9; ++n) {} return n;);
  EXPECT_LIKE_CPP(int n = 0; for (; float(i) < 50.0F - float(n) && float(n) + 0.5F < float(i); ++n) {} return n;);
}

TEST(ControlFlow, JumpsOutOfNestedLoops) {
  EXPECT_LIKE_CPP(int sum = 0; for (int a = 0; a < 9; ++a) {
    if (a == i % 4) continue;
    for (int b = 0;; ++b) {
      if (b > a) break;
      if (a * b == i) return -sum;
      sum += a + b * i;
    }
  } return sum;);
}

TEST(ControlFlow, SwitchFallsThrough) {
  EXPECT_LIKE_CPP(int r = 0; for (int k = 0; k < 3; ++k) {
    switch ((i + k) % 6) {
      case 0:
        r += 1;
      case 1:
        r += 10;
        break;
      default:
        r += 100;
        continue;
      case 4:
        if (i > 30) return r;
    }
    r *= 2;
  } return r;);
}

TEST(ControlFlow, LogicalOperatorsSkipSideEffects) {
  EXPECT_LIKE_CPP(int n = 0; bool b = (i > 9 && ++n > 0) || (n += 5) > 5; return n * 2 + int(b););
}

TEST(Variables, ArraysTakeAnyIndex) {
  EXPECT_LIKE_CPP(int a[7]; for (int k = 0; k < 7; ++k) a[k] = k * i; a[i % 7] += 1000; return a[(i * 3) % 7] + a[2];);
}
// NOLINTEND

TEST(Calls, ReadEachArgumentBeforeTheNextIsEvaluated) {
  const std::string functions = "int g = 1; int bump() { return ++g; } int join(int a, int b) { return a * 100 + b; }";
  EXPECT_EQ(table_of(functions + "int f(int i) { return join(i, ++i); }")[7], 708);
  EXPECT_EQ(table_of(functions + "int f(int i) { return join(g, bump()); }")[0], 102);
  EXPECT_EQ(table_of(functions + "int f(int i) { for (int k = 0; k < i; ++k) bump(); return g; }")[7], 8);
}

TEST(Calls, ReadAnInoutArgumentInItsTurn) {
  const std::string functions = R"(
    struct S { int a[2]; bool on; };
    S g = S(int[](3, 4), true);
    int bump() { return ++g.a[1]; }
    int join(inout int a, int b) { return 100 * a++ + b; }
    int join(int a, inout ivec2 b, int c) { return 100 * a + 10 * b.x + c; }
    int join(inout S s, int b) { return 100 * s.a[1] + b; }
    int join(inout int a) { return a; })";
  for (const auto& [call, expected] :
       std::initializer_list<std::pair<std::string, int>>{{"join(i, i++)", 707},
                                                          {"join(i, i > 3 ? ++i : 0)", 708},
                                                          {"join(i, (i = 1, 2))", 702},
                                                          {"join(i, int(i > 0 && --i > 0))", 701},
                                                          {"join(i, join(i, i--))", 1407},
                                                          {"(i++, join(i, 0))", 800},
                                                          {"(join(i, i += 5), i)", 8},
                                                          {"join(g.a[i & 1], bump())", 405},
                                                          {"join(g, bump())", 405},
                                                          {"join(v.y++, v.yx, v.y++)", 233},
                                                          {"join(v[i & 1], v.y++)", 202},
                                                          {"join(v.yx[i & 1], v.x++)", 101},
                                                          {"join(i)", 7}}) {
    const std::string caller = "int f(int i) { ivec2 v = ivec2(1, 2); return " + call + "; }";
    EXPECT_EQ(table_of(functions + caller)[7], expected) << call;
  }
}

TEST(Variables, VectorsMatricesAndStructures) {
  const Ints got = table_of(R"(
    struct S { ivec3 v; int a[2]; };
    const float table[3] = float[](1.0, 20.0, 300.0);
    void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
    int f(int i) {
      S s = S(ivec3(1, 2, 3), int[](4, 5));
      S copy = s;
      s.v.zyx[i % 3] = 7;
      swap(s.a[i % 2], s.v.y);
      mat2x3 m = mat2x3(2.0);
      m[i % 2][2] = table[i % 3];
      return s.v.x + 10 * s.v.y + 100 * s.v.z + 1000 * int((m * vec2(1, 2)).z) + (s == copy ? 1 << 20 : 0);
    })");
  EXPECT_THAT(Ints(got.begin(), got.begin() + 3), ElementsAre(1741, 40351, 300347));
}

TEST(Constants, AreFoldedAsDriversDo) {
  EXPECT_EQ(table_of("const float a = 0.29; int f(int i) { return int(a * 100.0); }")[0], 29);
  EXPECT_EQ(table_of("int f(int i) { return floatBitsToInt(1.0 - 0.999); }")[0], std::bit_cast<int>(1.0F - 0.999F));
}

TEST(BadKernels, NeverTrap) {
  EXPECT_NO_THROW(table_of("int f(int i) { int a[2]; a[i * 999] = 1; return (1 << 31) / (i - 1) + 7 % i + a[-i]; }"));
  EXPECT_THAT([] { table_of("int f(int i) {\nwhile (i >= 0) i |= 1; return i; }", 20, {.loop_budget = 1000}); },
              ThrowsMessage<LimitExceeded>(HasSubstr("test.comp:2: this loop")));
}

TEST(WorkGroups, ShareMemoryAndAtomics) {
  std::vector<std::uint32_t> values(std::size_t{48} * 300);
  std::iota(values.begin(), values.end(), 0U);
  TestKernel kernel(R"(
    layout(local_size_x = 8, local_size_y = 6) in;
    layout(std430) buffer In { uint x[]; };
    layout(std430) buffer Out { uint total; uint largest; };
    shared uint partial[48];
    void main() {
      uint t = gl_LocalInvocationIndex;
      partial[t] = x[(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 48u + t];
      for (uint s = 32u; s > 0u; s /= 2u) {
        barrier();
        if (t < s && t + s < 48u) partial[t] += partial[t + s];
      }
      if (t == 0u) atomicAdd(total, partial[0]);
      atomicMax(largest, gl_GlobalInvocationID.y * 1000u + gl_GlobalInvocationID.x);
    })");
  kernel.launch().groups = {30, 10, 1};
  kernel.input(values).input(Ints{0, 0}).run({.threads = 3});
  EXPECT_THAT(kernel.read<std::uint32_t>(), ElementsAre(14400 * 14399 / 2, 59239));
}

TEST(Buffers, FollowTheirLayout) {
  TestKernel kernel(R"(
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 1) in;
    layout(std140, row_major) buffer In { bool flag; mat2 m; float tail[]; } blocks[2];
    layout(std430) buffer Out { double d; int64_t big; };
    void main() {
      int which = blocks[0].tail.length();
      d = double(blocks[which].m[0].y) + 0.1lf;
      big = (int64_t(blocks[which].flag) << 40) - blocks[which].tail.length();
    })");
  std::vector<float> second(20, 5.0F);
  second[8] = 3;
  kernel.input(std::vector<float>(16)).input(second).output(4).run();
  EXPECT_EQ(kernel.read<double>()[0], 3.1);
  EXPECT_EQ(kernel.read<std::int64_t>()[1], (std::int64_t{1} << 40) - 2);
}

TEST(Subgroups, SeeOnlyActiveInvocations) {
  const std::string text = R"(
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_ballot : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    int f(int i) {
      int other = subgroupShuffleXor(i, 1u);
      if (i % 2 == 0) return other;
      return subgroupInclusiveAdd(i) + 1000 * int(subgroupBallot(true).x);
    })";
  const Ints got = table_of(text, 20, {.subgroup_size = 8});
  EXPECT_THAT(Ints(got.begin() + 12, got.end()), ElementsAre(13, 170033, 15, 170048, 17, 10017, 19, 10036));
}

TEST(Images, LoadStoreAndFilter) {
  const shader::ImageShape bytes{shader::find_image_format("rgba8"), shader::ImageDimension::d2, {2, 1, 1}};
  const shader::ImageShape floats{shader::find_image_format("r32f"), shader::ImageDimension::d2, {2, 1, 1}};
  TestKernel kernel(R"(
    layout(local_size_x = 3) in;
    uniform sampler2D source;
    layout(rgba8) uniform image2D target;
    void main() {
      ivec2 at = ivec2(gl_LocalInvocationID.xy);
      imageStore(target, at, imageLoad(target, at).wzyx + textureLod(source, vec2(0.5 * float(at.x), 0.5), 0.0).xyyy);
    })");
  kernel.input(std::vector{0.0F, 0.4F}, {floats, {.filter = shader::SamplerState::Filter::linear}});
  kernel.input(Ints{1, 2, 3, 4, 5, 6, 7, 250}, {bytes}).run();
  EXPECT_THAT(kernel.read<std::int32_t>(), ElementsAre(4, 3, 2, 1, 255, 7, 6, 5));
}

TEST(Determinism, EveryNanThatIsComputedShowsTheSameBits) {
  const std::string text = R"(
    int f(int i) {
      float x = intBitsToFloat(0x7fc00001 + i), sum = 1.0;
      for (int k = 0; k <= i % 3; ++k) sum = sum * 2.0 + x * x;
      return floatBitsToInt(i % 2 == 0 ? sum : x);
    })";
  EXPECT_EQ(table_of(text), table_in_cpp([](int i) { return i % 2 == 0 ? 0x7fc00000 : 0x7fc00001 + i; }));
}

TEST(Determinism, BitsDependOnNeitherInstructionSetNorThreads) {
  const std::string text = R"(
    int f(int i) {
      int hash = 0;
      for (int k = 0; k < 4; ++k) {
        vec4 a = uintBitsToFloat(uvec4(i * 4 + k) * uvec4(2654435761u, 40503u << 12, 2246822519u, 747796405u));
        vec4 r = fma(a, a.yzwx, a.zwxy) + a * a.wxyz - a.yxwz;
        for (int c = 0; c < 4; ++c) {
          float x = a[c], y = a[3 - c];
          float all[] = float[](r[c], x / y, sqrt(x), inversesqrt(x), sin(x), exp2(x), pow(x, y), atan(x, y), log(x),
                                tanh(x), fract(x), round(x), min(x, y), float(int(x)), float(uint(y)), float(double(x) * y));
          for (int j = 0; j < all.length(); ++j) hash = hash * 31 + floatBitsToInt(all[j]);
        }
      }
      return hash;
    })";
  const Ints expected = table_of(text, 4000, {.threads = 1, .instruction_set = exec::InstructionSet::baseline});
  for (const exec::InstructionSet set : exec::available_instruction_sets()) {
    EXPECT_EQ(table_of(text, 4000, {.threads = 4, .instruction_set = set}), expected) << exec::name_of(set);
  }
}

}  // namespace
}  // namespace glparity::cpu
