#pragma once

#include <epoxy/gl.h>

#include <cstddef>
#include <span>
#include <vector>

#include "harness/shader/image.hpp"

namespace glparity::gl {

/// How GL names an image format, and the layout of `pack_texels`.
struct TexelFormat {
  GLenum internal;
  GLenum channels;
  GLenum type;
};

TexelFormat texel_format(const shader::ImageFormat& format);
std::size_t texel_bytes(const shader::ImageFormat& format);

/// From the host's word for each channel to the device's bits, and back.
std::vector<std::byte> pack_texels(const shader::ImageFormat& format, std::span<const std::byte> host);
void unpack_texels(const shader::ImageFormat& format, std::span<const std::byte> packed, std::span<std::byte> host);

}  // namespace glparity::gl
