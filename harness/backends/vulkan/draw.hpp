#pragma once

#include <optional>

#include "harness/backends/vulkan/bindings.hpp"

namespace glparity::vulkan {

/// Draws the rectangle of a fragment shader, with `vertex` on its corners unless that is null; or runs a vertex shader
/// alone. Gives a store that went outside a buffer.
std::optional<runtime::StrayStore> draw(const runtime::Job& job, const runtime::Launch& launch,
                                        const runtime::Launch* vertex, const std::shared_ptr<Device>& device,
                                        const shader::Limits& limits);

}  // namespace glparity::vulkan
