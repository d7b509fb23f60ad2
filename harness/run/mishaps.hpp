#pragma once

#include <functional>
#include <memory>

#include "harness/judge/facts.hpp"
#include "harness/model/case.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::run {

/// Calls `work`, and adds a complaint if it throws for a kernel that does not compile, a limit or a driver's error.
/// Returns the source that did not compile, if that was it. InputError and Unsupported pass through.
std::shared_ptr<const shader::PreparedSource> catch_mishaps(const std::function<void()>& work,
                                                            runtime::Executor& backend, model::Expect expect,
                                                            judge::Facts& facts);

/// For a failure of work groups that cooperate, where a backend's sizes are the first suspects.
void note_limits(model::Result& result, const runtime::Job& job, const shader::Limits& limits);

}  // namespace glparity::run
