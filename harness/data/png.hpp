#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>
#include "harness/shader/image.hpp"

namespace glparity::data {

/// The samples of a PNG file as they are stored, without gamma correction, the first row first.
struct PngImage {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool deep = false;                ///< the file has 16 bits a sample
  std::vector<std::uint16_t> rgba;  ///< 65535 is 1; grey fills red, green and blue, and a missing alpha is 1
};

/// Throws InputError.
PngImage read_png(const std::filesystem::path& path);

/// Writes level 0 of an image in 8 bits, the first row first and the layers one below another. Floats are clamped to
/// 0 to 1, integers to 0 to 255, and one channel is grey. Throws InputError.
void write_png(const std::filesystem::path& path, const shader::ImageShape& shape, std::span<const std::byte> texels);

}  // namespace glparity::data
