#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <list>
#include <mutex>
#include <optional>

namespace glparity {

/// Keeps the most recently used values of a slow function. For a few dozen entries; safe to share between threads.
///
/// It remembers `capacity` keys, but holds only as many values as have proved useful. Most runs use each kernel for one
/// case, and are several percent faster if the next one can reuse its memory while that is still in the CPU's caches.
template <class Key, class Value>
class RecentCache {
 public:
  explicit RecentCache(std::size_t capacity) : capacity_(capacity) {}

  /// The value for `key`, from `make()` if it is not held.
  template <class Make>
  Value get(const Key& key, Make make) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) {
      entries_.push_front({key, make()});
    } else {
      if (!found->value) found->value = make();
      held_ = std::max<std::size_t>(held_, std::distance(entries_.begin(), found) + 1);
      entries_.splice(entries_.begin(), entries_, found);
    }
    if (entries_.size() > capacity_) entries_.pop_back();
    if (entries_.size() > held_) std::next(entries_.begin(), held_)->value.reset();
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
  std::list<Entry> entries_;
};

}  // namespace glparity
