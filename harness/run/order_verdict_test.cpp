// Whose fault a value is that depends on the order of invocations, or on the subgroup size.
#include <gmock/gmock.h>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/test_support.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"
#include "harness/run/trial.hpp"

namespace glparity::run {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// `cpu` with options of its own, which may then spoil a word of the first buffer.
class OtherDriver final : public runtime::Executor {
 public:
  [[nodiscard]] const runtime::BackendInfo& info() const override { return about; }
  std::optional<std::string> compile_log(const shader::PreparedSource& /*source*/) override { return ""; }
  void run(const runtime::Job& job) override {
    cpu::make_cpu_backend(options)->run(job);
    if (spoiled) job.memories[0]->write()[(4 * *spoiled) + 1] ^= std::byte{0x40};
  }

  runtime::BackendInfo about{.name = "gl4.6", .device = "another GPU"};
  exec::CpuOptions options{.schedule = 77};
  std::optional<std::size_t> spoiled;
};

class OrderVerdict : public testing::Test {
 protected:
  /// "pass", "inconclusive" or the cause, for two groups of 64.
  std::string verdict(const std::string& body, const std::string& checks = "") {
    const std::filesystem::path file = folder.write("case" + std::to_string(++cases) + ".toml", top + R"(
      [buffer.B]
      fill = 0
      [[dispatch]]
      groups = 2
      source = '''#version 450
      #extension GL_KHR_shader_subgroup_basic : enable
      layout(local_size_x = 64) in;
      layout(std430) coherent buffer B { uint n; uint top; uint o[128]; };
      void main() { uint i = gl_GlobalInvocationID.x; )" + body + "}'''\n" + checks);
    const model::Case test = read::load_case(read::find_cases(std::vector{file}).front());
    result = Trial([&test](const shader::Target& target) { return plan::make_plan(test, target); },
                   trial_options(test, options))
                 .run(driver)
                 .result;
    return std::string(result.cause ? name_of(*result.cause) : name_of(result.status));
  }

  base::ScratchFolder folder;
  int cases = 0;
  std::string top;
  TrialOptions options;
  OtherDriver driver;
  model::Result result;
};

const std::string append = "o[atomicAdd(n, 1u)] = i;";
const std::string ascending = "[[check]]\nbuffer = 'B.o'\nequals = { range = { start = 0, step = 1, count = 128 } }\n";

TEST_F(OrderVerdict, UncheckedValuesFailNothing) {
  for (const bool looks : {true, false}) {
    options.judge.policy.looks = looks;
    driver.spoiled = 9;
    EXPECT_EQ(verdict(append, "[[check]]\nbuffer = 'B.o'"), "pass") << "it asks only for what GLSL allows";
    EXPECT_EQ(verdict(append), "pass");
    EXPECT_EQ(result.unjudged, 127) << "all but the 0, which was there before";
    driver.spoiled = 0;
    EXPECT_EQ(verdict(append), "driver") << "the count is the same in every order";
  }
}

TEST_F(OrderVerdict, AnUncheckedValueThatNoScheduleGivesIsAWarning) {
  const std::string body = "uint k = atomicAdd(n, 1u); o[k] = k;";
  EXPECT_EQ(verdict(body), "pass");
  EXPECT_THAT(result.findings, testing::IsEmpty());
  driver.spoiled = 9;
  EXPECT_EQ(verdict(body), "pass");
  EXPECT_THAT(result.findings.at(0).message, HasSubstr("is 16391 here and 7 under every schedule"));
}

TEST_F(OrderVerdict, ACheckThatSomeScheduleFailsIsTheKernels) {
  driver.options.schedule = 0;
  EXPECT_EQ(verdict(append, ascending), "kernel");
  EXPECT_THAT(result.message, HasSubstr("under schedule 1"));
  EXPECT_THAT(result.advice, Contains(HasSubstr("`unordered = true`")));
  EXPECT_EQ(verdict(append, ascending + "unordered = true"), "pass");
  EXPECT_THAT(result.findings, testing::IsEmpty());
}

TEST_F(OrderVerdict, AnyOtherMismatchIsNobodys) {
  driver.spoiled = 9;
  EXPECT_EQ(verdict(append, ascending + "unordered = true"), "unknown");
  EXPECT_EQ(verdict("uint k = atomicAdd(n, 1u); o[k] = k;", ascending), "unknown") << "although all schedules agree";
  EXPECT_EQ(verdict("top = atomicAdd(n, 1u) / 999u; o[i] = i;", ascending), "driver");
}

TEST_F(OrderVerdict, ACheckMayCoverBothKinds) {
  const std::string body = "uint k = atomicAdd(n, 1u); o[k] = 1u; atomicAdd(top, 1u);";
  const std::string whole = "[[check]]\nbuffer = 'B'\nexact = true\n";
  EXPECT_EQ(verdict(body, whole), "pass");
  driver.spoiled = 1;
  EXPECT_EQ(verdict(body, whole), "driver");
  driver.spoiled = 2;
  EXPECT_EQ(verdict(body, whole), "unknown");
}

TEST_F(OrderVerdict, AnAllowedRaceMustBeBenign) {
  const std::string check = "[[check]]\nbuffer = 'B.top'\nequals = [127]\n";
  top = "allow = ['race']\n";
  EXPECT_EQ(verdict("if (i > top) atomicMax(top, i);", check), "pass");
  EXPECT_EQ(verdict("if (i > top) top = i;", check), "kernel");
  EXPECT_THAT(result.message, HasSubstr("under schedule"));
}

TEST_F(OrderVerdict, AWaitThatTheDriverMayCutShortIsALimit) {
  const std::string body = "if (i % 64u == 0u) { atomicAdd(n, 1u); while (atomicOr(n, 0u) < 2u) {} } o[i] = i;";
  driver.spoiled = 9;
  EXPECT_EQ(verdict(body, ascending), "driver");
  driver.about.loop_budget = 65535;
  EXPECT_EQ(verdict(body, ascending), "limit");
}

TEST_F(OrderVerdict, ADriverMayChooseTheSubgroupSize) {
  driver.options.subgroup_size = 16;
  EXPECT_EQ(verdict("o[i] = gl_SubgroupID;"), "driver");
  driver.about.target.limits.subgroup_size_varies = true;
  EXPECT_EQ(verdict("o[i] = gl_SubgroupID;"), "unknown");
  driver.spoiled = 9;
  EXPECT_EQ(verdict("o[i] = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;"), "driver");
}

}  // namespace
}  // namespace glparity::run
