#pragma once

#include <array>
#include <cstdint>

namespace glparity::shader {

/// The pixels from `x`, `y` up to, but without, `x_end`, `y_end`.
struct PixelBox {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t x_end = 0;
  std::uint32_t y_end = 0;

  [[nodiscard]] bool contains(std::uint32_t column, std::uint32_t row) const {
    return column >= x && column < x_end && row >= y && row < y_end;
  }
};

/// Where the rectangle of a draw lies. `cpu` reads it from a memory, so that all draws of a shader share their code.
///
/// Its corners 0 to 3 are a triangle strip, and have the coordinates (s, t) = (0, 0), (1, 0), (0, 1) and (1, 1).
struct Raster {
  PixelBox pixels;
  /// For s and for t: the factors of a pixel's column and row, and what is added.
  std::array<std::array<double, 3>, 2> planes{};
  std::array<float, 4> depths{0.5F, 0.5F, 0.5F, 0.5F};  ///< by corner
  float inverse_w = 1;
  float error_by_size = 0;   ///< of an interpolated value, as a share of its largest corner
  float error_by_slope = 0;  ///< and of the distance between its least and its largest
  std::uint32_t height = 0;  ///< of the target
  std::uint32_t is_front_facing = 1;
  std::uint32_t unused = 0;  ///< so that no byte is padding
};

}  // namespace glparity::shader
