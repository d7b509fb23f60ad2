// What all simulated runs of a case cost together, in plain runs on one thread, for each question that needs them.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "bench/workloads.hpp"
#include "harness/analysis/simulated/amplifier.hpp"
#include "harness/analysis/simulated/culprit.hpp"
#include "harness/analysis/simulated/spread.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"

namespace glparity::bench {
namespace {

using simulated::Disturbance;
using simulated::Simulation;
using simulated::Spread;

std::size_t last_written(const runtime::Job& job) {
  std::size_t memory = job.memories.size() - 1;
  while (!job.writes(memory)) --memory;
  return memory;
}

void simulation(benchmark::State& state, const std::function<runtime::Job()>& make_job) {
  const runtime::Job job = make_job();
  const std::size_t output = last_written(job);
  const auto spread = [](Simulation& runs, Disturbance disturbance) {
    benchmark::DoNotOptimize(Spread(runs, disturbance));
  };
  const std::map<std::string, std::function<void(Simulation&)>> questions{
      {"wide", [&](Simulation& runs) { spread(runs, Disturbance::legal); }},
      {"reference", [&](Simulation& runs) { spread(runs, Disturbance::legal), spread(runs, Disturbance::rounding); }},
      {"inconclusive", [&](Simulation& runs) { spread(runs, Disturbance::legal), find_amplifier(runs, output); }},
      // `exact = true` against `cpu`.
      {"fragile",
       [&](Simulation& runs) {
         find_culprit(runs, [&](const runtime::Job& finished) {
           return !std::ranges::equal(finished.memories[output]->read(), runs.plain().memories[output]->read());
         });
       }},
      // One value is far off, and every loud run looks at it.
      {"miss", [&](Simulation& runs) {
         const Spread legal(runs, Disturbance::legal);
         simulated::Comparison comparison(legal);
         comparison.add(0, {{output, 0, numeric::Scalar::f32}}, numeric::Number::of(1e30F));
         benchmark::DoNotOptimize(comparison.conclude());
       }}};
  const std::unique_ptr<runtime::Executor> cpu = cpu::make_cpu_backend({.threads = 1});
  Best plain;
  std::map<std::string, Best> costs;
  for ([[maybe_unused]] const auto iteration : state) {
    for (const auto& [name, ask] : questions) {
      plain.time([&] { cpu->run(job.clone()); });
      costs[name].time([&job, &question = ask] {
        Simulation runs(job);
        question(runs);
      });
    }
  }
  state.counters["plain_ms"] = 1e3 * plain.cpu;
  for (const auto& [name, cost] : costs) state.counters[name] = cost.cpu / plain.cpu;
}

void add_benchmark(const std::string& name, const std::function<runtime::Job()>& make_job) {
  benchmark::RegisterBenchmark(("simulated/" + name).c_str(), simulation, make_job)
      ->Iterations(4)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace glparity::bench

int main(int argc, char** argv) {
  using namespace glparity;
  for (const bench::Workload& workload : bench::workloads) {
    bench::add_benchmark(std::string(workload.name), [&workload] { return workload.on({}, workload.inputs / 4).job; });
  }
  for (const read::CaseRef& ref : read::find_cases(std::vector<std::filesystem::path>{GLPARITY_DEEP_CASES})) {
    // As ES, where mediump counts.
    bench::add_benchmark("deep/" + ref.name,
                         [ref] { return plan::make_plan(read::load_case(ref), {.language = {true, 320}}).job; });
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
