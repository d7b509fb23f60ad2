#pragma once

#include <span>
#include <string_view>

#include "harness/random/tree_edits.hpp"
#include "harness/shader/target.hpp"

namespace glparity::random {

/// A bug of some driver, and a way around it.
struct KnownBug {
  std::string_view name;  ///< of its case in suites/driver-bugs
  /// Gives the tree an equivalent form if it is the construct with the bug. It spares all that it can, also among the
  /// values of the operands: another bug in what it rewrites would be taken for this one.
  void (*rewrite)(Tree& tree, const Surroundings& around);
};

std::span<const KnownBug> known_bugs();

/// The kernel with every construct that has the bug in its other form.
TreeKernel avoiding(const KnownBug& bug, const TreeKernel& kernel, const shader::Target& target);

}  // namespace glparity::random
