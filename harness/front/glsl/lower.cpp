#include "harness/front/glsl/lower.hpp"

#include "harness/base/errors.hpp"
#include "harness/front/glsl/lowerer.hpp"
#include "harness/front/glsl/lowering_tree.hpp"
#include "harness/ir/simplify.hpp"

namespace glparity::glsl {

Lowerer::Lowerer(const SyntaxTree& tree, const shader::Module& module, const Specialization& specialization)
    : tree_(tree), module_(module), specialization_(specialization), builder_(module.source.language.es) {}

ir::Code Lowerer::run() && {
  declare_variables();
  for (const TIntermNode* node : tree_.top_level()) {
    const glslang::TIntermAggregate* const aggregate = node->getAsAggregate();
    if (aggregate != nullptr && aggregate->getOp() == glslang::EOpFunction) {
      functions_[text_of(aggregate->getName())] = aggregate;
    }
  }
  for (const TIntermNode* node : tree_.top_level()) statement(node);  // the initializers of globals
  const glslang::TIntermAggregate& main = *functions_.at("main(");
  inline_body(main, main);
  return std::move(builder_).finish();
}

void Lowerer::locate(const TIntermNode& node, std::string_view subject) {
  ir::Site& site = builder_.context().site;
  if (node.getLoc().line > 0) {
    const shader::PreparedSource::Origin origin = tree_.origin(node.getLoc());
    site.file = origin.file;
    site.line = origin.line;
  }
  site.subject = subject;
  site.authority = references::Authority::specification;
}

ir::Code lower(const shader::Module& module, const Specialization& specialization) {
  if (!module.driver_constant.empty()) throw Unsupported("only a driver knows the value of " + module.driver_constant);
  ir::Code code = Lowerer(*lowering_tree(module), module, specialization).run();
  ir::simplify(code);
  return code;
}

}  // namespace glparity::glsl
