#pragma once

#include <optional>
#include <unordered_map>

#include "harness/glsl/syntax_tree.hpp"

namespace glparity {

/// The precision of each expression, by GLSL ES 3.20, section 4.7.3. glslang's own answer follows the consumer too
/// eagerly: it takes `1 << findMSB(x)` to be highp.
class Precisions {
 public:
  /// The highest among the operands that count. Without any, the expression is constant, and so highp.
  Precision of_operands(const glslang::TIntermOperator& node) { return highest(node).value_or(Precision::high); }

 private:
  std::optional<Precision> of(const glslang::TIntermTyped& node);
  std::optional<Precision> derive(const glslang::TIntermTyped& node);
  std::optional<Precision> highest(const glslang::TIntermOperator& node);

  std::unordered_map<const glslang::TIntermTyped*, std::optional<Precision>> known_;
};

}  // namespace glparity
