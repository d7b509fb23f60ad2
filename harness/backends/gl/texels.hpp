#pragma once

#include <epoxy/gl.h>

#include <cstddef>
#include <span>
#include <vector>

#include "harness/backends/driver/texels.hpp"
#include "harness/shader/image.hpp"

namespace glparity::gl {

/// How GL names an image format, and the layout of `pack_texels`.
struct TexelFormat {
  GLenum internal;
  GLenum channels;
  GLenum type;
};

TexelFormat texel_format(const shader::ImageFormat& format);
}  // namespace glparity::gl
