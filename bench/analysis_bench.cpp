// What findings and allowed ranges cost, against the plain run on the CPU.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <fstream>

#include "bench/workloads.hpp"
#include "harness/analysis/findings/inspect.hpp"
#include "harness/analysis/ranges/ranges.hpp"

namespace glparity::bench {
namespace {

double status_bytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return 1024 * std::stod(line.substr(field.size()));
  }
  return 0;
}

/// The most memory that `work` adds to the process.
double peak_bytes(const std::function<void()>& work) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // forgets the peak so far
  const double before = status_bytes("VmRSS:");
  work();
  return status_bytes("VmHWM:") - before;
}

/// Each of the three runs starts from the case's initial buffers, and so copies those that it writes.
void analysis(benchmark::State& state, const Workload& workload, std::uint32_t count) {
  const cpu::TestKernel kernel = workload.on({}, count);
  const std::unique_ptr<runtime::Executor> cpu = cpu::make_cpu_backend();
  const auto find = [&] { benchmark::DoNotOptimize(findings::inspect(kernel.job)); };
  const auto derive = [&] { benchmark::DoNotOptimize(ranges::AllowedRanges(kernel.job)); };
  Best plain;
  Best findings;
  Best ranges;
  for ([[maybe_unused]] const auto iteration : state) {
    plain.time([&] { cpu->run(kernel.job.clone()); });
    findings.time(find);
    ranges.time(derive);
  }
  double buffers = 0;
  for (const auto& memory : kernel.job.memories) buffers += static_cast<double>(memory->size());
  const runtime::Launch& launch = std::get<runtime::Launch>(kernel.job.steps.front());
  state.counters["plain_ms"] = 1e3 * plain.cpu;
  state.counters["findings"] = findings.cpu / plain.cpu;
  state.counters["ranges"] = ranges.cpu / plain.cpu;
  state.counters["checked_per_s"] = 256.0 * launch.groups[0] * launch.groups[1] / findings.cpu;
  state.counters["findings_memory"] = 1 + (peak_bytes(find) / buffers);
  state.counters["ranges_memory"] = 1 + (peak_bytes(derive) / buffers);
}

}  // namespace
}  // namespace glparity::bench

int main(int argc, char** argv) {
  using namespace glparity::bench;
  for (const Workload& workload : workloads) {
    const bool is_large = workload.inputs >= (1 << 21);
    for (const std::uint32_t count :
         is_large ? std::vector{1'000'000U, 10'000'000U} : std::vector{workload.inputs / 4}) {
      const std::string name = "analysis/" + std::string(workload.name) + "/" + std::to_string(count);
      benchmark::RegisterBenchmark(name.c_str(), analysis, workload, count)
          ->Iterations(3)
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
