// A sweep against its floor, and against one that calls the C library for every input.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <cmath>

#include "bench/workloads.hpp"
#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/sweep/error.hpp"
#include "harness/sweep/kernel.hpp"
#include "harness/sweep/scan.hpp"
#include "harness/sweep/sweep.hpp"

namespace glparity::bench {

using runtime::Executor;
using sweeps::Contestant;
using sweeps::KernelShape;
using sweeps::Question;

namespace {

struct Function {
  const char* name;
  double (*reference)(double);
};

constexpr std::array functions{Function{"sin", std::sin}, Function{"exp2", std::exp2}, Function{"log2", std::log2},
                               Function{"inversesqrt", [](double x) { return 1 / std::sqrt(x); }},
                               Function{"atan", std::atan}};
/// Every builtin of one float or one word.
std::vector<std::string> one_argument_calls() {
  std::vector<std::string> calls;
  for (const std::string name :
       {"radians", "degrees", "sin",   "cos",   "tan",   "asin",  "acos",      "atan", "sinh", "cosh",
        "tanh",    "asinh",   "acosh", "atanh", "exp",   "exp2",  "log",       "log2", "sqrt", "inversesqrt",
        "abs",     "sign",    "floor", "ceil",  "trunc", "round", "roundEven", "fract"})
    calls.push_back(name + "(x)");
  for (const std::string name : {"Half2x16", "Unorm2x16", "Snorm2x16", "Unorm4x8", "Snorm4x8"}) {
    calls.push_back("unpack" + name + "(n)");
    calls.push_back("pack" + name + (name.ends_with("x8") ? "(vec4(x, 0.0, 1.0, 0.0))" : "(vec2(x, 1.0))"));
  }
  for (const std::string name : {"bitCount", "bitfieldReverse", "findLSB", "findMSB"}) calls.push_back(name + "(n)");
  return calls;
}

constexpr std::array shapes{KernelShape{32, 128}, KernelShape{4, 128}, KernelShape{8, 128}, KernelShape{16, 128}};
/// Trials and the slow plain sweep take every so-manyth part, which still meets all sizes of input.
constexpr std::uint32_t sparse = 127;
constexpr std::uint32_t slice = 15;

/// Streams every `step`th part, with one in flight while `read` gets the one before.
template <class Read>
Best stream(Executor& backend, const Question& question, KernelShape shape, std::uint32_t step, Read read) {
  const sweeps::Grid grid(question.axes, 1);
  sweeps::PartStream parts(backend, {question.sweep, question.sweep.call, question.axes, backend.info().target}, grid,
                           2, shape);
  parts.submit(0, 0);
  parts.wait(0);  // the driver may compile only now
  Best best;
  best.time([&] {
    for (std::size_t part = 0, slot = 0; part < grid.part_count() + step; part += step, slot ^= 1) {
      if (part < grid.part_count()) parts.submit(slot, part);
      if (part == 0) continue;
      const std::span<const std::uint32_t> words = parts.wait(slot ^ 1);
      read(grid.pattern(part - step, 0), {reinterpret_cast<const float*>(words.data()), words.size()});
    }
  });
  return best;
}

void only_read(std::uint32_t /*first*/, std::span<const float> results) {
  benchmark::DoNotOptimize(sweeps::count_above(results, 1));
}

Best floor_of(Executor& backend, const Question& question, std::uint32_t step, benchmark::State& state) {
  std::array<double, shapes.size()> trials{};
  std::ranges::transform(shapes, trials.begin(), [&](KernelShape shape) {
    const Best trial = stream(backend, question, shape, sparse, only_read);
    return backend.info().hardware ? trial.wall : trial.cpu;
  });
  const KernelShape fastest = shapes.at(std::ranges::min_element(trials) - trials.begin());
  state.counters["floor_inputs_per_invocation"] = fastest.inputs;
  return stream(backend, question, fastest, step, only_read);
}

Best plain_sweep(Executor& backend, const Question& question, const Function& function) {
  double worst = 0;
  const Best best = stream(backend, question, {}, sparse, [&](std::uint32_t first, std::span<const float> results) {
    for (const float result : results) {
      const double exact = function.reference(std::bit_cast<float>(first++));
      if (std::isfinite(exact)) worst = std::max(worst, std::fabs(result - exact) / numeric::binary32.ulp(exact));
    }
  });
  benchmark::DoNotOptimize(worst);
  return best;
}

std::unique_ptr<Executor> open_device(benchmark::State& state) {
  try {
    return backends::open("gles3.1");
  } catch (const Unsupported& error) {
    state.SkipWithError(error.what());
    return nullptr;
  }
}

double seconds_up_to(double limit, const std::string& call, Executor& backend) {
  const auto give_up = [limit](const std::vector<model::Result>& results, double /*done*/,
                               std::uint64_t /*next_part*/) {
    if (results.front().seconds > limit) throw LimitExceeded("too slow");
  };
  try {
    return sweeps::run_sweep({.call = call}, std::array{Contestant{&backend}}, {.progress = give_up}).front().seconds;
  } catch (const LimitExceeded&) {
    return limit;
  }
}

/// Seconds are for all 2^32 inputs; with a `step` above 1 they are scaled up to that.
void compare(benchmark::State& state, const Function& function, std::uint32_t step) {
  const std::unique_ptr<Executor> backend = open_device(state);
  if (!backend) return;
  const Question question({.call = std::string(function.name) + "(x)"});
  const std::array contestants{Contestant{backend.get()}};
  sweeps::run_sweep(question.sweep, contestants, {.shards = 1U << 20});  // compiles
  const Best floor = floor_of(*backend, question, step, state);
  Best sweep;
  for ([[maybe_unused]] const auto turn : state) {
    sweep.time([&] { benchmark::DoNotOptimize(sweeps::run_sweep(question.sweep, contestants, {.shards = step})); });
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.SetLabel(backend->info().device);
  state.counters["floor_cpu_s"] = floor.cpu * step;
  state.counters["floor_wall_s"] = floor.wall * step;
  state.counters["sweep_cpu_s"] = sweep.cpu * step;
  state.counters["sweep_wall_s"] = sweep.wall * step;
  state.counters["sweep_over_floor"] = backend->info().hardware ? sweep.wall / floor.wall : sweep.cpu / floor.cpu;
  state.counters["scalar_libm_cpu_s"] = plain_sweep(*backend, question, function).cpu * sparse;
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

/// On a GPU the wall time of a whole sweep, which counts as a minute if it takes longer. On llvmpipe the CPU time of a
/// slice, scaled up, beside its floor.
void builtin(benchmark::State& state, const std::string& call) {
  const std::unique_ptr<Executor> backend = open_device(state);
  if (!backend) return;
  state.SetLabel(backend->info().device);
  const Question question({.call = call});
  const std::array contestants{Contestant{backend.get()}};
  const auto cpu_seconds = [&](std::uint32_t shards) {
    Best sweep;
    sweep.time([&] { benchmark::DoNotOptimize(sweeps::run_sweep(question.sweep, contestants, {.shards = shards})); });
    return sweep.cpu;
  };
  cpu_seconds(1U << 20);  // compiles
  for ([[maybe_unused]] const auto turn : state) {
    if (backend->info().hardware) {
      state.counters["wall_s"] = seconds_up_to(60, call, *backend);
      continue;
    }
    const double floor = floor_of(*backend, question, slice, state).cpu;
    const double sweep = cpu_seconds(slice);
    state.counters["sweep_cpu_s"] = sweep * slice;
    state.counters["sweep_over_floor"] = sweep / floor;
  }
}

/// The C library's own function, whose worst errors its authors have published.
void c_library(benchmark::State& state, const std::string& name, float (*function)(float)) {
  for ([[maybe_unused]] const auto turn : state) {
    const model::Result result =
        sweeps::run_sweep({.call = name + "(x)"}, std::array{Contestant{.host = function}}).front();
    state.counters["max_ulp"] = result.sweep->max_ulp;
    state.SetLabel("at " + result.sweep->max_ulp_at);
  }
}

}  // namespace
}  // namespace glparity::bench

int main(int argc, char** argv) {
  using namespace glparity::bench;
  for (const auto& [family, step] : {std::pair("slice/", slice), std::pair("all/", 1U)}) {
    for (const Function& function : functions) {
      const std::string name = std::string(family) + function.name;
      benchmark::RegisterBenchmark(name.c_str(), compare, function, step)->Iterations(1)->Unit(benchmark::kSecond);
    }
  }
  for (const auto& [name, function] :
       {std::pair<std::string, float (*)(float)>("sin", sinf), {"exp", expf}, {"log", logf}, {"log2", log2f}}) {
    benchmark::RegisterBenchmark(("libm/" + name + "f").c_str(), c_library, name, function)
        ->Iterations(1)
        ->Unit(benchmark::kSecond);
  }
  for (const std::string& call : one_argument_calls()) {
    const std::string name = "builtin/" + call.substr(0, call.find('('));
    benchmark::RegisterBenchmark(name.c_str(), builtin, call)->Iterations(1)->Unit(benchmark::kSecond);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
