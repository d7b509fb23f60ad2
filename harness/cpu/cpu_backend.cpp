#include "harness/cpu/cpu_backend.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>

#include "harness/cpu/machine.hpp"

namespace glparity {
namespace {

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos) return line.substr(line.find(": ") + 2);
  }
  return "unknown processor";
}

void run_dispatch(const CpuDispatch& dispatch, unsigned most_threads) {
  const std::uint64_t batches = dispatch.batch_count();
  // Starting a thread takes as long as some dozens of batches without a loop.
  const auto threads = static_cast<unsigned>(
      std::clamp<std::uint64_t>(batches / (dispatch.program->has_loop() ? 2 : 64), 1, most_threads));
  const std::uint64_t share = std::clamp<std::uint64_t>(batches / threads / 16, 1, 64);
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    try {
      Machine machine(dispatch, {.concurrent = threads > 1});
      for (std::uint64_t first = 0; (first = next.fetch_add(share)) < batches;) {
        for (std::uint64_t batch = first; batch < std::min(first + share, batches); ++batch) machine.run_batch(batch);
      }
    } catch (...) {
      next = batches;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (unsigned i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

class CpuBackend final : public Executor {
 public:
  explicit CpuBackend(const CpuOptions& options) : options_(options) {
    if (options_.threads == 0) options_.threads = usable_cores();
    if (!options_.instruction_set) options_.instruction_set = available_instruction_sets().back();
    static const std::string processor = processor_name();
    info_ = {
        .name = "cpu", .device = processor, .driver = "glparity, " + std::string(name_of(*options_.instruction_set))};
    info_.target.limits.subgroup_size = options.subgroup_size;
  }

  [[nodiscard]] const BackendInfo& info() const override { return info_; }

  void run(const Job& job) override {
    for_each_dispatch(job, Purpose::values, options_,
                      [this](const CpuDispatch& dispatch) { run_dispatch(dispatch, options_.threads); });
  }

  /// Its compiler is glslang, which has refused the kernel already.
  std::optional<std::string> compile_log(const PreparedSource& /*source*/) override { return ""; }

 private:
  CpuOptions options_;
  BackendInfo info_;
};

}  // namespace

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string_view name_of(InstructionSet set) {
  return std::array{"baseline", "AVX2", "AVX-512"}.at(static_cast<std::size_t>(set));
}

std::vector<InstructionSet> available_instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::baseline};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("x86-64-v3")) sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("x86-64-v4")) sets.push_back(InstructionSet::avx512);
#endif
  return sets;
}

std::unique_ptr<Executor> make_cpu_backend(const CpuOptions& options) { return std::make_unique<CpuBackend>(options); }

}  // namespace glparity
