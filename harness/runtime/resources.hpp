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

}  // namespace glparity::runtime
