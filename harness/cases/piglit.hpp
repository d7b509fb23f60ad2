#pragma once

#include <filesystem>
#include <string_view>

#include "harness/cases/load.hpp"

namespace glparity {

/// The case of a piglit `.shader_test` file with this text. Throws InputError for a malformed one, and Unsupported,
/// naming the feature, for one that needs more than compute shaders, buffers and 2D textures.
Case read_piglit(std::string_view text, const std::filesystem::path& file, const Overrides& overrides = {});

}  // namespace glparity
