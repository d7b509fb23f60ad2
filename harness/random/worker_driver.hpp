#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "harness/random/driver.hpp"
#include "harness/run/worker.hpp"

namespace glparity::random {

/// A backend in a process of its own, which is replaced when it dies or hangs. That process only runs kernels, so
/// whoever shrinks a crash loses nothing by it. This process must have started no driver.
class WorkerDriver final : public Driver {
 public:
  /// Called in the worker.
  using Open = std::function<std::unique_ptr<runtime::Executor>()>;

  /// Throws Unsupported if the backend is not there, and DriverError if it cannot be opened.
  WorkerDriver(Open open, double timeout);

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }
  std::optional<Failure> run(const std::string& text, const runtime::Job& job) override;
  void set_impatient(bool is_impatient) override { is_impatient_ = is_impatient; }
  bool has_bug(std::string_view name) override;

 private:
  enum class Task : std::uint8_t { describe, run, judge_file };

  model::Result ask(Task task, std::string_view message);
  /// In the worker.
  model::Result work(Task task, double timeout, const run::Link& link);

  Open open_;
  double timeout_;
  double slowest_ = 0;  ///< the most seconds that a kernel took
  bool is_impatient_ = false;
  run::Descriptor mailbox_;  ///< a file in memory, for what goes with a task and with its result
  std::unique_ptr<run::Worker> worker_;
  std::size_t served_ = 0;
  runtime::BackendInfo info_;
  std::map<std::string, bool, std::less<>> bugs_;
  std::unique_ptr<runtime::Executor> backend_;  ///< only in the worker
};

}  // namespace glparity::random
