#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace glparity::base {

/// Keeps the most recently used values of a slow function. For a few dozen entries; safe to share between threads.
///
/// It remembers `capacity` keys, but holds only as many values as have proved useful. Most runs use each kernel for one
/// case, and are several percent faster if the next one can reuse its memory while that is still in the CPU's caches.
/// The price is that each step of growth makes one value a second time.
template <class Key, class Value>
class RecentCache {
 public:
  explicit RecentCache(std::size_t capacity) : capacity_(capacity) {}

  /// The value for `key`, from `make()` if it is not held.
  template <class Make>
  Value get(const Key& key, Make make) {
    const std::scoped_lock lock(mutex_);
    auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) {
      Entry made{key, make()};
      if (entries_.size() == capacity_) entries_.pop_back();
      found = entries_.insert(entries_.end(), std::move(made));
    } else {
      if (!found->value) found->value = make();
      held_ = std::max<std::size_t>(held_, found - entries_.begin() + 1);
    }
    std::rotate(entries_.begin(), found, found + 1);
    if (entries_.size() > held_) entries_[held_].value.reset();
    return *entries_.front().value;
  }

 private:
  struct Entry {
    Key key;
    std::optional<Value> value;
  };

  std::size_t capacity_;
  std::size_t held_ = 1;  ///< the entries beyond have no value
  std::mutex mutex_;
  std::vector<Entry> entries_;  ///< the latest first
};

}  // namespace glparity::base
