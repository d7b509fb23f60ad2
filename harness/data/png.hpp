#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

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

}  // namespace glparity::data
