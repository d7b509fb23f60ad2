#pragma once

// In SPIR-V the instruction says whether an integer has a sign, and a small one wraps at its own width.

#include <functional>
#include <optional>

#include "harness/front/spirv/program.hpp"
#include "references/builtins.hpp"

namespace glparity::spirv {

/// The type as which an instruction reads an operand that is declared as `type`.
numeric::Scalar with_sign_for(spv::Op op, numeric::Scalar type);
/// The same, also for an extended instruction.
numeric::Scalar with_sign_for(const Instruction& instruction, numeric::Scalar type);
bool cares_for_sign(const Instruction& instruction);

/// An integer as one of that type, in the type that holds it. A float or a bool stays as it is.
references::Term wrapped_to(numeric::Scalar type, references::Term x);
references::Term reinterpreted(references::Term x, numeric::Scalar from, numeric::Scalar to);

/// The bits of some scalars as scalars of another type, which may have another size.
references::Terms recut(const references::Terms& terms, numeric::Scalar from, numeric::Scalar to);

/// OpSDot and its like. Nothing for another instruction.
std::optional<references::Terms> integer_dot(const Program& program, const Instruction& instruction,
                                             const std::function<references::Terms(Id)>& terms_of);

}  // namespace glparity::spirv
