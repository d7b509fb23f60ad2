#pragma once

#include <cstddef>
#include <string_view>

namespace glparity::glsl {

/// The tokens that macros may produce in one unit, counting those that are expanded again.
inline constexpr std::size_t max_macro_tokens = std::size_t{1} << 22;

/// The line of `code` at which its macros pass that limit, or 0. glslang has no limit, and no way to stop it, so this
/// expands them first and keeps nothing. It takes every `#define`, whatever `#if` it is under.
int find_macro_excess(std::string_view code);

}  // namespace glparity::glsl
