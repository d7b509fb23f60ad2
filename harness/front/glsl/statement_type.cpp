#include "harness/front/glsl/statement_type.hpp"

#include "harness/front/glsl/lowering_tree.hpp"
#include "harness/front/glsl/syntax_tree.hpp"

namespace glparity::glsl {

std::optional<shader::Type> last_statement_type(const shader::Module& module) {
  const std::unique_ptr<SyntaxTree> tree = lowering_tree(module);
  for (TIntermNode* const node : tree->top_level()) {
    glslang::TIntermAggregate* const function = node->getAsAggregate();
    if (function == nullptr || function->getName() != "main(") continue;
    const glslang::TIntermSequence& body = function->getSequence().back()->getAsAggregate()->getSequence();
    const glslang::TIntermTyped* const last = body.empty() ? nullptr : body.back()->getAsTyped();
    if (last == nullptr || last->getBasicType() == glslang::EbtVoid || last->getType().containsOpaque()) break;
    return laid_out(last->getType(), shader::Layout::std430);
  }
  return std::nullopt;
}

}  // namespace glparity::glsl
