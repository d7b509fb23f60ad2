#pragma once

#include <optional>
#include <string>

#include "glparity/data.hpp"
#include "harness/shader/module.hpp"

namespace glparity::api {

/// Why a buffer cannot back a resource: a wrong kind, stride, type or size. Nothing if it can.
std::optional<std::string> find_misfit(const AnyBuffer::State& buffer, const shader::Resource& resource);

/// Whether a C++ value is of the same GLSL type as a uniform, whatever their layouts.
bool is_same_shape(const shader::Type& host, const shader::Type& uniform);

}  // namespace glparity::api
