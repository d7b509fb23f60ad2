#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/shader/source.hpp"

namespace glslang {
class TProgram;
class TShader;
}  // namespace glslang

namespace glparity::glsl {

/// The version as which glslang reads a kernel. It offers compute shaders and some extensions only from 4.50 on.
shader::Language front_end_language(shader::Language language, shader::Stage stage, bool needs_450);

struct Preprocessed {
  bool ok = false;
  std::string text;  ///< line for line with the input; `#extension` and `#pragma` stay
  std::string log;
};

/// Gives the text for an `#include "name"` that the preprocessor reaches, or nothing to stop it.
using IncludeHandler = std::function<std::optional<std::string>(const std::string& name)>;

/// Runs glslang's preprocessor on `code`, which has no `#version`, after the lines of `preamble`.
Preprocessed preprocess(std::string_view code, const std::string& preamble, shader::Language language,
                        shader::Stage stage, const IncludeHandler& include = {});

enum class Dialect : std::uint8_t {
  gl,
  vulkan,
  /// Written for GL, and compiled for Vulkan: glslang gathers the loose uniforms and the counters in blocks.
  relaxed,
};

/// A kernel that glslang has parsed and linked as plain GL or ES GLSL. The rules for SPIR-V would refuse loose
/// uniforms, `shared` layouts and missing bindings, so only Vulkan GLSL gets them.
class Compilation {
 public:
  /// `units` are preprocessed, and line for line with those of `source`.
  Compilation(const std::vector<std::string>& units, const shader::PreparedSource& source, const std::string& preamble,
              Dialect dialect);
  ~Compilation();

  [[nodiscard]] bool ok() const { return ok_; }
  /// Every unit compiled, so any error is the linker's.
  [[nodiscard]] bool compiled() const { return program_ != nullptr; }
  /// Errors and warnings, in the user's files and lines.
  [[nodiscard]] const std::string& log() const { return log_; }

  /// Not optimised, with names, and with lines whose file is the number of the unit. In the dialect `gl` it is not
  /// valid for any API. Throws Unsupported for what glslang cannot translate.
  [[nodiscard]] std::vector<std::uint32_t> spirv() const;

 private:
  std::vector<std::unique_ptr<glslang::TShader>> shaders_;
  std::unique_ptr<glslang::TProgram> program_;
  std::string log_;
  bool ok_ = true;
  shader::Stage stage_;
};

}  // namespace glparity::glsl
