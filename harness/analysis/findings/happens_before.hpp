#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "harness/analysis/findings/lazy_clock.hpp"
#include "harness/exec/dispatch.hpp"

namespace glparity::findings {

/// What a memory barrier tells apart.
enum class MemoryKind : std::uint8_t { shared, buffer, image };

/// What the memory barriers of one kind and scope tell other invocations.
struct Channel {
  MemoryKind kind;
  ir::Scope scope;

  friend auto operator<=>(const Channel&, const Channel&) = default;
};

/// The channels that `fence` uses, whether or not the kernel has memory of their kinds.
std::vector<Channel> channels_of(const ir::Fence& fence);

/// What the atomics on each word pass on to those that read it.
class Releases {
 public:
  /// That of one channel, for the invocations of one subgroup or group, or for all.
  LazyClock& at(std::uint64_t word, std::size_t channel, std::uint64_t audience) {
    return clocks_[{word, channel, audience}];
  }
  [[nodiscard]] LazyClock find(std::uint64_t word, std::size_t channel, std::uint64_t audience) const {
    const auto found = clocks_.find({word, channel, audience});
    return found == clocks_.end() ? LazyClock() : found->second;
  }
  /// After a plain store, no atomic reads what was released.
  void forget(std::uint64_t word) {
    clocks_.erase(clocks_.lower_bound({word, 0, 0}), clocks_.lower_bound({word + 1, 0, 0}));
  }
  void clear() { clocks_.clear(); }

 private:
  std::map<std::tuple<std::uint64_t, std::size_t, std::uint64_t>, LazyClock> clocks_;
};

/// For each invocation of a batch, which accesses of the others it knows to be complete.
///
/// By GLSL 4.60, 8.17, a memory barrier waits "for the completion of all reads and writes previously performed by the
/// caller that access selected variable types". A store is then visible to a "future" access, which is one for which "a
/// happens-before relation can be established", and after groupMemoryBarrier() only in the same work group. So:
///
/// - A memory barrier completes its caller's earlier accesses to its kinds of memory, for the invocations in its scope.
///   It does the same for those that the caller knows to be complete in a narrower scope.
/// - barrier() tells each invocation of the group what the others know (8.16), and subgroupBarrier() of the subgroup.
/// - An atomic leaves what its caller knows in its word. One whose result is used learns all that is there.
///
/// The text asks for no memory barrier after that second atomic, and so neither does this.
class HappensBefore {
 public:
  /// Both must outlive it. `channels` are sorted; memory barriers have no effect on any other. Only with `hands_over`
  /// may `release` and `acquire` be called.
  HappensBefore(const exec::CpuDispatch& dispatch, const std::vector<Channel>& channels, bool hands_over);

  void begin_batch(const exec::Batch& batch);

  /// It starts anew with each batch, and moves at each barrier of any kind.
  [[nodiscard]] std::uint32_t time() const { return time_; }
  /// By group of the batch: when it last passed barrier().
  [[nodiscard]] const std::uint32_t* barrier_times() const { return barrier_times_.data(); }
  /// By group of the batch: all of it knows that all its accesses before this time are complete.
  [[nodiscard]] const std::uint32_t* settled_times(MemoryKind kind) const {
    return settled_times_.at(static_cast<std::size_t>(kind)).data();
  }

  /// The same for every subgroup.
  [[nodiscard]] std::uint32_t subgroup_settled_time(MemoryKind kind) const {
    return subgroup_settled_times_.at(static_cast<std::size_t>(kind));
  }

  void fence(const ir::Fence& fence, exec::Chunks lanes);
  void barrier(exec::Chunks lanes);
  void subgroup_barrier(exec::Chunks lanes);
  void release(std::uint32_t lane, Releases& releases, std::uint64_t word);
  void acquire(std::uint32_t lane, const Releases& releases, std::uint64_t word);

  /// Whether `lane` knows that what an invocation of the dispatch did at a time is complete.
  [[nodiscard]] bool knows(std::uint32_t lane, std::uint64_t invocation, std::uint32_t time, MemoryKind kind,
                           bool is_read) const;

 private:
  /// A channel, by lane.
  struct Knowledge {
    std::vector<std::uint32_t> fence_times;  ///< of its own last memory barrier
    std::vector<LazyClock> clocks;           ///< of the others
    bool has_news = false;                   ///< in those two, since the last barrier() of all lanes
    /// Where no clock has to pass it on, a memory barrier of all lanes is only this one time.
    std::uint32_t common_time = 0;
    bool has_common_time = false;
  };

  // A clock has two keys for a group as a whole, and then one for each of its invocations.
  [[nodiscard]] std::uint64_t accesses_key(std::uint64_t group) const { return group * group_keys_; }
  [[nodiscard]] std::uint64_t reads_key(std::uint64_t group) const { return accesses_key(group) + 1; }
  [[nodiscard]] std::uint64_t key_of(std::uint64_t invocation) const {
    return accesses_key(invocation / dispatch_.group_lanes) + VectorClock::run_length +
           (invocation % dispatch_.group_lanes);
  }
  [[nodiscard]] std::uint64_t audience_of(std::uint32_t lane, ir::Scope scope) const;

  [[nodiscard]] bool is_all(exec::Chunks lanes) const;
  void widen(std::size_t channel, exec::Chunks lanes);
  void meet_in_subgroups(std::size_t channel, exec::Chunks lanes, bool all);
  /// Lets `members_`, which are of one group, share what they know.
  void meet(std::size_t channel);

  const exec::CpuDispatch& dispatch_;
  const std::vector<Channel>& channels_;
  bool hands_over_;
  std::uint64_t group_keys_;
  exec::Batch batch_;
  std::uint32_t time_ = 0;
  std::vector<Knowledge> knowledge_;  ///< by channel
  std::vector<std::uint32_t> barrier_times_;
  std::array<std::vector<std::uint32_t>, 3> settled_times_;
  std::array<std::uint32_t, 3> subgroup_settled_times_{};
  std::vector<std::uint32_t> members_;
};

}  // namespace glparity::findings
