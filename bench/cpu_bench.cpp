// The backend cpu beside llvmpipe, on the same GLSL; and how cpu scales with size and threads.
#include <benchmark/benchmark.h>

#include <cmath>
#include <thread>

#include "bench/workloads.hpp"
#include "harness/backends/registry.hpp"

namespace glparity::bench {

using cpu::TestKernel;
using runtime::Executor;

namespace {

/// A speed-up over a backend that computed something else would mean nothing. Some Mandelbrot pixels do differ.
bool agree(const Workload& workload, const TestKernel& a, const TestKernel& b) {
  if (workload.outputs_per_group == 0) return a.read<std::uint32_t>() == b.read<std::uint32_t>();
  const std::vector<float> x = a.read<float>();
  const std::vector<float> y = b.read<float>();
  std::size_t different = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    different += std::fabs(x[i] - y[i]) <= 1e-3F * (1 + std::fabs(x[i])) ? 0 : 1;
  return different <= x.size() / 100;
}

struct Speedup {
  double cpu;
  double wall;
};
std::vector<Speedup> speedups;

void against_llvmpipe(benchmark::State& state, const Workload& workload) {
  static const std::unique_ptr<Executor> llvmpipe = backends::open("gl4.5", "llvmpipe");
  const std::unique_ptr<Executor> cpu = cpu::make_cpu_backend();
  const TestKernel ours = workload.on(cpu->info().target, workload.inputs);
  const TestKernel theirs = workload.on(llvmpipe->info().target, workload.inputs);
  Best our_time;
  Best their_time;
  for ([[maybe_unused]] const auto iteration :
       state) {  // the first one also compiles and uploads, and is never the best
    our_time.time([&] { cpu->run(ours.job); });
    their_time.time([&] { llvmpipe->run(theirs.job); });
  }
  if (!agree(workload, ours, theirs)) return state.SkipWithError("cpu and llvmpipe disagree");
  speedups.push_back({their_time.cpu / our_time.cpu, their_time.wall / our_time.wall});
  state.counters["cpu_ms"] = 1e3 * our_time.cpu;
  state.counters["llvmpipe_ms"] = 1e3 * their_time.cpu;
  state.counters["speedup"] = speedups.back().cpu;
  state.counters["wall_speedup"] = speedups.back().wall;
}

void geometric_mean(benchmark::State& state) {
  Speedup mean{1, 1};
  for ([[maybe_unused]] const auto iteration : state) {
    for (const Speedup& speedup : speedups) {
      mean.cpu *= std::pow(speedup.cpu, 1.0 / static_cast<double>(speedups.size()));
      mean.wall *= std::pow(speedup.wall, 1.0 / static_cast<double>(speedups.size()));
    }
  }
  state.counters["speedup"] = mean.cpu;
  state.counters["wall_speedup"] = mean.wall;
}

void by_size(benchmark::State& state, const Workload& workload) {
  const std::unique_ptr<Executor> cpu = cpu::make_cpu_backend();
  const TestKernel small = workload.on({}, 1'000'000);
  const TestKernel large = workload.on({}, 10'000'000);
  Best small_time;
  Best large_time;
  for ([[maybe_unused]] const auto iteration : state) {
    large_time.time([&] { cpu->run(large.job); });
    small_time.time([&] { cpu->run(small.job); });
  }
  state.counters["10M_over_1M"] = large_time.cpu / small_time.cpu;
}

void by_threads(benchmark::State& state, const Workload& workload) {
  const TestKernel kernel = workload.on({}, 4 * workload.inputs);
  Best one;
  Best all;
  for ([[maybe_unused]] const auto iteration : state) {
    one.time([&] { cpu::make_cpu_backend({.threads = 1})->run(kernel.job); });
    all.time([&] { cpu::make_cpu_backend()->run(kernel.job); });
  }
  state.counters["threads"] = std::thread::hardware_concurrency();
  state.counters["speedup"] = one.wall / all.wall;
}

void add(std::string_view family, void (*function)(benchmark::State&, const Workload&), const Workload& workload) {
  const std::string name = std::string(family) + "/" + std::string(workload.name);
  benchmark::RegisterBenchmark(name.c_str(), function, workload)->Iterations(6)->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace glparity::bench

int main(int argc, char** argv) {
  using namespace glparity::bench;
  for (const Workload& workload : workloads) add("llvmpipe", against_llvmpipe, workload);
  benchmark::RegisterBenchmark("llvmpipe/geometric_mean", geometric_mean)->Iterations(1);
  for (const Workload& workload : workloads) {
    if (workload.inputs >= (1 << 21)) add("size", by_size, workload);
  }
  for (const Workload& workload : workloads) add("threads", by_threads, workload);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
