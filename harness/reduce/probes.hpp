#pragma once

// What the scripts for piglit's shader_runner and for VkRunner share.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "harness/reduce/reduce.hpp"

namespace glparity::reduce {

/// The comment that opens a script.
std::string heading(const model::Result& result);

/// Writes the line that compares the witness with a number, as in `>=`.
using Probe = std::function<std::string(std::string_view comparison, numeric::Number bound)>;

/// The lines that fail on the wrong value, which is at `offset` in the block.
std::string probes(const Reduced& reduced, const shader::Resource& block, std::uint64_t offset, const Probe& probe);

}  // namespace glparity::reduce
