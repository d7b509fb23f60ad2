#include "harness/ir/dependence.hpp"

#include <algorithm>
#include <set>

#include "harness/ir/simplify.hpp"

namespace glparity::ir {

std::vector<Loop> loops_of(const Code& code) {
  std::vector<Loop> loops;
  for (std::uint32_t block = 0; block < code.blocks.size(); ++block) {
    for (const Edge& edge : code.blocks[block].edges) {
      if (edge.target > block) continue;
      std::erase_if(loops, [&edge](Loop loop) { return loop.first == edge.target; });
      loops.push_back({edge.target, block});
    }
  }
  return loops;
}

Dependence::Dependence(const Code& code, Through through)
    : code_(code),
      values_(static_cast<std::uint32_t>(code.values.size())),
      blocks_(static_cast<std::uint32_t>(code.blocks.size())),
      joins_(blocks_),
      effects_(values_ + (2 * std::size_t{blocks_}) + code.spaces.size()),
      causes_(effects_.size()) {
  for (std::uint32_t index = blocks_; index-- > 0;) {
    const Block& block = code.blocks[index];
    for (const Instruction& instruction : block.instructions) link_instruction(instruction, index, through);
    link(running(index), leaving(index));
    link(block.condition, leaving(index));
    for (const Edge& edge : block.edges) {
      for (const Move& move : edge.moves) {
        link(move.from, move.to);
        link(leaving(index), move.to);
      }
    }
    if (block.edges.size() == 2) link_branch(index);
  }
}

void Dependence::link(Node cause, Node effect) {
  if (cause == no_value || effect == no_value) return;
  effects_[cause].push_back(effect);
  causes_[effect].push_back(cause);
}

void Dependence::link_instruction(const Instruction& instruction, std::uint32_t block, Through through) {
  for (const Value operand : instruction.operands) link(operand, instruction.result);
  const Address* const address = instruction.address();
  if (address == nullptr) return;
  if (through == Through::local_memory && code_.spaces[address->space].kind != Space::Kind::local) return;
  const Node contents = values_ + (2 * blocks_) + address->space;
  link(contents, instruction.result);
  if (!instruction.writes_memory()) return;
  link(running(block), contents);
  for (const Value operand : instruction.operands) link(operand, contents);
}

/// Follows both edges, the earliest block first, until one way is left. Later branches have been done, and are skipped
/// to their joins: what lies between depends on them, and so on this one.
void Dependence::link_branch(std::uint32_t branch) {
  std::set<std::uint32_t> ways;
  std::set<std::uint32_t> passed{branch};
  for (const Edge& edge : code_.blocks[branch].edges) ways.insert(edge.target);
  while (ways.size() > 1) {
    const std::uint32_t block = ways.extract(ways.begin()).value();
    link(leaving(branch), running(block));
    if (!passed.insert(block).second) continue;
    if (joins_[block] != 0) {
      ways.insert(joins_[block]);
    } else {
      for (const Edge& edge : code_.blocks[block].edges) ways.insert(edge.target);
    }
  }
  joins_[branch] = ways.empty() ? blocks_ - 1 : *ways.begin();
}

std::vector<Dependence::Node> Dependence::exits(Loop loop) const {
  std::vector<Node> nodes;
  const auto leaves = [loop](const Edge& edge) { return !loop.contains(edge.target); };
  for (std::uint32_t block = loop.first; block <= loop.last; ++block) {
    if (std::ranges::any_of(code_.blocks[block].edges, leaves)) nodes.push_back(leaving(block));
  }
  return nodes;
}

std::vector<bool> Dependence::effects(std::vector<Node> nodes) const {
  return reached_from(std::move(nodes), effects_);
}

std::vector<bool> Dependence::causes(std::vector<Node> nodes) const { return reached_from(std::move(nodes), causes_); }

}  // namespace glparity::ir
