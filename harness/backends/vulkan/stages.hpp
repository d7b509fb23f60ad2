#pragma once

#include <vector>

#include "harness/backends/vulkan/program.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::vulkan {

/// What a vertex shader reads from a buffer, with an element for each vertex.
struct Attribute {
  std::uint32_t location;
  const shader::Type* array;
  const runtime::Binding* from;
};

/// What a fragment shader writes to an image.
struct Color {
  std::uint32_t location;
  std::uint32_t channels;
  const runtime::Binding* to;
};

/// The shaders of a draw, with a location for each input and output.
struct Stages {
  /// As for `draw`. A fragment shader without a vertex shader gets one that hands on the values at its corners.
  Stages(const runtime::Launch& launch, const runtime::Launch* vertex);

  std::vector<Program::Shader> shaders;
  std::vector<const runtime::Launch*> launches;  ///< as for Bindings
  std::vector<Attribute> attributes;
  std::vector<Color> colors;
  std::size_t vertex_bytes = 0;  ///< that transform feedback captures
};

}  // namespace glparity::vulkan
