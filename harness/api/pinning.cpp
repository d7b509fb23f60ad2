#include "harness/api/pinning.hpp"

#include <algorithm>

#include "harness/backends/cpu/cpu_backend.hpp"

namespace glparity::api {

using runtime::Executor;

namespace {

bool is_pinned(const runtime::Step& step) {
  return std::holds_alternative<runtime::Launch>(step) && std::get<runtime::Launch>(step).on_cpu;
}

class Pinning : public Executor {
 public:
  explicit Pinning(std::unique_ptr<Executor> backend) : backend_(std::move(backend)) {}

  [[nodiscard]] const runtime::BackendInfo& info() const override { return backend_->info(); }
  std::optional<std::string> compile_log(const shader::PreparedSource& source) override {
    return backend_->compile_log(source);
  }

  void run(const runtime::Job& job) override {
    for (auto first = job.steps.begin(); first != job.steps.end();) {
      const bool pinned = is_pinned(*first);
      const auto last = std::ranges::find(first, job.steps.end(), !pinned, is_pinned);
      (pinned ? cpu() : *backend_).run({job.memories, {first, last}});
      first = last;
    }
  }

 private:
  Executor& cpu() {
    exec::CpuOptions options;
    if (const std::uint32_t size = info().target.limits.subgroup_size; size != 0) options.subgroup_size = size;
    if (!cpu_) cpu_ = cpu::make_cpu_backend(options);
    return *cpu_;
  }

  std::unique_ptr<Executor> backend_;
  std::unique_ptr<Executor> cpu_;
};

}  // namespace

std::unique_ptr<Executor> with_pinning(std::unique_ptr<Executor> backend) {
  return std::make_unique<Pinning>(std::move(backend));
}

}  // namespace glparity::api
