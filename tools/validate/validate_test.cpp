#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/read/load.hpp"
#include "references/builtins.hpp"
#include "tools/validate/escapes.hpp"
#include "tools/validate/fault_trial.hpp"
#include "tools/validate/faults.hpp"
#include "tools/validate/random_kernel.hpp"
#include "tools/validate/soundness.hpp"

namespace glparity::validate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The backend `cpu`, but it takes every `floor` for `ceil`.
class WrongFloor final : public runtime::Executor {
 public:
  WrongFloor() { info_.name = "wrong"; }

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  std::optional<std::string> compile_log(const shader::PreparedSource&) override { return std::nullopt; }

  void run(const runtime::Job& job) override {
    runtime::Job changed = job;
    auto& module = std::get<runtime::Launch>(changed.steps.front()).module;
    std::string text = module->source.files.front().text;
    for (std::size_t at = 0; (at = text.find("floor(")) != std::string::npos;) text.replace(at, 5, "ceil");
    module = glsl::compile({.units = {{"wrong.comp", text}}}, info_.target);
    cpu::make_cpu_backend()->run(changed);
  }

 private:
  runtime::BackendInfo info_;
};

TEST(RandomKernel, ReachesEveryBuiltin) {
  std::set<std::string_view> used;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) used.merge(random_kernel(seed, {}).families);
  for (const references::Builtin& builtin : references::builtins())
    EXPECT_TRUE(used.contains(builtin.name)) << builtin.name;
}

TEST(RandomKernel, DependsOnItsSeedAlone) {
  EXPECT_EQ(listing(random_kernel(5, {}).kernel, 3), listing(random_kernel(5, {}).kernel, 3));
  EXPECT_NE(listing(random_kernel(5, {}).kernel, 3), listing(random_kernel(6, {}).kernel, 3));
}

TEST(Shrink, LeavesOnlyTheWrongOperation) {
  const Tree x{.input = std::make_shared<Input>(Input{.values = std::vector(lanes, numeric::Number::of(1.25F))})};
  const Tree wrong{.text = "floor($0)", .operands = {{.text = "($0 * $1)", .operands = {x, x}}}};
  const TreeKernel kernel{.results = {{.text = "sqrt($0)", .operands = {x}},
                                      {.text = "float $t = $0;\n$t += $1;\n$t", .operands = {x, wrong}}},
                          .terms = {numeric::Number::of(0.0F)}};
  const model::Plan plan = plan_of(kernel, {});
  const ranges::AllowedRanges ranges(plan.job);
  EXPECT_FALSE(find_escape(plan, ranges, *cpu::make_cpu_backend()));

  WrongFloor backend;
  const std::optional<Escape> escape = find_escape(plan, ranges, backend);
  ASSERT_TRUE(escape);
  EXPECT_EQ(shrink_escape(kernel, *escape, {}, backend).text(),
            "highp float a0 = /* from a buffer */ 1.5625;\n"
            "results[i].r0 = floor(a0);\n"
            "// i = 0: r0 has 2 (0x40000000), allowed 1\n");
}

TEST(SoundnessTrial, ReportsAWrongBackend) {
  WrongFloor backend;
  SoundnessTrial trial;
  std::string reports;
  for (std::uint64_t seed = 0; seed < 1500 && trial.unexplained() == 0; ++seed) {
    if (random_kernel(seed, {}).families.contains("floor")) reports += trial.run(seed, backend);
  }
  EXPECT_THAT(reports, HasSubstr("UNEXPLAINED escape on wrong"));
  EXPECT_THAT(trial.summary(), HasSubstr("unexplained escapes and crashes: 1"));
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
