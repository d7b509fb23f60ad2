#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include "harness/shader/target.hpp"

namespace glparity::glsl {

/// A function that replaces one of glslang's builtins must keep its parameters as they are written. One that only
/// overloads a builtin need not.
enum class Parameters : std::uint8_t { by_value, builtins_as_written };

/// Rewrites a preprocessed unit so that its SPIR-V still says what the GLSL says. Every token stays on its line.
///
/// - Parameters that are only `in` become `const`, with a copy in the body. glslang would read a variable only after
///   the later arguments, and get `f(i, i++)` wrong.
/// - For the same reason, an `inout` argument with others after it is followed by a mark: a further one, whose
///   instruction shows where the variable has to be read.
/// - `c ? a : b` becomes `c ? 0, a : b`, for which glslang writes a branch. An OpSelect would read both sides.
/// - A condition gets an operation in front of it. One that only names variables would have no line.
/// - On ES a named constant is read through a variable, wherever no constant is required. A constant of SPIR-V has no
///   precision.
/// - A local variable that is declared without a value is assigned one that never has any. SPIR-V has no instruction
///   for a declaration, so in a loop the variable would seem to keep the value of the turn before.
/// - The names that glslang gives its own variables are kept for them.
std::string rewrite_for_spirv(std::string_view code, shader::Language language, Parameters parameters);

/// The user's name for one of a rewritten unit.
std::string_view original_name(std::string_view name);

/// One that glslang gives the variables that it makes.
bool is_glslang_name(std::string_view name);

/// Of a variable that never has a value.
bool names_nothing(std::string_view name);

/// Of a parameter that takes such a mark.
bool names_a_mark(std::string_view name);

/// `code` with every `mediump` as `highp`. What is then still RelaxedPrecision is lowp.
std::string without_mediump(std::string_view code);

}  // namespace glparity::glsl
