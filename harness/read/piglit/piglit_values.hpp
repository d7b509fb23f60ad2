#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "harness/read/piglit/piglit_line.hpp"

namespace glparity::piglit {

/// The scalar and the number of values of a type in a `uniform` command.
std::optional<std::pair<numeric::Scalar, int>> uniform_type(std::string_view name);

/// The type in an `ssbo` or `probe ssbo` command.
numeric::Scalar read_buffer_type(Line& line);

/// `observed` if it stands in that relation to `bound`, and else another value: one that does, if there is any.
numeric::Number nearest_passing(const Comparison& comparison, numeric::Number observed, numeric::Number bound);

}  // namespace glparity::piglit
