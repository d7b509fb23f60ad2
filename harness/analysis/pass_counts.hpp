#pragma once

#include <array>

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "harness/analysis/coverage.hpp"
#include "harness/exec/dispatch.hpp"
#include "harness/exec/lanes.hpp"

namespace glparity::analysis {

/// How many invocations have taken each edge of one program.
struct EdgeCounts {
  std::shared_ptr<const shader::Module> module;
  std::shared_ptr<const exec::Program> program;
  std::vector<std::array<std::uint64_t, 2>> taken;  ///< by block
  std::uint64_t started = 0;

  void begin(const exec::Batch& batch) { started += batch.lanes; }
  void take(std::uint32_t block, std::size_t edge, exec::Chunks lanes) {
    taken[block][edge] += exec::count_lanes(lanes);
  }
  /// Of the same program.
  void add(const EdgeCounts& more);
};

/// Counts the edges of all dispatches of a run, and turns them into lines and branches of the source.
class PassCounts {
 public:
  /// It stays valid as long as this does.
  EdgeCounts& of(const exec::CpuDispatch& dispatch);
  /// Without the text that the harness wrote itself, as around a function case.
  [[nodiscard]] Coverage coverage() const;

 private:
  std::deque<EdgeCounts> programs_;
};

}  // namespace glparity::analysis
