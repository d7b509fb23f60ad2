#include "harness/glsl/statement_type.hpp"

#include "harness/glsl/lowering_tree.hpp"
#include "harness/glsl/syntax_tree.hpp"

namespace glparity {

std::optional<Type> last_statement_type(const Module& module) {
  const std::unique_ptr<SyntaxTree> tree = lowering_tree(module);
  for (TIntermNode* const node : tree->top_level()) {
    glslang::TIntermAggregate* const function = node->getAsAggregate();
    if (function == nullptr || function->getName() != "main(") continue;
    const glslang::TIntermSequence& body = function->getSequence().back()->getAsAggregate()->getSequence();
    const glslang::TIntermTyped* const last = body.empty() ? nullptr : body.back()->getAsTyped();
    if (last == nullptr || last->getBasicType() == glslang::EbtVoid || last->getType().containsOpaque()) break;
    return laid_out(last->getType(), Layout::std430);
  }
  return std::nullopt;
}

}  // namespace glparity
