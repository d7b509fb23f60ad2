#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "harness/front/glsl/syntax_tree.hpp"
#include "harness/shader/module.hpp"

namespace glparity::glsl {

/// Fills in the module's local size, shared memory and resources.
void reflect(const SyntaxTree& tree, shader::Module& module);

/// Where a uniform or buffer variable lives.
struct ResourcePlace {
  std::size_t resource = 0;
  std::size_t count = 1;              ///< of resources, for an array of blocks, images or samplers
  std::optional<std::size_t> member;  ///< for a loose uniform or an atomic counter
};

/// Nothing for other variables, and for kinds of image that have no resource.
std::optional<ResourcePlace> find_resource(std::span<const shader::Resource> resources,
                                           const glslang::TIntermSymbol& symbol);

}  // namespace glparity::glsl
