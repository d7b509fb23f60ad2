#pragma once

#include <string>

#include "harness/shader/module.hpp"

namespace glparity::gl {

/// ES fixes the bindings of storage blocks and images in the source, and puts those without one at 0. If two that
/// the kernel uses share a binding, this gives each its own. A declared one is replaced, as NVIDIA refuses a second.
/// Lines keep their numbers. A declaration that a macro assembles is left as it is.
std::string with_distinct_bindings(const shader::Module& module, std::string unit);

}  // namespace glparity::gl
