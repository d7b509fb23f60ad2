// A large dispatch is checked in slices, on several threads. That must not show in what is found.
#include <gmock/gmock.h>

#include "harness/analysis/findings/checked_run.hpp"
#include "harness/analysis/slices.hpp"
#include "harness/backends/cpu/test_kernel.hpp"

namespace glparity::findings {
namespace {

constexpr std::uint32_t invocations = 1 << 18;

cpu::TestKernel large_dispatch(const std::string& body) {
  cpu::TestKernel kernel(R"(layout(local_size_x = 256) in; layout(std430) buffer O { uint o[]; }; shared uint tile[256];
      void main() { uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationID.x; )" +
                             body + "}",
                         {}, invocations / 256);
  kernel.output(invocations);
  return kernel;
}

std::vector<std::string> messages_of(const RunReport& report) {
  std::vector<std::string> messages;
  for (const analysis::Finding& finding : report.checked.log.findings())
    messages.push_back(finding.message + " x" + std::to_string(finding.count));
  return messages;
}

TEST(Slices, FindWhatOneThreadDoes) {
  for (const auto& [body, expected] : std::initializer_list<std::pair<std::string, std::string>>{
           {"o[i] = i; if (i == 262143u) o[3] = 0u;", "race on `o[3]`"},
           {"o[i] = i; if (i == 200000u) o[i] = o[5];", "race on `o[5]`"},
           {"for (uint k = 0u; k <= t % 2u; ++k) o[i] = k; if (i == 262143u) o[3] = 9u;", "race on `o[3]`"},
           {"o[i] = i; if (i == 5u) o[i] = o[200000];", "o[200000]"},
           {"if (i % 100000u != 99999u) o[i] = i; o[i] += 1u;", "o[99999]"},
           {"o[i] = i / (i - 250000u);", "invocation 250000"},
           {"tile[t] = i; if (gl_WorkGroupID.x != 900u) barrier(); o[i] = tile[t ^ 1u];", "race on shared"}}) {
    const cpu::TestKernel kernel = large_dispatch(body);
    const std::vector<std::string> alone = messages_of(run_checked(kernel.job, {.threads = 1}, nullptr));
    EXPECT_THAT(alone, testing::Contains(testing::HasSubstr(expected))) << body;
    EXPECT_EQ(messages_of(run_checked(kernel.job, {.threads = 4}, nullptr)), alone) << body;
  }
}

TEST(Slices, MeetOnlyInACellThatBothClaim) {
  for (const std::uint8_t first : std::initializer_list<std::uint8_t>{1, 127, 128, 255}) {
    for (int cell = 0; cell < 8; ++cell) {
      std::uint64_t cells = 0;
      const analysis::Owners owners{&cells};
      const std::uint64_t one = owners.byte_of(4 * cell);
      owners.claim(0, one, first);
      EXPECT_THROW(owners.claim(0, ~std::uint64_t{0}, 129), analysis::SlicesMeet);
      EXPECT_NO_THROW(owners.claim(0, ~one, 129));
      EXPECT_NO_THROW(owners.claim(0, one, first));
      EXPECT_THROW(owners.claim(0, owners.byte_of(4 * (cell ^ 1)), first), analysis::SlicesMeet);
    }
  }
}

TEST(Slices, CountWhatOneThreadDoes) {
  const cpu::TestKernel kernel = large_dispatch("o[i] = 0u;\nfor (uint k = 0u; k < i / 50000u; ++k)\n  o[i] += k;");
  const RunReport alone = run_checked(kernel.job, {.threads = 1}, nullptr);
  const RunReport sliced = run_checked(kernel.job, {.threads = 4}, nullptr);
  EXPECT_THAT(messages_of(sliced), testing::IsEmpty());
  EXPECT_EQ(sliced.loop_turns, alone.loop_turns);
  EXPECT_EQ(sliced.steps, alone.steps);
  const auto counts = [](const RunReport& report) {
    const analysis::Coverage coverage = report.checked.passes.coverage();
    std::vector<std::uint64_t> runs;
    for (const auto& [line, count] : coverage.at(0).lines) runs.push_back(count);
    return runs;
  };
  EXPECT_THAT(counts(sliced), testing::AllOf(counts(alone), testing::Contains(invocations)));
  EXPECT_TRUE(std::ranges::equal(sliced.finished.memories[0]->read(), alone.finished.memories[0]->read()));
}

}  // namespace
}  // namespace glparity::findings
