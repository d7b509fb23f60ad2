#pragma once

#include <memory>

#include "harness/backends/gl/context.hpp"
#include "harness/backends/gl/program.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::gl {

/// Carries out a job in the current context, and waits for it. Throws as Executor::run does.
/// Returns the seconds that the steps took: with `device_timer` by a timer query, else by the wall clock.
double run_job(const runtime::Job& job, const std::shared_ptr<Context>& context, const shader::Limits& limits,
               ProgramCache& programs, bool device_timer);

}  // namespace glparity::gl
