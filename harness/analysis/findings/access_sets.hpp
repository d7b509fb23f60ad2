#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/analysis/zeroed_array.hpp"

namespace glparity::findings {

struct Access {
  static constexpr std::uint32_t last_moment = 0x7fffffff;

  std::uint32_t who;          ///< the invocation, counted from 1; 0 for none
  std::uint32_t moment : 31;  ///< stands for an instruction at a time
  bool has_more : 1;          ///< of the first in a set
};

/// A set of accesses for each word of a memory. Most hold one, and then nothing but that is touched.
class AccessSets {
 public:
  /// The second of a set is its latest. Those that it has pushed out follow it, from the latest on.
  struct Link {
    Access access;
    std::uint32_t next;
  };

  AccessSets() = default;
  explicit AccessSets(std::size_t words) : words_(words), first_(words), second_(words), older_(1) {}

  [[nodiscard]] bool exists() const { return first_.data() != nullptr; }
  [[nodiscard]] Access* firsts() const { return first_.data(); }
  /// Valid if the first `has_more`.
  [[nodiscard]] Link& second(std::size_t word) const { return second_[word]; }
  [[nodiscard]] const Link* after(const Link& link) const { return link.next == 0 ? nullptr : &older_[link.next]; }

  /// Keeps the second of a set, before it is overwritten.
  void push_out(Link& second) {
    if (older_.size() == most_older) return;
    older_.push_back(second);
    second.next = static_cast<std::uint32_t>(older_.size() - 1);
  }

  void clear() {
    if (!exists()) return;
    std::fill_n(first_.data(), words_, Access{});
    older_.resize(1);
  }

 private:
  /// 200 MB. Past this a set keeps what it has, and its latest.
  static constexpr std::size_t most_older = std::size_t{1} << 24;

  std::size_t words_ = 0;
  analysis::ZeroedArray<Access> first_;
  analysis::ZeroedArray<Link> second_;
  std::vector<Link> older_;
};

}  // namespace glparity::findings
