#pragma once

#include "harness/runtime/job.hpp"

namespace glparity::plan {

/// Gives each fragment shader of a job, whose memories must have their contents, its pixels, its groups and its raster.
/// A vertex shader before it is run on `cpu` for that. Throws Unsupported if its corners need a general rasteriser.
void place_rectangles(runtime::Job& job);

}  // namespace glparity::plan
