#include "harness/backends/cpu/cpu_backend.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>

#include "harness/exec/machine.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::cpu {

using exec::CpuOptions;

namespace {

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos) return line.substr(line.find(": ") + 2);
  }
  return "unknown processor";
}

void run_dispatch(const exec::CpuDispatch& dispatch, unsigned most_threads) {
  const std::uint64_t batches = dispatch.batch_count();
  // Starting a thread takes as long as some dozens of batches without a loop.
  const auto threads = static_cast<unsigned>(
      std::clamp<std::uint64_t>(batches / (dispatch.program->has_loop() ? 2 : 64), 1, most_threads));
  const std::uint64_t share = std::clamp<std::uint64_t>(batches / threads / 16, 1, 64);
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    try {
      exec::Machine machine(dispatch, {.concurrent = threads > 1});
      exec::Scheduler scheduler(dispatch, machine);
      for (std::uint64_t first = 0; (first = next.fetch_add(share)) < batches;) {
        for (std::uint64_t batch = first; batch < std::min(first + share, batches); ++batch) scheduler.run_batch(batch);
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

class CpuBackend final : public runtime::Executor {
 public:
  explicit CpuBackend(const CpuOptions& options) : options_(options) {
    if (options_.threads == 0) options_.threads = exec::usable_cores();
    if (!options_.instruction_set) options_.instruction_set = exec::available_instruction_sets().back();
    static const std::string processor = processor_name();
    info_ = {
        .name = "cpu", .device = processor, .driver = "glparity, " + std::string(name_of(*options_.instruction_set))};
    info_.target.limits.subgroup_size = options.subgroup_size;
  }

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }

  void run(const runtime::Job& job) override {
    exec::for_each_dispatch(job, exec::Purpose::values, options_,
                            [this](const exec::CpuDispatch& dispatch) { run_dispatch(dispatch, options_.threads); });
  }

  /// Its compiler is glslang, which has refused the kernel already.
  std::optional<std::string> compile_log(const shader::PreparedSource& /*source*/) override { return ""; }

 private:
  CpuOptions options_;
  runtime::BackendInfo info_;
};

}  // namespace

std::unique_ptr<runtime::Executor> make_cpu_backend(const CpuOptions& options) {
  return std::make_unique<CpuBackend>(options);
}

}  // namespace glparity::cpu
