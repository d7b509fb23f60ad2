#pragma once

#include <string>

#include "harness/glsl/module.hpp"

namespace glparity::gl {

/// ES fixes the bindings of storage blocks and images in the source, and puts those without one at 0. If two that
/// the kernel uses share a binding, this gives each its own by one more layout qualifier, as the last one counts
/// (ESSL 3.10, section 4.4). Lines keep their numbers. A declaration that a macro assembles is left as it is.
std::string with_distinct_bindings(const Module& module, std::string unit);

}  // namespace glparity::gl
