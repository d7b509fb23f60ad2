#include "harness/front/glsl/lowering_tree.hpp"

#include <stdexcept>

#include "harness/front/glsl/syntax_tree.hpp"
#include "harness/front/glsl/unfold.hpp"

namespace glparity::glsl {
namespace {

/// Null if the kernel does not compile even with only its floats hidden.
std::unique_ptr<SyntaxTree> unfolded_tree(const shader::Module& module) {
  for (const Hidden hidden : {Hidden::constants, Hidden::numbers, Hidden::floats}) {
    std::vector<std::string> units;
    units.reserve(module.front_end_units.size());
    for (const std::string& unit : module.front_end_units) units.push_back(unfold(unit, hidden));
    auto tree =
        std::make_unique<SyntaxTree>(units, module.source, module.source.language.es ? unfolded_es_preamble : "");
    if (tree->ok()) return tree;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<SyntaxTree> lowering_tree(const shader::Module& module) {
  std::unique_ptr<SyntaxTree> tree = unfolded_tree(module);
  if (!tree) tree = std::make_unique<SyntaxTree>(module.front_end_units, module.source);
  if (!tree->ok()) throw std::logic_error("a compiled module no longer parses: " + tree->log());
  return tree;
}

bool folds_in_double(const shader::Module& module) { return unfolded_tree(module) == nullptr; }

}  // namespace glparity::glsl
