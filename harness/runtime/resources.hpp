#pragma once

#include <string>
#include <vector>

#include "harness/shader/module.hpp"

// A kernel's resources, as cases and twins see them.

namespace glparity::runtime {

bool is_image(const shader::Resource& resource);
bool holds_uniforms(const shader::Resource& resource);

/// The names that bind a resource, the one that a case would best use first.
std::vector<std::string> names_of(const shader::Resource& resource);

/// What a block holds: its only member, or else the structure of all members.
const shader::Type& payload_type(const shader::Resource& block);

/// The name of the vertex shader's output that feeds an input of a fragment shader: its own, but for `gl_Color`.
std::string vertex_output_for(const shader::Resource& input);

/// Whether the planner gives it its memory, and no case: a fragment shader's raster and inputs, and what feeds those.
bool is_internal(const shader::Resource& resource, shader::Stage stage, bool feeds_next = false);

/// Storage blocks with the same explicit `binding`, which on a driver see one buffer. Those of a generated kernel are
/// numbered without regard to its library, and share nothing with it.
inline bool are_aliases(const shader::Resource& a, const shader::Resource& b) {
  return a.kind == shader::Resource::Kind::storage_block && b.kind == a.kind && a.binding >= 0 &&
         a.binding == b.binding && a.descriptor == b.descriptor && !a.name.starts_with("glparity_") &&
         !b.name.starts_with("glparity_");
}

}  // namespace glparity::runtime
