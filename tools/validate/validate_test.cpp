#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/random/generator.hpp"
#include "harness/read/load.hpp"
#include "tools/validate/fault_trial.hpp"
#include "tools/validate/faults.hpp"
#include "tools/validate/narrowness.hpp"

namespace glparity::validate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Narrowness, CountsProgramsApart) {
  Narrowness narrowness;
  std::uint64_t seed = 0;
  while (!random::random_kernel(seed, {}).is_program()) ++seed;
  random::Specimen program(random::random_kernel(seed, {}), {});
  ASSERT_TRUE(program.analysis.has_ranges());
  narrowness.measure(program);
  EXPECT_THAT(narrowness.summary(), HasSubstr("highp: 0.0% of 0 values"));
  EXPECT_THAT(narrowness.summary(), HasSubstr("programs: 100.0% of 64 values"));
}

TEST(PlantFaults, MakesEachKindOfMistake) {
  std::vector<std::string> lines;
  for (const Fault& fault : plant_faults(" for (int k = 0; k < 4; ++k) {\n"
                                         " vec2 v = a[k] * 0.5 + b;  // 2.0\n"
                                         " if (v.x <= 0.0) {\n"
                                         " sum[k] += v;\n")) {
    lines.push_back(fault.line_text);
  }
  EXPECT_THAT(lines, ElementsAre(" vec2 v = a[k] * (0.5 * 1.01) + b;  ", " vec2 v = a[k] * 0.5;  ",
                                 " vec2 v = a[uint(k) | 1u] * 0.5 + b;  ", " vec2 v = fault_half(a[k] * 0.5 + b);  ",
                                 " vec2 v = fault_swap(a[k] * 0.5 + b);  ", " if (v.x >= 0.0) {",
                                 " if (fault_turn++ != 0) sum[k] += v;"));
}

TEST(TryFaults, CatchesAllFourInATranspose) {
  const std::vector<std::filesystem::path> path{GLPARITY_SOURCE_DIR "/suites/textbook/transpose.toml"};
  const FaultScore score = try_faults(read::load_case(read::find_cases(path).front()), *cpu::make_cpu_backend());
  EXPECT_EQ(score.changed, 4);
  EXPECT_EQ(score.caught, 4);
  EXPECT_FALSE(score.fixed_flags_clean);
}

}  // namespace
}  // namespace glparity::validate
