#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "harness/glsl/image.hpp"

namespace glparity {

bool is_normalized(const ImageFormat& format);
/// The lowest and highest code of a channel of a format other than a float one.
std::pair<std::int64_t, std::int64_t> code_range(const ImageFormat& format, std::uint32_t channel);
/// The value nearest to a float that a channel of a float format holds.
Number nearest_in_channel(const ImageFormat& format, std::uint32_t channel, Number value);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// What a file says about the image that it holds.
struct ImageFile {
  std::vector<std::uint64_t> size;  ///< empty for raw bytes
  const ImageFormat* format = nullptr;
};
/// An array's axes are the image's from last to first, and then perhaps the channels.
ImageFile describe_image_file(const std::filesystem::path& path, std::size_t axes);

}  // namespace glparity
