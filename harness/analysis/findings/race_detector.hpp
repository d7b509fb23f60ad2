#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/zeroed_array.hpp"
#include "harness/exec/dispatch.hpp"

namespace glparity::findings {

/// Finds accesses to one word by two invocations, at least one of them writing, that nothing orders.
///
/// Within a work group `barrier()` orders them; in a buffer or image a write also needs `coherent` and a memory
/// barrier. Between groups only a memory barrier followed by an atomic, and an atomic on the other side, does.
class RaceDetector {
 public:
  RaceDetector(const exec::CpuDispatch& dispatch, analysis::FindingLog& log);

  /// False for a space that only one invocation sees, or that the launch never writes.
  [[nodiscard]] bool watches(std::uint32_t space) const { return histories_[space].writes != nullptr; }

  void begin_batch(const exec::Batch& batch);
  /// A barrier, subgroup barrier or fence.
  void synchronize(const ir::Instruction& instruction, exec::Chunks lanes);

  /// Announces the load, store or atomic of the following calls to `read` or `write`.
  void begin_access(const ir::Instruction& instruction, exec::Chunks lanes);

  /// A load or an atomic. `address` is that of an exec::Location.
  void read(std::uint32_t lane, std::uint32_t address) {
    check(history_->writes[address / exec::word_bytes], lane, address);
    std::array<Access, 2>& earlier = history_->reads[address / exec::word_bytes];
    if (history_->has_atomics) check_reads(earlier, lane, address);
    earlier[earlier[0].who == 0 || is_before(earlier[0], lane) ? 0 : 1] = {first_who_ + lane, moment_};
  }

  /// Many invocations may store the same value: `changes` says that this one differs from the last.
  void write(std::uint32_t lane, std::uint32_t address, bool changes) {
    if (changes) check(history_->writes[address / exec::word_bytes], lane, address);
    if (history_->reads != nullptr) check_reads(history_->reads[address / exec::word_bytes], lane, address);
    history_->writes[address / exec::word_bytes] = {first_who_ + lane, moment_};
  }

 private:
  struct Access {
    std::uint32_t who;     ///< the invocation, counted from 1; 0 for none
    std::uint32_t moment;  ///< index into `moments_`
  };
  /// An instruction at a time. Time starts anew with each batch, and moves at each barrier or fence.
  struct Moment {
    const ir::Instruction* instruction;
    std::uint32_t time;
  };
  /// Two reads are enough: if they are by different invocations, one of them is not by the next writer.
  struct History {
    Access* writes = nullptr;
    std::array<Access, 2>* reads = nullptr;
    bool has_atomics = false;
  };
  struct HistoryStorage {
    analysis::ZeroedArray<Access> writes;
    analysis::ZeroedArray<std::array<Access, 2>> reads;
    std::size_t words = 0;
    bool is_shared = false;
    bool is_read = false;
    bool is_written = false;
    bool has_atomics = false;
  };
  /// When a group last did these; 0 for never.
  struct Group {
    std::uint32_t barrier = 0;
    std::uint32_t barrier_site = 0;
    std::array<std::uint32_t, 3> fences{};  ///< for shared memory, buffers and images
    bool has_acquired = false;
  };

  /// True if the earlier access has certainly been executed before what `lane` does now.
  [[nodiscard]] bool is_before(Access earlier, std::uint32_t lane) const {
    const std::uint32_t other = earlier.who - first_who_;
    if (other == lane) return true;
    if (other >= lanes_ || group_of_[other] != group_of_[lane]) return false;
    const std::uint32_t time = moments_[earlier.moment].time;
    return time < groups_[group_of_[lane]].barrier || (time < subgroup_barriers_[lane] && in_one_subgroup(other, lane));
  }
  void check(Access earlier, std::uint32_t lane, std::uint32_t address) {
    if (earlier.who == 0 || earlier.who == first_who_ + lane || (barrier_suffices_ && is_before(earlier, lane))) return;
    examine(earlier, lane, address);
  }
  void check_reads(const std::array<Access, 2>& earlier, std::uint32_t lane, std::uint32_t address) {
    for (const Access& access : earlier) {
      if (access.who != 0 && conflicts(*moments_[access.moment].instruction)) check(access, lane, address);
    }
  }
  [[nodiscard]] bool conflicts(const ir::Instruction& earlier) const;
  [[nodiscard]] bool in_one_subgroup(std::uint32_t a, std::uint32_t b) const;
  [[nodiscard]] std::size_t fence_index(std::uint32_t space) const;
  void examine(Access earlier, std::uint32_t lane, std::uint32_t address);
  void report(Access earlier, std::uint32_t lane, std::uint32_t address, std::string_view advice);

  const exec::CpuDispatch& dispatch_;
  const ir::Code& code_;
  analysis::FindingLog& log_;
  std::map<std::size_t, HistoryStorage> storage_;  ///< spaces that are bound to one memory share theirs
  std::vector<History> histories_;                 ///< by space
  std::vector<Moment> moments_;
  std::map<std::pair<const ir::Instruction*, std::uint32_t>, std::uint32_t> known_moments_;
  std::vector<std::uint32_t> group_of_;           ///< by lane
  std::vector<std::uint32_t> subgroup_barriers_;  ///< by lane
  std::vector<Group> groups_;
  std::map<std::uint64_t, std::uint32_t> releases_;  ///< by group: the time of a fence that an atomic has followed
  std::uint64_t first_group_ = 0;
  std::uint32_t first_who_ = 1;
  std::uint32_t lanes_ = 0;
  std::uint32_t time_ = 0;

  const ir::Instruction* instruction_ = nullptr;
  const History* history_ = nullptr;
  std::uint32_t moment_ = 0;
  bool barrier_suffices_ = false;
};

}  // namespace glparity::findings
