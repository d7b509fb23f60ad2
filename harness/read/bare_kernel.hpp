#pragma once

#include <filesystem>

#include "harness/read/load.hpp"

namespace glparity::read {

/// The case for a kernel that comes without one. Its buffers wait for `with_bare_buffers`.
model::Case read_bare_kernel(const std::filesystem::path& file, const Overrides& overrides);

/// The same case with a size for its dispatch, seeded inputs, and outputs.
model::Case with_bare_buffers(model::Case test, const shader::Target& target);

}  // namespace glparity::read
