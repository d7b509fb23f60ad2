#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace glparity::sweeps {

/// A thread that takes one task at a time. Starting a thread for each of thousands would cost more than some take.
template <class Result>
class Lane {
 public:
  /// The previous task must have been finished.
  template <class Task>
  void start(Task task) {
    const std::scoped_lock lock(mutex_);
    task_ = std::packaged_task<Result()>(std::move(task));
    result_ = task_.get_future();
    posted_.notify_one();
  }

  [[nodiscard]] bool is_busy() const { return result_.valid(); }
  /// Waits for the task, and gives what it returned or threw.
  Result finish() { return result_.get(); }

 private:
  void serve(const std::stop_token& stop) {
    for (std::unique_lock lock(mutex_); posted_.wait(lock, stop, [this] { return task_.valid(); }); lock.lock()) {
      std::packaged_task<Result()> task = std::move(task_);
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::packaged_task<Result()> task_;
  std::future<Result> result_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace glparity::sweeps
