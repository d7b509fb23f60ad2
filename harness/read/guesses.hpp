#pragma once

#include "harness/data/uniforms.hpp"
#include "harness/read/draft.hpp"

namespace glparity::read {

/// Adds a setting for each uniform that `given` still misses, and for the counts and sizes in storage blocks. Each is
/// likely to keep the kernel inside its buffers and its builtins inside their domains.
void add_guesses(Draft& draft, const data::Uniforms& given);

/// Whether a uniform of this name is likely to hold a count or a size.
bool names_a_size(const std::string& name);

}  // namespace glparity::read
