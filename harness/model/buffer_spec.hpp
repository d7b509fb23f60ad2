#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/contents.hpp"
#include "harness/model/value.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/shader/image.hpp"

namespace glparity::model {

/// What makes a buffer an image. Whatever is unset comes from its first binding, or from its file.
struct ImageSpec {
  const shader::ImageFormat* format = nullptr;
  std::optional<shader::ImageDimension> dimension;
  std::vector<Value> size;  ///< one to three axes
  std::uint32_t levels = 1;
  shader::SamplerState sampler;
  bool mipmaps = false;  ///< the contents are those of level 0, and make the others
};

/// A buffer or an image. With neither `contents` nor `bytes` it is an output.
struct BufferSpec {
  std::string name;
  std::string type;            ///< of an element, as GLSL spells it; empty: the first binding gives the type
  std::optional<Value> count;  ///< array elements
  std::vector<Contents> contents;
  /// Instead of all the above: exactly these bytes, of any size. An image holds them as ImageFormat describes.
  std::optional<std::vector<std::byte>> bytes;
  std::optional<ImageSpec> image;
  int line = 0;
  std::string counted_member;  ///< the array that `count` was written for, if not for the buffer as a whole
  std::vector<runtime::Rounding> roundings;  ///< of `bytes`
};

/// What an expression and its library read beside the arguments. It is the same for every input.
struct Globals {
  Value::Table set;                 ///< uniforms, as in a dispatch
  std::vector<BufferSpec> buffers;  ///< each binds by its own name
  bool from_command_line = false;
};

}  // namespace glparity::model
