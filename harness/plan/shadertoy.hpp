#pragma once

#include "harness/data/uniforms.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::plan {

/// Gives the uniforms of a `mainImage` the values of one second into the animation. Sizes come from the launch's
/// drawing and textures, as far as it has them.
void set_shadertoy_uniforms(const runtime::Launch& launch, data::Uniforms& uniforms);

}  // namespace glparity::plan
