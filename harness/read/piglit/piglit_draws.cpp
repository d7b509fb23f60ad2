#include "harness/read/piglit/piglit_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/read/piglit/piglit_line.hpp"
#include "harness/read/piglit/piglit_textures.hpp"
#include "harness/shader/raster.hpp"

namespace glparity::piglit {

namespace {

/// x, y, width and height. piglit keeps them as floats.
std::array<float, 4> read_box(Line& line) {
  std::array<float, 4> box{};
  for (float& number : box) number = static_cast<float>(line.real("x, y, a width and a height"));
  return box;
}

model::FixedAttribute across(const char* name, const std::array<float, 4>& box) {
  return {name, {box[0], box[1], 0, 1}, {box[0] + box[2], box[1] + box[3], 0, 1}};
}

}  // namespace

std::vector<model::FixedAttribute> read_rectangle(Line& line, const Size& window, const Colour& colour) {
  const bool is_in_pixels = line.accept("ortho");
  const bool has_texture = line.accept("tex");
  std::array<float, 4> box = read_box(line);
  for (std::size_t i = 0; is_in_pixels && i < 4; ++i)
    box.at(i) = static_cast<float>((2.0 * (box.at(i) / static_cast<float>(window.at(i % 2)))) - (i < 2 ? 1 : 0));
  const std::array<float, 4> texture = has_texture ? read_box(line) : std::array<float, 4>{};
  return {across("", box),
          across("gl_Vertex", box),
          across("piglit_vertex", box),
          across("gl_MultiTexCoord0", texture),
          across("piglit_texcoord", texture),
          {"gl_Color", colour, colour}};
}

shader::PixelBox read_region(Line& line, Region region, const Size& framebuffer) {
  if (region == Region::all) return {0, 0, framebuffer[0], framebuffer[1]};
  const bool is_relative = region == Region::relative_pixel || region == Region::relative_rectangle;
  const bool is_pixel = region == Region::pixel || region == Region::relative_pixel;
  std::array<std::uint32_t, 4> box{0, 0, 1, 1};
  for (std::size_t i = 0; i < (is_pixel ? 2U : 4U); ++i) {
    const char* const what = std::array{"x", "y", "a width", "a height"}.at(i);
    if (!is_relative) {
      box.at(i) = line.natural(what);
      continue;
    }
    const double share = line.real(what);
    if (!(share >= 0 && share <= 1)) line.fail("a relative probe takes numbers from 0 to 1");
    const std::uint32_t size = framebuffer.at(i % 2);
    box.at(i) = std::min(static_cast<std::uint32_t>(static_cast<float>(share) * static_cast<float>(size)),
                         is_pixel ? size - 1 : size);
  }
  if (box[0] + box[2] > framebuffer[0] || box[1] + box[3] > framebuffer[1])
    line.fail(fmt::format("the pixel lies outside the framebuffer of {} x {}", framebuffer[0], framebuffer[1]));
  if (box[2] == 0 || box[3] == 0) line.fail("the probe covers no pixel");
  return {box[0], box[1], box[0] + box[2], box[1] + box[3]};
}

}  // namespace glparity::piglit
