#pragma once

#include <csignal>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "harness/run/worker.hpp"

namespace glparity::run {

/// Parts of one task that go to the same worker, one after another, so that they can share what it has computed.
struct Assignment {
  std::size_t task = 0;
  std::deque<std::size_t> parts;
};

/// Runs work in long-lived processes. A worker that dies or hangs costs one result, and is replaced.
///
/// It forks, so create it before this process starts threads or EGL. While it exists, SIGINT, SIGTERM and SIGHUP do
/// not end the process: they end `run`.
class WorkerPool {
 public:
  /// Returns true to have that part run once more.
  using Receive = std::function<bool(std::size_t task, std::size_t part, model::Result result)>;
  /// Hears about once a second of the part that has run longest, if that is some seconds and it has named its stage.
  using Watch = std::function<void(std::size_t task, std::size_t part, const char* stage, double seconds)>;

  WorkerPool(Work work, std::size_t workers, Timeouts timeouts);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  /// Runs assignments until `next` has no more. Returns the signal that interrupted it, or 0.
  int run(const std::function<std::optional<Assignment>()>& next, const Receive& receive, const Watch& watch = {});

 private:
  struct Slot {
    std::unique_ptr<Worker> worker;
    Assignment assignment;  ///< its first part is running
    std::size_t served = 0;
  };

  void start_part(Slot& slot);
  void collect(Slot& slot, const Receive& receive);
  void show_longest(const Watch& watch) const;
  int wait();

  Work work_;
  Timeouts timeouts_;
  std::vector<Slot> slots_;
  sigset_t old_mask_{};
  Descriptor signals_;
};

}  // namespace glparity::run
