#pragma once

#include <cstdint>
#include <vector>

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// The blocks from the one that a back edge leads to, to the last that has such an edge.
struct Loop {
  std::uint32_t first;
  std::uint32_t last;

  [[nodiscard]] bool contains(std::uint32_t block) const { return block >= first && block <= last; }
};

std::vector<Loop> loops_of(const Code& code);

/// What may depend on what, by data and by control, whatever the inputs are. Its nodes are the values, under their own
/// numbers, and those that the functions below give.
class Dependence {
 public:
  using Node = std::uint32_t;
  /// Where what is stored flows on to the loads: everywhere, or only in an invocation's own arrays.
  enum class Through : std::uint8_t { all_memory, local_memory };

  Dependence(const Code& code, Through through);

  /// Whether, and how often, a block runs.
  [[nodiscard]] Node running(std::uint32_t block) const { return values_ + block; }
  /// Which edge of a block is taken.
  [[nodiscard]] Node leaving(std::uint32_t block) const { return values_ + blocks_ + block; }
  /// The first block that all ways from a branch go through.
  [[nodiscard]] std::uint32_t join(std::uint32_t branch) const { return joins_[branch]; }
  /// The nodes that decide when a loop ends.
  [[nodiscard]] std::vector<Node> exits(Loop loop) const;

  /// By node: whether it is one of `nodes`, or depends on one.
  [[nodiscard]] std::vector<bool> effects(std::vector<Node> nodes) const;
  /// By node: whether it is one of `nodes`, or one of them depends on it.
  [[nodiscard]] std::vector<bool> causes(std::vector<Node> nodes) const;

 private:
  void link(Node cause, Node effect);
  void link_instruction(const Instruction& instruction, std::uint32_t block, Through through);
  void link_branch(std::uint32_t branch);

  const Code& code_;
  std::uint32_t values_;
  std::uint32_t blocks_;
  std::vector<std::uint32_t> joins_;  ///< by block; 0 for one that is no branch
  std::vector<std::vector<Node>> effects_;
  std::vector<std::vector<Node>> causes_;
};

}  // namespace glparity::ir
