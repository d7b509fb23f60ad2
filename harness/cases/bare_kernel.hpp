#pragma once

#include <filesystem>

#include "harness/cases/load.hpp"

namespace glparity {

/// The case for a kernel that comes without one. Its buffers wait for `with_bare_buffers`.
Case read_bare_kernel(const std::filesystem::path& file, const Overrides& overrides);

/// The same case with a size for its dispatch, seeded inputs, and outputs.
Case with_bare_buffers(Case test, const Target& target);

}  // namespace glparity
