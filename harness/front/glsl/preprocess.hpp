#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "harness/shader/target.hpp"

namespace glparity::glsl {

/// The version as which glslang reads a kernel. It offers compute shaders and 64-bit overloads only from 4.50 on.
shader::Language front_end_language(shader::Language language, bool uses_int64);

struct Preprocessed {
  bool ok = false;
  std::string text;  ///< line for line with the input; `#extension` and `#pragma` stay
  std::string log;
};

/// Gives the text for an `#include "name"` that the preprocessor reaches, or nothing to stop it.
using IncludeHandler = std::function<std::optional<std::string>(const std::string& name)>;

/// Runs glslang's preprocessor on `code`, which has no `#version`, after the lines of `preamble`.
Preprocessed preprocess(std::string_view code, const std::string& preamble, shader::Language language,
                        const IncludeHandler& include = {});

}  // namespace glparity::glsl
