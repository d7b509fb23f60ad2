#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// The control flow of a function, as its source had it.
class Structure {
 public:
  Structure(const Program& program, const Function& function);

  /// Each construct is one run, which ends before its merge block. Only the last block of a loop leads backwards.
  [[nodiscard]] std::span<const Block* const> order() const { return order_; }
  [[nodiscard]] const Block& block(Id label) const { return *order_[positions_.at(label)]; }
  /// The blocks of the selection or the loop that starts with `header`.
  [[nodiscard]] std::span<const Block* const> construct(const Block& header) const;

  /// True if `header` starts an `&&` or `||` whose right side has no effect and touches no memory that others write.
  /// Evaluating both sides then saves a branch, and a branch on the result learns of both.
  [[nodiscard]] bool is_eager(const Block& header) const { return eager_.contains(header.label); }

  /// The blocks that lead to this one.
  [[nodiscard]] std::size_t ways_into(Id label) const { return ways_.at(label); }

 private:
  std::map<Id, std::size_t> ways_;
  std::vector<const Block*> order_;
  std::map<Id, std::size_t> positions_;
  std::set<Id> eager_;
};

/// The blocks to which a block may branch. The cases of a switch come after its default, in their order.
std::vector<Id> targets_of(const Program& program, const Block& block);

/// The values that are used after the loop or the branch in which they are made. glslang has none.
std::set<Id> escaping_values(const Program& program);

}  // namespace glparity::spirv
