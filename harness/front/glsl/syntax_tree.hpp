#pragma once

#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ShaderLang.h>

#include <memory>
#include <string>
#include <vector>

#include "harness/shader/source.hpp"
#include "harness/shader/type.hpp"

namespace glparity::glsl {

/// glslang's typed tree of a linked kernel. Private to this folder.
class SyntaxTree {
 public:
  /// `units` are preprocessed, and line for line with those of `source`, which must outlive the tree.
  SyntaxTree(const std::vector<std::string>& units, const shader::PreparedSource& source, const char* preamble = "");

  [[nodiscard]] bool ok() const { return ok_; }
  /// Every unit compiled, so any error is the linker's.
  [[nodiscard]] bool compiled() const { return program_ != nullptr; }
  /// Errors and warnings, in the user's files and lines.
  [[nodiscard]] const std::string& log() const { return log_; }

  [[nodiscard]] const glslang::TIntermediate& intermediate() const;
  /// Function definitions and the initializers of globals, in order.
  [[nodiscard]] const glslang::TIntermSequence& top_level() const;
  /// Every global variable and block, used or not.
  [[nodiscard]] const glslang::TIntermSequence& globals() const;
  [[nodiscard]] shader::PreparedSource::Origin origin(const glslang::TSourceLoc& location) const;

 private:
  const shader::PreparedSource& source_;
  std::vector<std::string> names_;
  std::vector<std::unique_ptr<glslang::TShader>> shaders_;
  std::unique_ptr<glslang::TProgram> program_;
  std::string log_;
  bool ok_ = true;
};

/// Sets up glslang, once.
void start_glslang();
const TBuiltInResource& front_end_limits();

inline std::string text_of(const glslang::TString& text) { return {text.data(), text.size()}; }

/// Throws Unsupported for the 8- and 16-bit types.
numeric::Scalar scalar_of_type(const glslang::TType& type);
/// `high` where there is no qualifier.
numeric::Precision precision_of(glslang::TPrecisionQualifier qualifier);
shader::Type laid_out(const glslang::TType& type, shader::Layout layout, bool row_major = false);
numeric::Number number_of(const glslang::TConstUnion& constant, numeric::Scalar type);

}  // namespace glparity::glsl
