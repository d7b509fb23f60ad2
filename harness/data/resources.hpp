#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/shader/module.hpp"

namespace glparity::data {

/// "storage block `Samples`".
std::string describe(const shader::Resource& resource);

/// The indices of the resources that have this name.
std::vector<std::size_t> resources_named(const shader::Module& module, std::string_view name);
/// The index of the one resource that has this name. Throws InputError if there is none, or more.
std::size_t resource_named(const shader::Module& module, std::string_view name, const Scope& scope, int line);

/// Where in a block its `payload_type` lies.
model::View payload_of(const shader::Resource& block);

}  // namespace glparity::data
