#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "harness/shader/image.hpp"

namespace glparity::data {

bool is_normalized(const shader::ImageFormat& format);
/// The lowest and highest code of a channel of a format other than a float one.
std::pair<std::int64_t, std::int64_t> code_range(const shader::ImageFormat& format, std::uint32_t channel);
/// The value nearest to a float that a channel of a float format holds.
numeric::Number nearest_in_channel(const shader::ImageFormat& format, std::uint32_t channel, numeric::Number value);

/// Its neighbour on the other side of the float; nothing where the channel has none.
std::optional<float> other_in_channel(const shader::ImageFormat& format, std::uint32_t channel, float value);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// What a file says about the image that it holds.
struct ImageFile {
  std::vector<std::uint64_t> size;  ///< empty for raw bytes
  const shader::ImageFormat* format = nullptr;
};
/// An array's axes are the image's from last to first, and then perhaps the channels.
ImageFile describe_image_file(const std::filesystem::path& path, std::size_t axes);

}  // namespace glparity::data
