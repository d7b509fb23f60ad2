#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/result.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::validate {

/// How the faults that were planted in one case's kernel fared.
struct FaultScore {
  model::Result clean;              ///< without a fault
  bool fixed_flags_clean = false;   ///< the fixed tolerance fails the correct kernel
  std::uint64_t changed = 0;        ///< faults that change the output
  std::uint64_t caught = 0;         ///< those of them that fail
  std::uint64_t fixed_caught = 0;   ///< and that the fixed tolerance fails
  std::vector<std::string> misses;  ///< one line each
};

/// Plants each fault in the copy of the case's first kernel that `backend` gets; the analysis sees the correct one.
/// The fixed tolerance is the usual rival: floats within 1e-4 of `cpu`, and integers equal.
FaultScore try_faults(const model::Case& test, runtime::Executor& backend);

}  // namespace glparity::validate
