#pragma once

#include <cstdint>
#include <vector>

#include "harness/exec/domain.hpp"

namespace glparity::exec {

/// The control flow of a dispatch's batches, on one thread. All lanes of a batch take each operation together, so a
/// barrier costs nothing.
///
/// Each block has a mask of the lanes that wait for it, and the first block with any runs next. So lanes that part at a
/// branch meet again where its sides do, and those that leave a loop wait until the last one has.
class Scheduler final {
 public:
  /// Both must outlive it.
  Scheduler(const CpuDispatch& dispatch, Domain& domain);

  /// These throw LimitExceeded if the loops of a batch pass the budget.
  void run_batch(std::uint64_t index);
  void run_all();
  void run_all_backwards();

 private:
  void send(std::uint32_t block, std::size_t edge, Mask& lanes);
  void charge_turn(std::uint32_t block, const Mask& lanes);

  const CpuDispatch& dispatch_;
  const std::vector<ir::Block>& blocks_;
  Domain& domain_;
  std::vector<Mask> waiting_;  ///< by block
  Mask running_;
  Partition sides_;
  Mask missing_;  ///< for `unite`
  std::uint64_t turns_ = 0;
};

}  // namespace glparity::exec
