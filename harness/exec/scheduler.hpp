#pragma once

#include <cstdint>
#include <vector>

#include "harness/exec/domain.hpp"
#include "harness/exec/standstill.hpp"

namespace glparity::exec {

/// Adds `more` to `lanes`, with `missing` as room to work in.
void unite(Mask& lanes, Chunks more, Mask& missing);

/// The control flow of a dispatch's batches, on one thread. All lanes of a batch take each operation together, so a
/// barrier costs nothing.
///
/// Each block has a mask of the lanes that wait for it, and the first block with any runs next. So lanes that part at a
/// branch meet again where its sides do, and those that leave a loop wait until the last one has.
class Scheduler final {
 public:
  /// Both must outlive it.
  Scheduler(const CpuDispatch& dispatch, Domain& domain);

  /// These throw LimitExceeded if the loops of a batch pass the budget, or are sure to.
  void run_batch(std::uint64_t index);
  void run_all();

  // The steps of `run_batch`, for a caller that has other lanes run in between.
  void begin_batch(std::uint64_t index);
  [[nodiscard]] bool is_done() const { return block_ == waiting_.size(); }
  /// The block that is next, and its lanes.
  [[nodiscard]] std::uint32_t block() const { return block_; }
  [[nodiscard]] Chunks lanes() const { return waiting_[block_]; }
  /// Once the domain has run that block, sends its lanes along the edges.
  void leave_block();

  [[nodiscard]] Mask unfinished_lanes() const;
  /// Gives `lanes` up, wherever they are, to a scheduler of their own.
  Scheduler split(Chunks lanes);

 private:
  void find_block();
  void send(std::uint32_t block, std::size_t edge, Mask& lanes);
  void charge_turn(std::uint32_t block, const Mask& lanes);

  const CpuDispatch& dispatch_;
  const std::vector<ir::Block>& blocks_;
  Domain& domain_;
  const Machine* steering_;
  Standstill standstill_;
  std::vector<Mask> waiting_;  ///< by block
  std::uint32_t block_ = 0;
  Mask running_;
  Partition sides_;
  Mask missing_;  ///< for `unite`
  std::uint64_t turns_ = 0;
};

}  // namespace glparity::exec
