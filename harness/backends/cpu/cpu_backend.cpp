#include "harness/backends/cpu/cpu_backend.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>

#include "harness/base/parallel.hpp"
#include "harness/exec/interleaver.hpp"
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
  if (dispatch.program->is_interleaved) {
    // On threads, how long a wait takes would be up to the operating system, and could pass the budget.
    std::deque<exec::Machine> machines;
    exec::run_interleaved(dispatch, machines);
    return;
  }
  const std::uint64_t batches = dispatch.batch_count();
  // Waking a thread and giving it a machine takes as long as some dozens of batches without a loop.
  const auto threads = static_cast<unsigned>(
      std::clamp<std::uint64_t>(batches / (dispatch.program->has_loop() ? 2 : 64), 1, most_threads));
  const std::uint64_t share = std::clamp<std::uint64_t>(batches / threads / 16, 1, 64);
  std::atomic<std::uint64_t> next = 0;
  base::for_each_index(threads, threads, [&](std::size_t /*thread*/) {
    try {
      exec::Machine machine(dispatch, threads > 1);
      exec::Scheduler scheduler(dispatch, machine);
      for (std::uint64_t first = 0; (first = next.fetch_add(share)) < batches;) {
        for (std::uint64_t batch = first; batch < std::min(first + share, batches); ++batch) scheduler.run_batch(batch);
      }
    } catch (...) {
      next = batches;
      throw;
    }
  });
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

  [[nodiscard]] const CpuOptions& options() const { return options_; }

 private:
  CpuOptions options_;
  runtime::BackendInfo info_;
};

}  // namespace

std::unique_ptr<runtime::Executor> make_cpu_backend(const CpuOptions& options) {
  return std::make_unique<CpuBackend>(options);
}

bool is_yardstick(const runtime::Executor& backend) {
  const auto* const ours = dynamic_cast<const CpuBackend*>(&backend);
  return ours != nullptr && ours->options().operand_order == CpuOptions{}.operand_order &&
         ours->options().schedule == 0;
}

}  // namespace glparity::cpu
