#pragma once

#include "harness/data/scope.hpp"
#include "harness/model/case.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::plan {

/// The whole target of a fragment shader whose images are bound. Throws InputError if they cannot be drawn to together.
runtime::Drawing drawing_of(const model::Dispatch& dispatch, const runtime::Launch& fragment, const data::Scope& scope);

/// Adds to the job the memories that only the stages of one draw see: the attributes that have no buffer, the inputs of
/// the fragment shader, and its raster. `vertex` may be null.
void connect_stages(const model::Dispatch& dispatch, runtime::Launch* vertex, runtime::Launch& fragment,
                    const data::Scope& scope, runtime::Job& job);

}  // namespace glparity::plan
