// Cases that are large enough for slices, threads and the judge's loops over blocks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/judge/causes.hpp"
#include "harness/plan/case_fixture.hpp"
#include "harness/report/json.hpp"
#include "harness/run/trial.hpp"

namespace glparity::run {

using model::Result;
using testing::HasSubstr;

namespace {

constexpr std::size_t side = 192;

class LargeVerdicts : public plan::CaseFixture {
 protected:
  /// For a kernel of the benchmarks.
  model::Plan plan_with(const std::string& kernel, const std::string& resources, const std::string& invocations) {
    const std::string toml = fmt::format("{}\n[[dispatch]]\nkernel = '{}/bench/kernels/{}.comp'\ninvocations = {}\n",
                                         resources, GLPARITY_SOURCE_DIR, kernel, invocations);
    return plan::make_plan(read::load_case(find(write("case.toml", toml)).at(0)), {});
  }
  model::Plan image_plan(const std::string& kernel) {
    return plan_with(
        kernel,
        fmt::format("[image.source]\nsize = [{0}, {0}]\nformat = 'rgba8'\nfilter = 'linear'\nrandom = {{ seed = 1 }}\n"
                    "[image.target]\nsize = [{0}, {0}]",
                    side),
        fmt::format("[{0}, {0}, 1]", side));
  }
  model::Plan particles() {
    return plan_with("particles", "[buffer.particles]\nrandom = { count = 32768, min = -10, max = 10 }", "32768");
  }

  /// With `change` added to one word of the last memory.
  static Result verdict(const model::Plan& plan, const exec::CpuOptions& options, std::size_t word = 0,
                        std::uint32_t change = 0) {
    const runtime::Job finished = plan.job.clone();
    cpu::make_cpu_backend(options)->run(finished);
    reinterpret_cast<std::uint32_t*>(finished.memories.back()->write().data())[word] += change;
    judge::Analysis analysis(plan.job, {}, {}, std::nullopt, options);
    judge::Facts facts = judge::examine(plan, finished, analysis, {});
    std::ranges::copy(analysis.inspection()->findings, std::back_inserter(facts.result.findings));
    std::ranges::copy(analysis.range_warnings(false), std::back_inserter(facts.remarks));
    return judge::decide(std::move(facts)).result;
  }
};

TEST_F(LargeVerdicts, AreTheSameOnAnyThreadsAndInstructionSet) {
  const std::array plans{
      image_plan("tonemap"), image_plan("downsample"), particles(),
      plan_with("mandelbrot", "[buffer.x]\ncount = 16384\nfill = 0\n[buffer.y]\ncount = 16384", "16384")};
  for (const model::Plan& plan : plans) {
    for (const std::uint32_t change : {0, 1 << 20}) {
      const Result first = verdict(plan, {.threads = 1}, 5000, change);
      EXPECT_EQ(first.mismatched, change == 0 ? 0 : 1);
      for (const exec::InstructionSet set : exec::available_instruction_sets()) {
        EXPECT_EQ(report::to_json(verdict(plan, {.threads = 4, .instruction_set = set}, 5000, change)),
                  report::to_json(first))
            << name_of(set);
      }
    }
  }
}

TEST_F(LargeVerdicts, EveryValueIsJudged) {
  const model::Plan image = image_plan("gamma");
  EXPECT_EQ(verdict(image, {}).judged, 4 * side * side);
  for (const std::size_t word :
       {std::size_t{0}, std::size_t{127}, std::size_t{128}, std::size_t{77777}, (4 * side * side) - 1}) {
    for (const int change : {-3, 3}) EXPECT_EQ(verdict(image, {}, word, change).mismatched, 1) << word;
  }
  const model::Plan floats = particles();
  for (const std::size_t word : {8000, 8003, (8 * 32768) - 2})  // computed, left alone, and the last that is computed
    EXPECT_EQ(verdict(floats, {}, word, 1 << 16).mismatched, 1) << word;
}

TEST_F(LargeVerdicts, EveryValueIsHeldToItsSpread) {
  write("turn.comp", R"(layout(local_size_x = 64) in; layout(std430) buffer B { vec4 v[]; };
      void main() {
        vec4 p = v[gl_GlobalInvocationID.x];
        for (int i = 0; i < 60; ++i) p = 0.6 * p + 0.8 * vec4(-p.y, p.x, -p.w, p.z);
        v[gl_GlobalInvocationID.x] = p;
      })");
  constexpr std::size_t words = std::size_t{4} * 40000;
  const model::Plan turns = plan(
      "[buffer.B]\nrandom = { count = 40000, min = 1, max = 2 }\n[[dispatch]]\nkernel = 'turn.comp'\ninvocations = "
      "40000");
  EXPECT_EQ(verdict(turns, {}).sampled, words);
  for (const std::size_t word : {std::size_t{1}, words / 2, words - 1}) {
    const Result result = verdict(turns, {}, word, 1 << 21);
    EXPECT_EQ(result.mismatched, 1) << word;
    EXPECT_THAT(result.message, HasSubstr("spread")) << word;
  }
}

TEST_F(LargeVerdicts, BuffersThatAreFilledInBlocksHoldTheValuesOfAReference) {
  const std::string random = "random = { count = 10000, min = -10, max = 10, seed = 3 }";
  const model::Plan plan = plan_with(
      "particles", "[buffer.particles]\n" + random + "\n[[check]]\nbuffer = 'particles'\nequals = { " + random + " }",
      "256");
  const std::vector<model::KnownValue> known =
      std::get<model::Reference>(plan.checks.front().expected).values(plan.job);
  ASSERT_EQ(known.size(), 80000);
  for (std::size_t i = 0; i < known.size(); ++i)
    ASSERT_EQ(numeric::Number::load(numeric::Scalar::f32, &plan.job.memories.front()->read()[4 * i]), known[i].number)
        << i;
}

TEST_F(LargeVerdicts, ATrialTellsItsStages) {
  std::vector<std::string> stages;
  Trial([&](const shader::Target&) { return particles(); }, {})
      .run(*cpu::make_cpu_backend(), {.enter = [&](const char* stage) { stages.emplace_back(stage); }});
  std::erase(stages, "judging");
  EXPECT_THAT(stages, testing::ElementsAre(HasSubstr("compiling"), HasSubstr("undefined"), HasSubstr("the kernels"),
                                           HasSubstr("ranges")));
}

}  // namespace
}  // namespace glparity::run
