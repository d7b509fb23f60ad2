#pragma once

#include "harness/model/figures.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::timing {

/// Times a job, which it leaves unchanged, for about `seconds` but at least five times. Each run starts from the job's
/// own contents. Throws as Executor::run does.
model::BenchFigures time_job(const runtime::Job& job, runtime::Executor& backend, double seconds);

}  // namespace glparity::timing
