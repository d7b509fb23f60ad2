#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <mutex>
#include <utility>

namespace glparity {

/// Keeps the most recently used values of a slow function. For a few dozen entries; safe to share between threads.
template <class Key, class Value>
class RecentCache {
 public:
  explicit RecentCache(std::size_t capacity) : capacity_(capacity) {}

  /// The value for `key`, from `make()` if it is not kept.
  template <class Make>
  Value get(const Key& key, Make make) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &std::pair<Key, Value>::first);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.emplace_front(key, make());
      if (entries_.size() > capacity_) entries_.pop_back();
    }
    return entries_.front().second;
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::list<std::pair<Key, Value>> entries_;
};

}  // namespace glparity
