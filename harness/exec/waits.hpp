#pragma once

#include <vector>

#include "harness/ir/code.hpp"

namespace glparity::exec {

/// The loops in which an invocation may wait for another: when they end depends on an atomic inside them, or on a load
/// from coherent memory that the kernel writes.
struct Waits {
  /// By value: the end of such a loop depends on it. Empty if the kernel has none.
  std::vector<bool> steers;
  /// By block: it is inside one.
  std::vector<bool> inside;

  [[nodiscard]] bool any() const { return !steers.empty(); }
};

Waits find_waits(const ir::Code& code);

/// Ends a block after each access to memory through which invocations can meet, and gives each barrier a block of its
/// own. Invocations can be set aside only between blocks.
void split_at_meetings(ir::Code& code);

}  // namespace glparity::exec
