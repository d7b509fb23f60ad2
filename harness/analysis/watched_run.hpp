#pragma once

#include <cstdint>
#include <vector>

#include "harness/exec/machine.hpp"

namespace glparity::analysis {

/// Looks at some values of a plain run, whose code has the notes that findings need.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// By value of the dispatch's code: whether `see` is to get it. That must last for the dispatch.
  virtual const std::vector<bool>& begin(const exec::CpuDispatch& dispatch) = 0;
  /// The operation has just run, and its operands are still there.
  virtual void see(const exec::Machine& machine, const exec::Operation& operation, exec::Chunks lanes) = 0;
  /// The block has run, and ends in a condition.
  virtual void see_branch(const exec::Machine& /*machine*/, std::uint32_t /*block*/, exec::Chunks /*lanes*/) {}
};

/// Leaves `job` unchanged. Throws as `cpu` does.
void run_watched(const runtime::Job& job, const exec::CpuOptions& options, Watcher& watcher);

}  // namespace glparity::analysis
