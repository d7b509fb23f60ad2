#pragma once

#include <filesystem>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"

namespace glparity::read {

/// The case for a kernel that comes without one.
model::Case read_bare_kernel(const std::filesystem::path& file, const model::Overrides& overrides);

}  // namespace glparity::read
