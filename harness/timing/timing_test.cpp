#include "harness/timing/timing.hpp"

#include <gmock/gmock.h>

#include "harness/front/glsl/compile.hpp"

namespace glparity::timing {

using runtime::Job;

namespace {

/// Reports a time of its own, and notes what each working run finds in its memory.
class ScriptedBackend final : public runtime::Executor {
 public:
  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  std::optional<std::string> compile_log(const shader::PreparedSource& /*source*/) override { return ""; }

  void run(const Job& job) override {
    const auto& launch = std::get<runtime::Launch>(job.steps.at(0));
    if (launch.groups[0] == 0) return;
    std::byte& counter = job.memories[0]->write()[0];
    found.push_back(static_cast<int>(counter));
    fingerprints.insert(launch.module->fingerprint);
    counter = std::byte{9};
  }

  double run_timed(const Job& job) override {
    run(job);
    return ++timed_ == 3 ? 100 : 2;
  }

  std::vector<int> found;
  std::set<std::uint64_t> fingerprints;

 private:
  runtime::BackendInfo info_;
  int timed_ = 0;
};

TEST(Timing, TakesTheMedianOfRunsFromTheSameContents) {
  const auto module = glsl::compile(
      {.units = {{"k", "layout(local_size_x = 8) in; layout(std430) buffer B { uint n; }; void main() { ++n; }"}}}, {});
  const Job job{{std::make_shared<runtime::Memory>(std::vector(4, std::byte{1}))},
                {runtime::Launch{module, {{0}}, {2, 3, 1}}}};
  ScriptedBackend backend;
  const model::BenchFigures figures = time_job(job, backend, 0);
  EXPECT_EQ(figures.runs, 5);
  EXPECT_EQ(figures.dispatch_seconds, 2);
  EXPECT_NEAR(figures.spread, 43.83 / 21.6, 0.01);
  EXPECT_EQ(figures.invocations, 48);
  EXPECT_EQ(figures.bytes, 4);
  EXPECT_THAT(backend.found, testing::Each(1));
  EXPECT_EQ(backend.fingerprints.size(), 2) << "compiling is timed on a kernel that no cache knows";
  EXPECT_EQ(job.memories[0]->read()[0], std::byte{1});
}

}  // namespace
}  // namespace glparity::timing
