#pragma once

#include <functional>

#include "harness/model/plan.hpp"
#include "harness/read/draft.hpp"

namespace glparity::plan {

/// Runs the draft's kernel, and grows the buffers and images that it overruns by more than a few elements. `plan_draft`
/// plans the draft as it then is, with buffer i in memory i. Gives the last plan, with a warning for each that grew.
model::Plan grow_to_fit(read::Draft& draft, const shader::Limits& limits,
                        const std::function<model::Plan()>& plan_draft);

}  // namespace glparity::plan
