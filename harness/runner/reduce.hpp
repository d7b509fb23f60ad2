#pragma once

#include <optional>

#include "harness/runner/trial.hpp"

namespace glparity {

/// One dispatch, with its memories as they are before it, that leaves a wrong value.
struct Reduced {
  Job job;  ///< of one direct launch
  Witness witness;
  Number wrong;
};

/// Cuts a failure down to the dispatch and the work groups that go wrong, and clears the inputs that they do not use.
/// Each cut is kept only if the backend still returns the same wrong value. The outcome must have a witness.
/// Nothing if no dispatch writes the witness's buffer.
std::optional<Reduced> reduce(const Outcome& outcome, Executor& backend);

}  // namespace glparity
