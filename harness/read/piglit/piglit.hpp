#pragma once

#include <filesystem>
#include <string_view>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"

namespace glparity::piglit {

/// The case of a piglit `.shader_test` file with this text. Throws InputError for a malformed one, and Unsupported,
/// naming the feature, for one that needs more than compute shaders, buffers and 2D textures.
model::Case read_piglit(std::string_view text, const std::filesystem::path& file,
                        const model::Overrides& overrides = {});

}  // namespace glparity::piglit
