#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <vector>

namespace glparity::base {

/// Keeps the `capacity` most recently used values of a slow function. For a few dozen entries; safe to share between
/// threads.
template <class Key, class Value>
class RecentCache {
 public:
  explicit RecentCache(std::size_t capacity) : capacity_(capacity) {}

  /// The value for `key`, from `make()` if it is not held. Others may use the cache while `make` runs, so two threads
  /// may both make a value; both then get the one that was ready first.
  template <class Make>
  Value get(const Key& key, Make make) {
    {
      const std::scoped_lock lock(mutex_);
      if (move_to_front(key)) return entries_.front().value;
    }
    Value made = make();
    const std::scoped_lock lock(mutex_);
    if (move_to_front(key)) return entries_.front().value;
    entries_.insert(entries_.begin(), Entry{key, made});
    if (entries_.size() > capacity_) entries_.pop_back();
    return made;
  }

 private:
  struct Entry {
    Key key;
    Value value;
  };

  /// False if there is no entry for `key`.
  bool move_to_front(const Key& key) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) return false;
    std::rotate(entries_.begin(), found, found + 1);
    return true;
  }

  std::size_t capacity_;
  std::mutex mutex_;
  std::vector<Entry> entries_;  ///< the latest first
};

}  // namespace glparity::base
