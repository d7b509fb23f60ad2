#pragma once

#include <memory>

#include "harness/backends/gl/program.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::gl {

/// The program for a launch, and for the vertex shader that feeds it, if any.
Stages stages_of(const runtime::Launch& launch, const runtime::Launch* vertex);

/// Makes the draw call of a vertex or fragment shader, whose program is in use and has its other resources. Its outputs
/// go to their memories. Throws Unsupported for a target that the context cannot draw to.
void draw(const runtime::Job& job, const runtime::Launch& launch, const runtime::Launch* vertex, const Program& program,
          const std::shared_ptr<Context>& context);

}  // namespace glparity::gl
