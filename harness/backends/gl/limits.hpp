#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "harness/backends/driver/limits.hpp"
#include "harness/backends/gl/context.hpp"
#include "harness/shader/module.hpp"

namespace glparity::gl {

/// The limits of the current context. A subgroup size that only a kernel can see is left 0.
shader::Limits query_limits(const Context& context);

std::uint64_t query_limit(GLenum limit);

using driver::require_within;

void require_group_count(const std::array<std::uint32_t, 3>& groups, const shader::Limits& limits);
void require_variable_local_size(const std::array<std::uint32_t, 3>& size);
void require_extent(const shader::ImageShape& shape);

/// Throws Unsupported if a kernel has more resources, or higher bindings, than the current context.
void require_resources(const shader::Module& module);

}  // namespace glparity::gl
