#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/model/case.hpp"
#include "harness/read/piglit/piglit_line.hpp"

namespace glparity::piglit {

/// Plays the lines of `[test]` against a model of GL's state. `program` has the shaders, and nothing else.
model::PiglitTest read_commands(std::span<Line> lines, const model::Dispatch& program,
                                const std::array<std::uint32_t, 2>& window);

}  // namespace glparity::piglit
