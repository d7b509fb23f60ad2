#pragma once

#include "harness/model/figures.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity {

/// Times a job, which it leaves unchanged, for about `seconds` but at least five times. Each run starts from the job's
/// own contents. Throws as Executor::run does.
BenchFigures time_job(const Job& job, Executor& backend, double seconds);

}  // namespace glparity
