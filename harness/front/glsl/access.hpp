#pragma once

#include <functional>

#include "harness/front/glsl/syntax_tree.hpp"

namespace glparity::glsl {

/// One use of a variable in the syntax tree.
struct Access {
  const glslang::TIntermSymbol* symbol = nullptr;
  int member = -1;  ///< the first member selected, if any
  bool read = false;
  bool written = false;
  bool dynamic_array_index = false;
};

/// An index, a member or a swizzle.
constexpr bool is_selection(glslang::TOperator op) {
  return op >= glslang::EOpIndexDirect && op <= glslang::EOpVectorSwizzle;
}

using AccessVisitor = std::function<void(const Access&)>;

/// Visits every use of a variable under `node`, but not in the functions that it calls.
void for_each_access(const TIntermNode& node, const AccessVisitor& visit);

}  // namespace glparity::glsl
