#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "harness/judge/facts.hpp"
#include "harness/run/suite.hpp"

namespace glparity::run {

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Throws std::system_error for the -1 of a failed call.
  explicit Descriptor(int descriptor);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return descriptor_; }

 private:
  int descriptor_;
};

/// Computes one result, in a worker process.
using Work = std::function<model::Result(std::size_t task, std::size_t part, const Link&)>;

struct Timeouts {
  double seconds = 300;
  bool fixed = false;  ///< the work cannot replace it
};

/// A forked process that does one part of the work at a time. It dies with this object, and with this process.
class Worker {
 public:
  Worker(const Work& work, Timeouts timeouts);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void start(std::size_t task, std::size_t part);
  /// Becomes readable when `poll` has something to do.
  [[nodiscard]] int channel() const { return channel_->get(); }
  [[nodiscard]] double seconds_left() const { return limit_ - elapsed(); }

  /// The result, once there is one; never blocks. Death is a `crash`, and a worker past its limit is killed for a
  /// `timeout`. A result that went wrong has in its log what the process printed.
  std::optional<model::Result> poll();
  /// The same, for a caller with nothing else to do: it blocks.
  model::Result wait();
  /// It has died, or a lost context may have spoiled its driver's state.
  [[nodiscard]] bool is_spent() const { return is_spent_; }
  /// The last that the running work has entered; null before the first.
  [[nodiscard]] const char* stage() const { return stage_->load(); }
  [[nodiscard]] double elapsed() const;

 private:
  std::optional<model::Result> take_reply();
  /// The result of work that did not get to its own.
  model::Result cut_short(judge::Complaint complaint);
  /// Kills the process if it still lives, and tells how it ended.
  std::string reap();
  std::string take_log();

  Timeouts timeouts_;
  Descriptor log_;
  std::optional<Descriptor> channel_;
  /// In a page that both processes share. After a fork, a string literal has the same address in both.
  std::shared_ptr<std::atomic<const char*>> stage_;
  pid_t pid_ = 0;
  std::string received_;
  std::chrono::steady_clock::time_point started_;
  double limit_ = 0;
  std::vector<analysis::Finding> announced_;
  bool is_spent_ = false;
};

}  // namespace glparity::run
