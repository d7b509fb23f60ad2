#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "tools/validate/expression_tree.hpp"

namespace glparity::validate {

/// What decides which kernels a target compiles.
struct Dialect {
  shader::Language language;
  bool long_integers = true;
};

Dialect dialect_of(const shader::Target& target);

struct RandomKernel {
  TreeKernel kernel;
  std::set<std::string_view> families;  ///< of the forms that it uses
};

/// A small kernel. The same seed gives the same kernel and inputs on every machine.
RandomKernel random_kernel(std::uint64_t seed, const Dialect& dialect);

}  // namespace glparity::validate
