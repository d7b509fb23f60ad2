#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/findings/footprint.hpp"

namespace glparity::findings {

/// Whether two atomics leave the same in a word in either order, but for the rounding of a sum.
bool commute(const ir::AtomicUpdate& a, const ir::AtomicUpdate& b);

/// The parts of a job's memories whose final values may depend on the order in which invocations run.
///
/// Order enters where invocations have been seen to contest a word: with the result of an atomic, with what atomics
/// leave that do not commute, and with a race. From there it is followed through the code, by data and by control, and
/// so also into stores that this run happened not to make. Two runs that agree would prove nothing.
class OrderMarks {
 public:
  /// Call these for each step of the job, in order. `contested` is that of the dispatch's RaceLedger.
  void follow(const exec::CpuDispatch& dispatch, const std::set<const ir::Instruction*>& contested);
  void follow(const runtime::Transfer& transfer);

  /// Where order first enters, as the start of an `order-dependent` warning; nothing if it does not.
  [[nodiscard]] const std::optional<analysis::Finding>& entry() const { return entry_; }
  [[nodiscard]] bool any_in(std::size_t memory) const { return marks_.contains(memory); }
  [[nodiscard]] bool contains(std::size_t memory, std::uint64_t offset) const;

 private:
  std::map<std::size_t, std::set<Footprint>> marks_;  ///< by memory
  std::optional<analysis::Finding> entry_;
};

}  // namespace glparity::findings
