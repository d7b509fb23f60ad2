#pragma once

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// The module of a program, without its source: its local size, shared memory and resources, and what it does with
/// them. Throws Unsupported for a resource that glparity cannot bind.
shader::Module reflect(std::unique_ptr<Program> program);

}  // namespace glparity::spirv
