#pragma once

#include "harness/analysis/simulated/scope.hpp"

namespace glparity::simulated {

/// Does to a kernel, with all its notes, what the compiler of a simulated driver does. Two kinds of note are left, for
/// `effects_of`: a `Narrow` rounds to 16 bits, and an `Either` gives a value between its operands.
void compile(ir::Code& code, Scope& scope);

/// Whether the driver rounds the result to 16 bits in the operation itself, so that it needs no `Narrow`.
bool computes_in_half(const ir::Instruction& instruction, Scope& scope);

}  // namespace glparity::simulated
