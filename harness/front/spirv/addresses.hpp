#pragma once

// Buffer references. A member of a uniform block or of the push constants that holds an address stands for a buffer,
// which a case binds by that member's name.

#include <optional>

#include "harness/front/spirv/program.hpp"
#include "harness/ir/place.hpp"

namespace glparity::spirv {

class Values;

/// Adds a resource for each such member, and fills in the program's `referents`. Throws Unsupported for an address
/// that comes from anywhere else.
void reflect_addresses(Program& program, shader::Module& module);

/// What `cpu` reads through a pointer to such a member, in place of its bytes; nothing for any other pointer.
std::optional<references::Terms> address_at(Values& values, Id pointer);

/// What an address that is followed points to.
ir::Place referent_of(Values& values, Id address);

}  // namespace glparity::spirv
