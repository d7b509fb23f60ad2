#pragma once

#include <memory>

#include "harness/shader/module.hpp"

namespace glparity::glsl {

class SyntaxTree;

/// The tree that the lowering reads: with as much hidden from glslang's folding as lets the kernel still compile.
std::unique_ptr<SyntaxTree> lowering_tree(const shader::Module& module);

/// True if the front end needs a float constant for an array size or the like, and so folds constants in double. A
/// driver may fold them otherwise: never blame it for a difference.
bool folds_in_double(const shader::Module& module);

}  // namespace glparity::glsl
