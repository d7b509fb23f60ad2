#pragma once

#include <optional>
#include <unordered_map>

#include "harness/front/glsl/syntax_tree.hpp"

namespace glparity::glsl {

/// The precision of each expression, by GLSL ES 3.20, section 4.7.3. glslang's own answer follows the consumer too
/// eagerly: it takes `1 << findMSB(x)` to be highp.
class Precisions {
 public:
  /// That of an operation or a `?:`: the highest among the operands that count, or else that of its consumer, or else
  /// highp. It becomes the consumer of its operands, so ask before they are lowered.
  numeric::Precision of_operation(const glslang::TIntermTyped& node);
  /// If the value of `node` has no precision of its own, it takes that of `consumer`: a variable or a function.
  void flow(const glslang::TIntermTyped& node, const glslang::TIntermTyped& consumer);
  void flow(const glslang::TIntermTyped& node, numeric::Precision consumer);

 private:
  std::optional<numeric::Precision> of(const glslang::TIntermTyped& node);
  std::optional<numeric::Precision> derive(const glslang::TIntermTyped& node);
  std::optional<numeric::Precision> highest(const glslang::TIntermTyped& node);

  std::unordered_map<const glslang::TIntermTyped*, std::optional<numeric::Precision>> known_;
  std::unordered_map<const glslang::TIntermTyped*, numeric::Precision> consumers_;
};

}  // namespace glparity::glsl
