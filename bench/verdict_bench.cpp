// What a user waits for: `glparity run` from start to exit, beside the time that llvmpipe takes for the dispatch alone.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/workloads.hpp"
#include "harness/backends/registry.hpp"
#include "harness/plan/planner.hpp"
#include "harness/read/load.hpp"

namespace glparity::bench {
namespace {

constexpr std::array image_cases{"gamma", "blur", "downsample", "tonemap"};
constexpr std::array other_cases{"particles", "reduction", "nbody", "mandelbrot"};

std::filesystem::path file_of(const std::string& name) { return GLPARITY_BENCH_CASES "/" + name + ".toml"; }

struct Cost : Best {
  double megabytes = 0;

  /// Of `work` in a process of its own, with all that this starts. The peak of a child starts at its parent's size, so
  /// this process holds no driver and no buffers.
  void time_child(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) {
      [&]() noexcept { work(); }();
      _exit(0);
    }
    int status = 1;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
      throw std::runtime_error("a run did not pass");
    const auto seconds = [](timeval time) {
      return static_cast<double>(time.tv_sec) + (1e-6 * static_cast<double>(time.tv_usec));
    };
    wall = std::min(wall, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    cpu = std::min(cpu, seconds(usage.ru_utime) + seconds(usage.ru_stime));
    megabytes = std::max(megabytes, static_cast<double>(usage.ru_maxrss) * 1024e-6);
  }

  void time_verdict(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {GLPARITY_PROGRAM, "run", file_of(name).string()});
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
    time_child([&] {
      dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
      execv(pointers.front(), pointers.data());
      _exit(1);
    });
  }
};

struct Dispatches {
  Best on_llvmpipe;
  Best on_cpu;
};

/// Without compiling and transfers: the first run has those, and is never the best.
Dispatches time_dispatches(const std::string& name) {
  void* const page = mmap(nullptr, sizeof(Dispatches), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  auto* const shared = new (page) Dispatches;
  Cost().time_child([&] {
    const model::Case test = read::load_case(read::find_cases(std::array{file_of(name)}).front());
    const auto time = [&test](runtime::Executor& backend, Best& best) {
      const runtime::Job job = plan::make_plan(test, backend.info().target).job;
      for (int run = 0; run < 6; ++run) best.time([&] { backend.run(job); });
    };
    time(*backends::open("gl4.5", "llvmpipe"), shared->on_llvmpipe);
    time(*cpu::make_cpu_backend(), shared->on_cpu);
  });
  const Dispatches times = *shared;
  munmap(page, sizeof(Dispatches));
  return times;
}

std::vector<Best> ratios;

void verdict(benchmark::State& state, const std::string& name) {
  Cost on_cpu;
  Cost on_gl;
  for ([[maybe_unused]] const auto turn : state) {
    on_cpu.time_verdict(name, {"--on", "cpu"});
    on_gl.time_verdict(name, {"--on", "gl4.5", "--device", "llvmpipe"});
  }
  const Dispatches dispatch = time_dispatches(name);
  ratios.push_back({on_cpu.cpu / dispatch.on_llvmpipe.cpu, on_cpu.wall / dispatch.on_llvmpipe.wall});
  state.counters["ratio"] = ratios.back().wall;
  state.counters["cpu_ratio"] = ratios.back().cpu;
  state.counters["wall_s"] = on_cpu.wall;
  state.counters["cpu_s"] = on_cpu.cpu;
  state.counters["peak_MB"] = on_cpu.megabytes;
  state.counters["gl_wall_s"] = on_gl.wall;
  state.counters["gl_cpu_s"] = on_gl.cpu;
  state.counters["llvmpipe_ms"] = 1e3 * dispatch.on_llvmpipe.wall;
  state.counters["plain_speedup"] = dispatch.on_llvmpipe.cpu / dispatch.on_cpu.cpu;
}

void geometric_mean(benchmark::State& state) {
  Best mean{1, 1};
  for ([[maybe_unused]] const auto turn : state) {
    for (const Best& ratio : ratios) {
      mean.cpu *= std::pow(ratio.cpu, 1.0 / static_cast<double>(ratios.size()));
      mean.wall *= std::pow(ratio.wall, 1.0 / static_cast<double>(ratios.size()));
    }
  }
  state.counters["ratio"] = mean.wall;
  state.counters["cpu_ratio"] = mean.cpu;
}

void ten_times_the_size(benchmark::State& state, const std::string& name) {
  Cost small;
  Cost large;
  for ([[maybe_unused]] const auto turn : state) {
    small.time_verdict(name, {"--on", "cpu"});
    large.time_verdict(name, {"--on", "cpu", "--set", "width=7680", "--set", "height=2700"});
  }
  state.counters["ratio"] = large.wall / small.wall;
  state.counters["cpu_ratio"] = large.cpu / small.cpu;
  state.counters["peak_MB"] = large.megabytes;
}

void add(const std::string& family, void (*function)(benchmark::State&, const std::string&), const std::string& name,
         int turns) {
  const auto guarded = [function, name](benchmark::State& state) {
    try {
      function(state, name);
    } catch (const std::runtime_error& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark((family + name).c_str(), guarded)->Iterations(turns)->Unit(benchmark::kSecond);
}

}  // namespace
}  // namespace glparity::bench

int main(int argc, char** argv) {
  using namespace glparity::bench;
  for (const auto& names : {image_cases, other_cases}) {
    for (const char* const name : names) add("verdict/", verdict, name, 3);
  }
  benchmark::RegisterBenchmark("verdict/geometric_mean", geometric_mean)->Iterations(1);
  for (const char* const name : image_cases) add("size/", ten_times_the_size, name, 1);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
