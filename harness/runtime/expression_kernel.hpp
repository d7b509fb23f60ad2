#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/runtime/kernel_text.hpp"
#include "harness/shader/module.hpp"
#include "harness/shader/source.hpp"
#include "harness/shader/type.hpp"

namespace glparity::runtime {

/// A GLSL expression of named inputs.
struct Expression {
  struct Input {
    std::string name;
    shader::Type type;  ///< only its name and precision count
  };

  std::string text;
  std::vector<Input> inputs;
  glsl::KernelSource library;  ///< its units are the included files; what `text` does not reach may be fragment-only
  std::filesystem::path file = "expression";  ///< where messages place `text`
  int line = 1;
  std::string declarations;  ///< generated GLSL at global scope, after the library
};

/// A kernel with all that the expression can name, but for its inputs.
KernelText text_around(const Expression& expression);

/// The type of its value on `target`, with the precision that ES gives it. Throws as `compile` does, and InputError if
/// it has no value.
shader::Type expression_type(const Expression& expression, const shader::Target& target);

/// A kernel that evaluates an expression once for each element of its result. Launch it with `linear_groups`.
struct ExpressionKernel {
  glsl::KernelSource source;
  shader::Type result;  ///< as `expression_type` gives it; in its buffer it is highp, as the inputs are
  /// Each of these names is the only member of a block, an array of unknown length. Values reach the expression
  /// through them, so no compiler can fold it.
  std::vector<std::string> input_buffers;
  std::string result_buffer;

  /// Which resources of the compiled `source` those blocks are, in order. The others are the library's.
  [[nodiscard]] std::vector<std::size_t> array_resources(const shader::Module& module) const;
};

ExpressionKernel expression_kernel(const Expression& expression, const shader::Target& target);

}  // namespace glparity::runtime
