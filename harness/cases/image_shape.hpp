#pragma once

#include "harness/cases/scope.hpp"
#include "harness/glsl/module.hpp"

namespace glparity {

/// The shape of an image, completed from its file and from its first binding, which may be null.
ImageShape image_shape(const BufferSpec& image, const Resource* first_binding, const Scope& scope);

/// Throws InputError if `resource` cannot see an image of this shape.
void check_image_binding(const std::string& name, const ImageShape& shape, const Resource& resource, const Scope& scope,
                         int line);

}  // namespace glparity
