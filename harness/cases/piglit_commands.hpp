#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "harness/cases/piglit_line.hpp"
#include "harness/model/case.hpp"

namespace glparity::piglit {

/// Plays the lines of `[test]` against a model of GL's state, which gives `test` its buffers, steps and expectation.
void read_commands(std::span<Line> lines, const std::shared_ptr<const KernelSource>& kernel,
                   const std::array<std::uint32_t, 2>& window, Case& test);

}  // namespace glparity::piglit
