#pragma once

#include <cstddef>
#include <span>

#include "harness/shader/image.hpp"

namespace glparity::data {

/// Fills each level of an image after the first with the means of the texels that it covers in the one before.
void generate_mipmaps(const shader::ImageShape& shape, std::span<std::byte> bytes);

}  // namespace glparity::data
