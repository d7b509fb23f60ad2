#pragma once

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// Adds the inputs and outputs of a vertex or fragment shader to its resources, and to the program's `ports`. A
/// fragment shader's last resource is its raster.
void reflect_ports(Program& program, shader::Module& module);

}  // namespace glparity::spirv
