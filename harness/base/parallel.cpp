#include "harness/base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace glparity::base {
namespace {

std::atomic<bool>& has_threads() {
  static std::atomic<bool> started = false;
  return started;
}

}  // namespace

void for_each_index(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
  if (count <= 1 || threads == 1) {
    for (std::size_t index = 0; index < count; ++index) work(index);
    return;
  }
  has_threads() = true;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> end = count;
  std::mutex mutex;
  std::exception_ptr error;
  const auto take_indices = [&] {
    for (std::size_t index = next++; index < end; index = next++) {
      try {
        work(index);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        if (index > end) return;
        end = index;
        error = std::current_exception();
      }
    }
  };
  const std::size_t takers =
      std::min<std::size_t>(count, threads != 0 ? threads : tbb::this_task_arena::max_concurrency());
  // While it waits, the caller must not pick up unrelated work: it may hold a lock.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group group;
    for (std::size_t i = 1; i < takers; ++i) group.run(take_indices);
    group.run_and_wait(take_indices);
  });
  if (error) std::rethrow_exception(error);
}

struct Background::Pool {
  int cores = tbb::this_task_arena::max_concurrency();
  /// oneTBB counts on the caller to take a share, which this one does not.
  tbb::global_control one_more{tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(cores) + 1};
  tbb::task_arena arena{cores, 0};
  tbb::task_group tasks;
};

Background::Background() : pool_(std::make_unique<Pool>()) { has_threads() = true; }

Background::~Background() {
  pool_->arena.execute([this] { pool_->tasks.wait(); });
}

void Background::enqueue(std::function<void()> task) { pool_->arena.enqueue(pool_->tasks.defer(std::move(task))); }

void end_threads() {
  if (!has_threads().exchange(false)) return;
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  // If some are still at work they stay, and the child does all by itself.
  tbb::finalize(scheduler, std::nothrow);
}

}  // namespace glparity::base
