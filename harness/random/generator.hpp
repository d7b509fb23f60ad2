#pragma once

#include <cstdint>

#include "harness/random/tree.hpp"
#include "harness/shader/target.hpp"

namespace glparity::random {

/// What decides which kernels a target compiles.
struct Dialect {
  shader::Language language;
  bool long_integers = true;
  bool is_fragment = false;
};

Dialect dialect_of(const shader::Target& target, bool is_fragment = false);

/// A small kernel: expressions, or a program. The same seed gives the same kernel and inputs on every machine.
TreeKernel random_kernel(std::uint64_t seed, const Dialect& dialect);

}  // namespace glparity::random
