#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::analysis {

/// The furthest access past the end of a buffer's last array, or of one axis of an image.
struct Overrun {
  std::size_t memory = 0;
  std::uint32_t axis = 0;
  std::uint64_t index = 0;
  std::uint64_t length = 0;  ///< as the kernel saw it, in the elements that `index` counts
  Finding place;             ///< an `out-of-bounds` whose message is the name of the invocation
};

/// Runs a job of one launch on plain values. No size would help an index below 0, so those are left out. Of a kernel
/// that runs very long, or that `cpu` cannot run, it gives what it has seen by then. Recent results are cached.
std::vector<Overrun> find_overruns(const runtime::Job& job, const shader::Limits& limits);

}  // namespace glparity::analysis
