#pragma once

// Texels as GL and Vulkan keep them.

#include <cstddef>
#include <span>
#include <vector>

#include "harness/shader/image.hpp"

namespace glparity::driver {

bool is_signed(const shader::ImageFormat& format);

std::size_t texel_bytes(const shader::ImageFormat& format);

/// From the host's word for each channel to the device's bits, and back.
std::vector<std::byte> pack_texels(const shader::ImageFormat& format, std::span<const std::byte> host);
void unpack_texels(const shader::ImageFormat& format, std::span<const std::byte> packed, std::span<std::byte> host);

}  // namespace glparity::driver
