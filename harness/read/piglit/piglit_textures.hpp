#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/read/piglit/piglit_line.hpp"
#include "harness/shader/image.hpp"
#include "harness/shader/raster.hpp"

namespace glparity::piglit {

using Colour = std::array<double, 4>;

struct Texels {
  shader::ImageShape shape;
  std::vector<std::byte> bytes;
};

/// The format that `GL_RGBA8` or the like names. Throws Unsupported for one that is no image format.
const shader::ImageFormat& read_format(Line& line);
Colour read_colour(Line& line, std::size_t channels = 4);

/// Each reads the arguments after the unit of its `texture` command.
Texels read_rgbw_texture(Line& line);
Texels read_integer_texture(Line& line);
Texels read_miptree_texture(Line& line);

/// Level 0 of `shape`, all in one colour.
std::vector<std::byte> solid_texels(const shader::ImageShape& shape, const Colour& colour);

/// A probe of the framebuffer.
struct ColourProbe {
  bool is_rectangle = false;
  shader::PixelBox pixels;
  std::size_t channels = 4;
  Colour colour{};
  Colour tolerance{};

  /// As probes of an image, which lack their names: one, or one for each channel if the tolerances differ.
  [[nodiscard]] std::vector<model::Probe> of(const shader::ImageShape& shape) const;
};

}  // namespace glparity::piglit
