#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/read/piglit/piglit_line.hpp"
#include "harness/read/piglit/piglit_textures.hpp"
#include "harness/shader/raster.hpp"

namespace glparity::piglit {

using Size = std::array<std::uint32_t, 2>;

/// The attributes that the words after `draw rect` give to a vertex shader.
std::vector<model::FixedAttribute> read_rectangle(Line& line, const Size& window, const Colour& colour);

/// How a probe says where it looks.
enum class Region : std::uint8_t { pixel, rectangle, all, relative_pixel, relative_rectangle };

/// Throws InputError if the pixels are not all inside the framebuffer.
shader::PixelBox read_region(Line& line, Region region, const Size& framebuffer);

}  // namespace glparity::piglit
