#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace glparity::glsl {

/// Each hides more than the one before: `numbers` also integer literals, and `constants` the named ones that size and
/// index nothing.
enum class Hidden : std::uint8_t { floats, numbers, constants };

/// Rewrites preprocessed GLSL so that glslang does not fold it, keeping every token on its line.
///
/// glslang folds in double, drivers in float: `1.0 - 0.999` would arrive 111 ULP off, and `pow(-2.0, 2.0)` as a plain
/// 4. It also makes up a result for `ivec2(1) / ivec2(0)`, and a precision for `-94 - 1`. A sequence is never a
/// constant expression and has no precision of its own, so each hidden literal `L` becomes `(0, L)`, and a `const` that
/// depends on a float becomes a variable. The result does not compile if the kernel needs a constant there.
std::string unfold(std::string_view code, Hidden hidden);

}  // namespace glparity::glsl
