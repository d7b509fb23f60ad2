#pragma once

#include "harness/data/scope.hpp"
#include "harness/shader/module.hpp"

namespace glparity::plan {

/// The shape of an image, completed from its file and from its first binding, which may be null.
shader::ImageShape image_shape(const model::BufferSpec& image, const shader::Resource* first_binding,
                               const data::Scope& scope);

/// Throws InputError if `resource` cannot see an image of this shape.
void check_image_binding(const std::string& name, const shader::ImageShape& shape, const shader::Resource& resource,
                         const data::Scope& scope, int line);

}  // namespace glparity::plan
