#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "harness/analysis/ranges/range_column.hpp"
#include "harness/analysis/ranges/range_state.hpp"
#include "harness/exec/machine.hpp"

namespace glparity::ranges {

/// Runs a dispatch on ranges, beside its plain values.
///
/// Where a condition could go either way, a lane takes both sides, and their values are joined where the sides meet.
/// The copy that follows the plain values is the real one; the others are ghosts. While a lane has ghosts, its stores
/// may or may not happen.
class Ranger : public exec::Machine {
 public:
  Ranger(const exec::CpuDispatch& dispatch, RangeState& state);

 protected:
  void begin_batch() override;
  void run_block(std::uint32_t block, const exec::Mask& lanes) override;
  bool split(std::uint32_t block, const exec::Mask& lanes, exec::Mask& yes, exec::Mask& no) override;
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, const exec::Mask& waiting) override;
  virtual void run_operation(const Operation& operation, exec::Chunks lanes);

  [[nodiscard]] references::Range range_at(std::uint32_t reg, numeric::Scalar type, std::size_t lane) const {
    const Ranges& ranges = ranges_[reg];
    return ranges.is_plain ? given(number_at(reg, type, lane)) : ranges.column.get(lane);
  }
  [[nodiscard]] references::Range operand_range(const Operation& operation, std::size_t i, std::size_t lane) const {
    return range_at(operation.operands[i], operand_type(operation, i), lane);
  }
  [[nodiscard]] bool is_real(std::uint32_t lane) const {
    return copies_[lane].count == 1 || copies_[lane].real_block == block_;
  }

 private:
  /// Most integers depend on no rounding: then the plain value is all there is, and no range is kept.
  struct Ranges {
    bool is_plain = true;
    bool is_converted = false;  ///< though it is plain, `column` has its value in all lanes, for `column_of`
    RangeColumn column;
  };
  struct Copies {
    std::uint32_t count = 1;
    std::uint32_t real_block = 0;  ///< where the real one is, while there are ghosts
    std::uint32_t ghost_turns = 0;
    std::uint32_t wild_until = 0;  ///< up to this block its ghosts may do anything: they are in a loop that was cut off
    std::uint32_t origin = 0;      ///< of the uncertain condition
  };

  [[nodiscard]] bool is_plain(std::uint32_t reg) const { return ranges_[reg].is_plain; }
  [[nodiscard]] bool is_uniform(std::uint32_t reg) const {
    return is_plain(reg) ? registers_[reg].is_uniform() : ranges_[reg].column.is_uniform();
  }
  [[nodiscard]] bool is_wild(std::uint32_t lane) const { return !is_real(lane) && block_ < copies_[lane].wild_until; }
  void set_is_plain(std::uint32_t reg, bool is_plain) {
    ranges_[reg].is_plain = is_plain;
    ranges_[reg].is_converted = false;
  }
  RangeColumn& make_varying(std::uint32_t reg);
  void make_uniform(std::uint32_t reg, const references::Range& range);

  // ranger_operations.cpp
  template <class Rule>
  void set_ranges(const Operation& operation, exec::Chunks lanes, Rule rule);
  const RangeColumn& column_of(const Operation& operation, std::size_t i, exec::Chunks lanes);
  exec::Chunks run_arithmetic(const Operation& operation, exec::Chunks lanes);
  void run_plain(const Operation& operation, exec::Chunks lanes);
  void run_comparison(const Operation& operation, exec::Chunks lanes);
  void run_compute(const Operation& operation, exec::Chunks lanes);
  void run_note(const Operation& operation, exec::Chunks lanes);
  references::Range required(const Operation& operation, std::uint32_t lane);
  void run_cancel(const Operation& operation, exec::Chunks lanes);
  void run_subgroup(const Operation& operation, exec::Chunks lanes);
  /// Moves the plain value of a ghost into its range. A certain integer is known by its plain value.
  void keep_inside(const Operation& operation, std::uint32_t lane, const references::Range& range);

  // ranger_memory.cpp
  [[nodiscard]] bool is_certain_access(const Operation& operation) const;
  template <class Visit>
  bool for_each_spot(const Operation& operation, std::uint32_t lane, Visit visit) const;
  [[nodiscard]] references::Range stored_range(std::uint32_t space, Shadow::Spot spot, std::uint8_t epoch) const;
  references::Range loaded(const Operation& operation, std::uint32_t lane) const;
  void run_load_ranges(const Operation& operation, exec::Chunks lanes);
  void run_store_ranges(const Operation& operation, exec::Chunks lanes);
  void run_atomic_ranges(const Operation& operation, exec::Chunks lanes);
  template <class Update>
  void write(const Operation& operation, std::uint32_t lane, Update update);
  void note_output(const ir::Instruction& instruction, const references::Range& range);

  // ranger.cpp
  void cut_off_ghosts(std::uint32_t block, exec::Mask& lanes);
  void merge(const Assignment& assignment, exec::Chunks lanes, exec::Chunks waiting);

  RangeState& state_;
  std::uint32_t first_origin_;
  std::vector<Ranges> ranges_;                           ///< by register
  std::deque<Shadow> own_shadows_;                       ///< of shared and local spaces
  std::vector<Shadow*> shadows_;                         ///< by space
  std::vector<std::pair<Shadow*, std::uint32_t>> racy_;  ///< with the origin
  std::vector<bool> is_computed_;                        ///< by value: more than a copy of an input or a constant
  std::vector<Copies> copies_;                           ///< by lane
  std::uint32_t ghosts_ = 0;
  std::uint32_t block_ = 0;
  std::uint8_t epoch_ = 1;
  exec::Mask irregular_, real_, overlap_, moved_;
};

}  // namespace glparity::ranges
