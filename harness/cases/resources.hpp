#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/cases/scope.hpp"
#include "harness/glsl/module.hpp"

namespace glparity {

bool is_image(const Resource& resource);
/// "storage block `Samples`".
std::string describe(const Resource& resource);

/// The names that bind a resource, the one that a case would best use first.
std::vector<std::string> names_of(const Resource& resource);
/// The indices of the resources that have this name.
std::vector<std::size_t> resources_named(const Module& module, std::string_view name);
/// The index of the one resource that has this name. Throws InputError if there is none, or more.
std::size_t resource_named(const Module& module, std::string_view name, const Scope& scope, int line);

/// What a block holds, as a case sees it: its only member, or else the structure of all members.
View payload_of(const Resource& block);

}  // namespace glparity
