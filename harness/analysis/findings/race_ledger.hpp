#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/findings/access_sets.hpp"
#include "harness/analysis/findings/happens_before.hpp"
#include "harness/analysis/findings/late_atomics.hpp"

namespace glparity::findings {

/// What an access is, as far as races go.
enum class Role : std::uint8_t { store, atomic, load, retry_load };
inline constexpr std::array roles{Role::store, Role::atomic, Role::load, Role::retry_load};

/// For each word of a memory, the accesses in each role that a later one may have to be ordered after.
struct History {
  std::array<AccessSets, roles.size()> sets;

  AccessSets& operator[](Role role) { return sets.at(static_cast<std::size_t>(role)); }
};

/// What the batches of one dispatch share in the search for races: what its code does to each memory, and the history
/// of the buffers and images. A copy shares that history, for a slice that keeps to words of its own.
class RaceLedger {
 public:
  /// An instruction at a time of its batch.
  struct Moment {
    const ir::Instruction* instruction;
    std::uint32_t time;
  };

  /// `dispatch` must outlive it. `known` are the findings of other runs.
  RaceLedger(const exec::CpuDispatch& dispatch, std::span<const analysis::Finding> known);

  /// Whether another run has reported a race at this access.
  [[nodiscard]] bool is_known_to_race(const ir::Instruction& access) const { return known_to_race_.contains(&access); }

  [[nodiscard]] Role role_of(const ir::Instruction& access) const;
  [[nodiscard]] MemoryKind kind_of(std::uint32_t space) const;
  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
  /// Whether atomics can tell one invocation what another has completed.
  [[nodiscard]] bool hands_over() const { return hands_over_; }
  /// Whether more than barrier() orders invocations, so that two accesses cannot stand for all others to a word.
  [[nodiscard]] bool needs_whole_sets() const { return hands_over_ || has_subgroup_barriers_; }

  [[nodiscard]] bool barrier_orders_shared() const;

  /// Forgets all accesses to buffers and images, and gives their memory back.
  void start_history();
  /// That of a buffer or image. Null if nothing in it can race, and the order of its atomics cannot show.
  History* resource_history(std::uint32_t space);
  /// The same for one batch's copies of a shared space; it has no sets in that case.
  [[nodiscard]] History make_shared_history(std::uint32_t space) const;
  [[nodiscard]] bool has_atomics(std::uint32_t space) const;
  /// Whether every access to the memory of that space is.
  [[nodiscard]] bool is_all_coherent(std::uint32_t space) const { return usages_.at(memory_key(space)).is_coherent; }
  [[nodiscard]] bool is_coherent(const ir::Instruction& access) const;
  /// Equal for the spaces that are bound to one memory.
  [[nodiscard]] std::uint32_t memory_key(std::uint32_t space) const;
  Releases& releases() { return releases_; }
  LateAtomics& late_atomics() { return late_atomics_; }

  std::uint32_t number_of(const ir::Instruction& instruction, std::uint32_t time);
  [[nodiscard]] const Moment& moment(Access access) const { return moments_[access.moment]; }
  /// Valid until the next call of `number_of`.
  [[nodiscard]] const Moment* moments() const { return moments_.data(); }

  /// The atomics that met another on one word in an open order, and both sides of each race.
  std::set<const ir::Instruction*>& contested() { return contested_; }

 private:
  struct Usage {
    std::array<bool, roles.size()> has{};
    const ir::AtomicUpdate* update = nullptr;  ///< one of its atomics
    bool order_shows = false;                  ///< their results are used, or they do not commute
    bool is_coherent = true;
    std::size_t words = 0;
    std::shared_ptr<History> history;  ///< of a resource

    [[nodiscard]] bool needs(Role role) const;
    [[nodiscard]] bool may_race() const;
    [[nodiscard]] History make_history() const;
  };

  void note_access(const ir::Instruction& instruction);
  void choose_channels(const std::set<Channel>& fenced, bool has_acquires);

  const exec::CpuDispatch& dispatch_;
  const ir::Code& code_;
  std::set<const ir::Instruction*> retry_reads_;
  std::set<const ir::Instruction*> known_to_race_;
  std::map<std::uint32_t, Usage> usages_;  ///< by memory key
  std::set<std::uint32_t> accessed_spaces_;
  std::vector<Channel> channels_;
  bool hands_over_ = false;
  bool has_subgroup_barriers_ = false;
  Releases releases_;
  LateAtomics late_atomics_;
  std::vector<Moment> moments_;
  std::map<std::pair<const ir::Instruction*, std::uint32_t>, std::uint32_t> known_moments_;
  std::set<const ir::Instruction*> contested_;
};

/// Whether accesses in these roles race unless something orders them.
bool conflict(Role a, Role b);

}  // namespace glparity::findings
