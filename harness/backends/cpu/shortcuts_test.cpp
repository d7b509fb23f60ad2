#include <gmock/gmock.h>

#include <numeric>

#include "harness/backends/cpu/test_kernel.hpp"
#include "harness/base/errors.hpp"

namespace glparity::cpu {
namespace {

TEST(FourWords, AreLoadedAndStoredAsSingleOnesAre) {
  // The buffers end inside an element, some lanes are off, and the last chunk is not full.
  std::vector<std::uint32_t> words((4 * 70) + 2);
  std::iota(words.begin(), words.end(), 100);
  std::vector<std::uint32_t> expected((4 * 90) + 3, 7);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const std::size_t from = (4 * (i / 4 * 7 % 75)) + 3 - (i % 4);
    if (i / 4 != 40) expected[i] = from < words.size() ? words[from] : 0;
  }
  for (const exec::InstructionSet set : exec::available_instruction_sets()) {
    TestKernel kernel(R"(layout(local_size_x = 100) in;
        layout(std430) buffer X { uvec4 x[]; };
        layout(std430) buffer Y { uvec4 y[]; };
        void main() { uint i = gl_LocalInvocationID.x; if (i == 40u) return; uvec4 v = x[i * 7u % 75u]; y[i] = v.wzyx; })");
    kernel.input(words).input(std::vector<std::uint32_t>(expected.size(), 7)).run({.instruction_set = set});
    EXPECT_EQ(kernel.read<std::uint32_t>(), expected);
  }
}

std::uint32_t after_loop(const std::string& loop) {
  TestKernel kernel(
      "layout(local_size_x = 64) in; layout(std430) buffer B { uint n; }; shared uint s[64]; void main() {\n"
      "uint t = gl_LocalInvocationID.x; s[t] = 0u;\n" +
      loop + "}");
  // No test would live to see the end of this budget.
  return kernel.input(std::vector{0U}).run({.loop_budget = std::uint64_t{1} << 60}).read<std::uint32_t>().front();
}

TEST(Standstill, ALoopThatChangesNothingPassesAnyBudget) {
  EXPECT_THAT(
      [] { after_loop("for (uint gap = 32u; gap > 0u; gap / 2u) { barrier(); s[t] = max(s[t], t); } n = s[1];"); },
      testing::ThrowsMessage<LimitExceeded>(testing::HasSubstr("test.comp:3: this loop has not ended")));
}

TEST(Standstill, ProgressCountsWhereverItIsKept) {
  EXPECT_EQ(after_loop("uint i = 0u; while (i < 300000u + n) ++i; n = i;"), 300000);
  EXPECT_EQ(
      after_loop("bool more = true; while (more) { more = s[t] < 300000u; s[t] = min(s[t] + 1u, 300000u); } n = s[0];"),
      300000);
  EXPECT_EQ(after_loop("if (t == 0u) while (n < 300000u) ++n;"), 300000);
}

}  // namespace
}  // namespace glparity::cpu
