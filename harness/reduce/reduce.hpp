#pragma once

#include <optional>

#include "harness/run/trial.hpp"

namespace glparity::reduce {

/// One dispatch, with its memories as they are before it, that leaves a wrong value.
struct Reduced {
  runtime::Job job;  ///< of one direct launch
  judge::Witness witness;
  numeric::Number wrong;
};

/// Cuts a failure down to the dispatch and the work groups that go wrong, and clears the inputs that they do not use.
/// Each cut is kept only if the backend still returns the same wrong value. The outcome must have a witness.
/// Nothing if no dispatch writes the witness's buffer.
std::optional<Reduced> reduce(const run::Outcome& outcome, runtime::Executor& backend);

}  // namespace glparity::reduce
