#pragma once

// The formulas of instructions that other compilers write, and that GLSL has no builtin for. Null for any other.

#include <cstdint>

#include "harness/front/spirv/program.hpp"
#include "references/builtins.hpp"

namespace glparity::spirv {

const references::Builtin* core_beyond_glsl(spv::Op op);
/// By its number in GLSL.std.450.
const references::Builtin* extended_beyond_glsl(std::uint32_t opcode);

}  // namespace glparity::spirv
