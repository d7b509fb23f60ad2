#pragma once

#include <optional>

#include "harness/front/glsl/front_end_text.hpp"
#include "harness/shader/type.hpp"

namespace glparity::glsl {

/// As `last_statement_type`, of a text that compiles.
std::optional<shader::Type> statement_type(FrontEndText text, const shader::PreparedSource& source);

}  // namespace glparity::glsl
