#include "harness/timing/timing.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <random>

#include "harness/base/stopwatch.hpp"

namespace glparity::timing {

using base::Stopwatch;
using model::BenchFigures;
using runtime::Executor;
using runtime::Job;
using runtime::Launch;
using runtime::Step;
using shader::Module;

namespace {

constexpr double min_runs = 5;
constexpr double max_runs = 1000;

/// Launches of no groups: a backend uploads their memories, and computes nothing.
Job without_work(const Job& job) {
  Job idle{job.memories};
  for (const Step& step : job.steps) {
    if (!std::holds_alternative<Launch>(step)) continue;
    auto& launch = std::get<Launch>(idle.steps.emplace_back(step));
    launch.groups = {};
    launch.indirect.reset();
  }
  return idle;
}

/// The same kernels, as no cache of sources has seen them.
Job with_unseen_kernels(Job job) {
  std::random_device random;
  std::map<const Module*, std::shared_ptr<Module>> copies;
  for (Step& step : job.steps) {
    auto* const launch = std::get_if<Launch>(&step);
    if (launch == nullptr) continue;
    std::shared_ptr<Module>& copy = copies[launch->module.get()];
    if (!copy) {
      copy = std::make_shared<Module>(*launch->module);
      copy->fingerprint += std::uint64_t{random()} + 1;
      for (std::string& unit : copy->source.units) unit += fmt::format("// {}\n", copy->fingerprint);
    }
    launch->module = copy;
  }
  return job;
}

std::uint64_t invocations_of(const Job& finished) {
  std::uint64_t total = 0;
  for (const Step& step : finished.steps) {
    const auto* const launch = std::get_if<Launch>(&step);
    if (launch == nullptr) continue;
    std::array<std::uint32_t, 3> groups = launch->groups;
    if (const auto& indirect = launch->indirect) {
      std::memcpy(groups.data(), &finished.memories[indirect->memory]->read()[indirect->offset], sizeof groups);
    }
    const auto [x, y, z] = launch->local_size.value_or(launch->module->local_size);
    total += std::uint64_t{groups[0]} * groups[1] * groups[2] * x * y * z;
  }
  return total;
}

/// Runs a copy of a job again and again.
class Replay {
 public:
  Replay(const Job& job, Executor& backend)
      : initial_(job), backend_(backend), job_(job.clone()), idle_(without_work(job_)) {}

  [[nodiscard]] const Job& job() const { return job_; }

  /// Each returns its time in seconds.
  double upload() {
    for (std::size_t i = 0; i < job_.memories.size(); ++i) {
      const std::span<std::byte> bytes = job_.memories[i]->write();  // so the device's copy is stale
      if (job_.memories[i] != initial_.memories[i]) std::ranges::copy(initial_.memories[i]->read(), bytes.begin());
    }
    const Stopwatch watch;
    backend_.run(idle_);
    return watch.seconds();
  }

  double dispatch() { return backend_.run_timed(job_); }

  double download() {
    const Stopwatch watch;
    for (const auto& memory : job_.memories) memory->read();
    return watch.seconds();
  }

  /// Drivers put off much of their compiling until the first dispatch, so it is measured as what that takes longer.
  double compile() {
    const Job unseen = with_unseen_kernels(job_);
    const auto run = [&] {
      upload();
      const Stopwatch watch;
      backend_.run(unseen);
      return watch.seconds();
    };
    const double first = run();
    return std::max(first - run(), 0.0);
  }

 private:
  const Job& initial_;
  Executor& backend_;
  Job job_;
  Job idle_;
};

class Collector final : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(BenchFigures& figures) : figures_(figures) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name == "cv") figures_.spread = run.counters.at("dispatch");
      if (run.aggregate_name != "median") continue;
      figures_.dispatch_seconds = run.counters.at("dispatch");
      figures_.upload_seconds = run.counters.at("upload");
      figures_.download_seconds = run.counters.at("download");
    }
  }

 private:
  BenchFigures& figures_;
};

}  // namespace

BenchFigures time_job(const Job& job, Executor& backend, double seconds) {
  Replay replay(job, backend);
  BenchFigures figures;
  replay.upload();  // a backend holds several kernels only once it has seen them come back

  const Stopwatch warm_up;
  replay.upload();
  replay.dispatch();
  replay.download();
  figures.runs = static_cast<std::uint64_t>(std::clamp(seconds / warm_up.seconds(), min_runs, max_runs));
  figures.invocations = invocations_of(replay.job());
  for (const auto& memory : job.memories) figures.bytes += memory->size();

  const auto measure = [&replay](benchmark::State& state) {
    while (state.KeepRunning()) {
      state.counters["upload"] = replay.upload();
      state.SetIterationTime(state.counters["dispatch"] = replay.dispatch());
      state.counters["download"] = replay.download();
    }
  };
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("job", measure)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(static_cast<int>(figures.runs));
  Collector collector(figures);
  benchmark::RunSpecifiedBenchmarks(&collector, "job");
  figures.compile_seconds = replay.compile();  // last, as its kernels displace the job's own
  return figures;
}

}  // namespace glparity::timing
