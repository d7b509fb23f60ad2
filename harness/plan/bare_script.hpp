#pragma once

#include <functional>

#include "harness/data/scope.hpp"
#include "harness/model/case.hpp"
#include "harness/read/draft.hpp"

namespace glparity::plan {

/// For so many invocations, with the user's settings, and with guesses if the kernel asks for them.
read::Draft draft_of(const model::BareKernel& bare, std::uint64_t invocations, const data::Scope& scope,
                     const shader::Target& target);

/// The script, whose first step must be the draft's dispatch, with its size, uniforms, inputs and outputs.
model::Script with_draft(model::Script script, const read::Draft& draft);

using ScriptPlanner = std::function<model::Plan(const model::Script&)>;

/// With buffers and images of the sizes that the kernel needs, and a note of what was made up.
model::Plan plan_bare_kernel(const model::BareKernel& bare, const data::Scope& scope, const shader::Target& target,
                             const ScriptPlanner& plan_script);

}  // namespace glparity::plan
