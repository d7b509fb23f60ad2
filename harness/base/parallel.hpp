#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <memory>
#include <utility>

/// All threading, on oneTBB. No result may depend on how many threads there are.
namespace glparity::base {

/// Calls `work` for each index below `count`, on up to so many threads; with 0, one for each core. Lower indices start
/// first. Of the exceptions, that of the lowest index is thrown, and higher ones may then not have run.
void for_each_index(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

/// Runs tasks on all cores while the caller goes on, or waits for a device.
class Background {
 public:
  Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  /// Waits for all tasks, so it must be declared after what they use.
  ~Background();

  template <class Task>
  auto start(Task task) {
    auto packaged = std::make_shared<std::packaged_task<decltype(task())()>>(std::move(task));
    auto result = packaged->get_future();
    enqueue([packaged] { (*packaged)(); });
    return result;
  }

 private:
  struct Pool;
  void enqueue(std::function<void()> task);

  std::unique_ptr<Pool> pool_;
};

/// Ends the idle threads, which the child of a `fork` would believe it still had. They start again when needed.
void end_threads();

}  // namespace glparity::base
