#pragma once

#include <string>

#include "harness/model/case.hpp"
#include "harness/model/result.hpp"
#include "harness/run/analysis.hpp"
#include "harness/runtime/executor.hpp"

// The causes that do not follow from comparing values. Each may overrule what the judge said.

namespace glparity::run {

/// The kernel is at fault only if glslang and the backend's compiler both refuse it.
model::Result judge_compile_error(const shader::CompileError& error, runtime::Executor& backend, model::Expect expect);

/// A finding that is no warning fails the case, whatever the values were.
void blame_findings(model::Result& result);

/// The backend changed the guard bytes beside a buffer.
void blame_stray_store(model::Result& result, const std::string& message, Analysis& analysis);

/// With findings turned off: looks for them after all, before a driver takes the blame.
void doubt_driver(model::Result& result, Analysis& analysis);

/// For a driver that silently ends long loops.
void blame_loop_budget(model::Result& result, const runtime::BackendInfo& backend, Analysis& analysis);

/// For a failure of work groups that cooperate, where a backend's sizes are the first suspects.
void note_limits(model::Result& result, const runtime::Job& job, const shader::Limits& limits);

}  // namespace glparity::run
