#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/findings/race_ledger.hpp"
#include "harness/exec/machine.hpp"
#include "harness/exec/schedule.hpp"
#include "harness/exec/touches.hpp"

namespace glparity::findings {

using exec::Touch;

/// Finds, for one batch, accesses to one word by two invocations, at least one of them writing, that nothing orders.
///
/// barrier() orders shared memory (GLSL 4.60, 8.16), and any read before a write. All else has to be complete, as
/// HappensBefore tells; and a write reaches another invocation only through `coherent` variables (4.10).
class RaceDetector {
 public:
  /// All three must outlive it.
  RaceDetector(exec::Machine& plain, RaceLedger& ledger, analysis::FindingLog& log);

  void begin_batch(const exec::Batch& batch);
  /// A barrier, subgroup barrier or fence.
  void synchronize(const ir::Instruction& instruction, exec::Chunks lanes);

  /// False for a space in which nothing can race. Its loads and stores then need no `touches`.
  [[nodiscard]] bool watches(std::uint32_t space) const { return histories_[space] != nullptr; }
  /// Follows a load that has run.
  void watch_load(const exec::Operation& operation, std::span<const Touch> touches);
  // These two carry the operation out themselves, and put `touches` into the order in which it took effect.
  void run_store(const exec::Operation& operation, exec::Chunks lanes, std::span<Touch> touches);
  void run_atomic(const exec::Operation& operation, exec::Chunks lanes, std::span<Touch> touches);

 private:
  /// One role's sets, as the current instruction sees them.
  struct View {
    AccessSets* sets = nullptr;
    Access* firsts = nullptr;
    Role role = Role::store;
    /// By group: its own accesses before this time need no closer look.
    const std::uint32_t* ordered_times = nullptr;
    std::uint32_t subgroup_time = 0;  ///< the same for each subgroup
  };
  /// The lane that makes an access.
  struct Lane {
    std::uint32_t index;
    std::uint32_t who;
    std::uint32_t group;
    std::uint32_t group_who;  ///< of its group's first lane
    std::uint32_t group_lanes;
    std::uint32_t subgroup_lanes;
    const RaceLedger::Moment* moments;

    /// To another of its group, or to one of a later group.
    void move_on_to(std::uint32_t other) {
      who += other - std::exchange(index, other);
      for (; who - group_who >= group_lanes; group_who += group_lanes) ++group;
    }
    [[nodiscard]] bool is_in_group(Access access) const { return access.who - group_who < group_lanes; }
    /// Whether it made that access itself, or its group did before its entry in `times`.
    [[nodiscard]] bool follows(Access access, const std::uint32_t* times) const {
      return access.who == who || (is_in_group(access) && moments[access.moment].time < times[group]);
    }
    [[nodiscard]] bool follows(Access access, const View& view) const {
      if (access.who == who) return true;
      if (!is_in_group(access)) return false;
      const std::uint32_t time = moments[access.moment].time;
      return time < view.ordered_times[group] ||
             (time < view.subgroup_time && ((access.who - group_who) ^ (who - group_who)) < subgroup_lanes);
    }
  };
  enum class Order : std::uint8_t { kept, open, no_fence, not_coherent };

  /// False if its memory has no history.
  bool begin_access(const ir::Instruction& instruction);
  [[nodiscard]] View view_of(History& history, Role role) const;
  [[nodiscard]] Releases& releases();
  [[nodiscard]] std::uint64_t release_key(std::uint32_t word) const { return (memory_key_ << 32) | word; }

  [[nodiscard]] Lane lane_of(std::uint32_t lane) const;
  void check(const View& view, const Lane& lane, std::uint32_t word);
  void record(const View& own, const Lane& lane, std::uint32_t word);
  void record_atomic(const Lane& lane, std::uint32_t word, bool acquires);
  void examine(const View& view, std::uint32_t lane, std::uint32_t word);
  [[nodiscard]] Order order_of(Access earlier, Role role, std::uint32_t lane) const;
  [[nodiscard]] bool only_warns(Order order) const;
  [[nodiscard]] std::string_view advice_on(Order order, Access earlier, std::uint32_t lane) const;
  void report(Order order, Access earlier, std::uint32_t lane, std::uint32_t word);

  exec::Machine& plain_;
  const exec::CpuDispatch& dispatch_;
  const ir::Code& code_;
  RaceLedger& ledger_;
  analysis::FindingLog& log_;
  HappensBefore happens_before_;
  exec::Schedule schedule_;
  std::deque<History> shared_histories_;
  Releases shared_releases_;
  std::vector<History*> histories_;           ///< by space; null for one that is not watched
  std::vector<std::uint32_t> barrier_sites_;  ///< by group: of its last barrier()
  std::vector<std::uint32_t> never_;          ///< a time of 0 for each group
  std::uint32_t first_who_ = 1;

  // Of the current access.
  const ir::Instruction* instruction_ = nullptr;
  MemoryKind kind_ = MemoryKind::shared;
  std::uint64_t memory_key_ = 0;
  std::uint32_t moment_ = 0;
  View own_;
  std::vector<View> rivals_;  ///< in the order of `roles`
  bool is_contested_ = false;
};

}  // namespace glparity::findings
