#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "harness/analysis/ranges/range_state.hpp"
#include "harness/analysis/ranges/rule_context.hpp"
#include "harness/analysis/slices.hpp"

namespace glparity::ranges {

/// Loads, stores and atomics on ranges, with a Shadow for each space.
///
/// A write that certainly happens, at one certain place, replaces the range there. Any other is a weak update, which
/// joins the new range with the old one at each place that it may reach.
class MemoryRules {
 public:
  MemoryRules(const RuleContext& context, RangeState& state, Observations& seen, const analysis::Slice& slice);

  void begin_batch();
  void barrier() { epoch_ = seen_.next_epoch(); }

  void load(const exec::Operation& operation, exec::Chunks lanes);
  void forget(std::uint32_t space, exec::Chunks lanes);
  void store(const exec::Operation& operation, exec::Chunks lanes);
  void atomic(const ir::AtomicUpdate& update, const exec::Operation& operation, exec::Chunks lanes);

 private:
  void scan_code();
  [[nodiscard]] Shadow& shadow_of(const exec::Operation& operation) const {
    return *shadows_[operation.address->space];
  }
  [[nodiscard]] bool is_in(ir::Space::Kind kind, const exec::Operation& operation) const {
    return code_.spaces[operation.address->space].kind == kind;
  }
  /// Other slices may write the same memory.
  [[nodiscard]] bool is_contested(const exec::Operation& operation) const {
    return slice_.contests(operation.address->space);
  }

  /// Lists and claims the first granule of each lane that is inside. For an access at certain places.
  std::span<const exec::Touch> touch(const exec::Operation& operation, exec::Chunks enabled);
  /// Whether so many lanes of an access are worth going through PackedBlocks, and can.
  [[nodiscard]] bool suits_packing(const exec::Operation& operation, std::size_t lanes) const;
  [[nodiscard]] bool is_certain_access(const exec::Operation& operation) const;
  [[nodiscard]] references::Range enabled_range(const exec::Operation& operation, std::uint32_t lane) const;
  /// Visits the places that a lane may access; false if they are too many to know.
  template <class Visit>
  bool for_each_location(const exec::Operation& operation, std::uint32_t lane, Visit visit) const;
  [[nodiscard]] references::Range stored_range(const exec::Operation& operation, exec::Location at,
                                               std::uint8_t epoch) const;
  [[nodiscard]] references::Range loaded_range(const exec::Operation& operation, std::uint32_t lane) const;
  [[nodiscard]] references::Range updated_range(const ir::AtomicUpdate& update, const exec::Operation& operation,
                                                std::uint32_t lane, exec::Location at) const;
  /// Writes `range_at(location)` to each place that a lane may write.
  template <class RangeAt>
  void write(const exec::Operation& operation, std::uint32_t lane, RangeAt range_at);
  void note_output(const exec::Operation& operation, const references::Range& range);

  RuleContext context_;
  Observations& seen_;
  analysis::Slice slice_;  ///< without owners if the dispatch runs as a whole
  const ir::Code& code_;
  std::deque<Shadow> own_shadows_;  ///< of the shared and local spaces
  std::deque<Shadow> table_shadows_;
  std::vector<Shadow*> shadows_;   ///< by space
  std::vector<bool> is_computed_;  ///< by value: more than a copy of an input or a constant
  std::uint8_t epoch_ = 1;
  exec::Partition enabled_;
  std::vector<exec::Touch> touch_room_;
  std::vector<PackedBlock> packed_;  ///< for all lanes of a batch
  exec::Mask left_;
  exec::Mask pending_atomics_;  ///< lanes whose plain atomic has yet to run
};

}  // namespace glparity::ranges
