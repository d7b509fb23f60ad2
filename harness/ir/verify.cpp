#include "harness/ir/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "harness/ir/print.hpp"
#include "harness/ir/type_rules.hpp"

namespace glparity::ir {
namespace {

constexpr std::uint32_t no_block = std::numeric_limits<std::uint32_t>::max();

class Verifier {
 public:
  explicit Verifier(const Code& code) : code_(code), nodes_(code.blocks.size()), made_(code.values.size()) {}

  void run() {
    nodes_[0].dominator = 0;
    for_each_block([this](const Block& block) { add_edges(block); });
    find_loops();
    number_dominator_tree();
    for_each_block([this](const Block& block) { add_definitions(block); });
    for_each_block([this](const Block& block) {
      for (index_ = 0; index_ < block.instructions.size(); ++index_) check_instruction(block.instructions[index_]);
      check_branch(block);
    });
  }

 private:
  struct Node {
    std::uint32_t dominator = no_block;  ///< the immediate one; none if the block is not reached
    std::uint32_t first = 0;             ///< its number in a walk of the dominator tree
    std::uint32_t dominated = 1;         ///< how many have the numbers from `first` on
    std::uint32_t last = no_block;       ///< of the loop that it starts
    std::uint32_t loop = no_block;       ///< the start of the innermost loop around it
    std::uint32_t merged = 0;            ///< the values that moves make on the way into it
  };
  struct Definition {
    std::uint32_t block = no_block;
    std::size_t usable_from = 0;        ///< an index into the block; 0 for a value that moves make
    const Edge* latest_edge = nullptr;  ///< the last one seen to move into it
  };

  /// Visits the blocks that are reached, with the position at their branch.
  template <class Visit>
  void for_each_block(Visit visit) {
    for (block_ = 0; block_ < nodes_.size(); ++block_) {
      index_ = code_.blocks[block_].instructions.size();
      if (nodes_[block_].dominator != no_block) visit(code_.blocks[block_]);
    }
  }

  void require(bool holds, std::string_view rule) const {
    if (holds) return;
    throw std::logic_error(fmt::format("invalid IR: {}, in b{}: {}", rule, block_, print_line(code_, block_, index_)));
  }

  /// As loops have one entry, the forward edges alone decide what dominates what.
  void add_edges(const Block& block) {
    require(block.edges.size() <= 2, "a block has at most two edges");
    require((block.edges.size() == 2) == (block.condition != no_value), "two edges and a condition go together");
    for (const Edge& edge : block.edges) {
      require(edge.target != 0 && edge.target < nodes_.size(), "an edge must lead to a block after b0");
      Node& target = nodes_[edge.target];
      if (edge.target <= block_) {
        require(block.edges.size() == 1, "only a jump may lead backwards");
        require(target.dominator != no_block && target.last == no_block, "a loop has one way in and one edge back");
        target.last = block_;
        continue;
      }
      std::uint32_t other = block_;
      if (target.dominator == no_block) target.dominator = other;
      while (other != target.dominator) {
        std::uint32_t& later = other > target.dominator ? other : target.dominator;
        later = nodes_[later].dominator;
      }
    }
  }

  void find_loops() {
    std::vector<std::uint32_t> open;
    std::vector<std::uint32_t> outer(nodes_.size(),
                                     no_block);  // the innermost loop that a block is in but does not start
    for (std::uint32_t b = 0; b < nodes_.size(); ++b) {
      while (!open.empty() && nodes_[open.back()].last < b) open.pop_back();
      if (!open.empty()) outer[b] = open.back();
      if (nodes_[b].last != no_block) open.push_back(b);
      if (!open.empty()) nodes_[b].loop = open.back();
    }
    for_each_block([&](const Block& block) {
      for (const Edge& edge : block.edges) {
        const std::uint32_t loop = outer[edge.target];
        require(loop == no_block || (loop <= block_ && block_ <= nodes_[loop].last),
                "a loop is entered only at its start");
      }
    });
  }

  /// A dominator comes before its blocks, so two passes do what would otherwise take a recursive walk.
  void number_dominator_tree() {
    for (std::size_t b = nodes_.size(); b-- > 1;) {
      if (nodes_[b].dominator != no_block) nodes_[nodes_[b].dominator].dominated += nodes_[b].dominated;
    }
    std::vector<std::uint32_t> taken(nodes_.size(), 1);
    for (std::size_t b = 1; b < nodes_.size(); ++b) {
      const std::uint32_t parent = nodes_[b].dominator;
      if (parent == no_block) continue;
      nodes_[b].first = nodes_[parent].first + taken[parent];
      taken[parent] += nodes_[b].dominated;
    }
  }

  [[nodiscard]] bool dominates(const Node& a, const Node& b) const {
    return a.first <= b.first && b.first < a.first + a.dominated;
  }

  Definition& definition_of(Value value) {
    require(value < made_.size() && !code_.values[value].constant, "only a value that is no constant can be made");
    return made_[value];
  }

  void add_definitions(const Block& block) {
    for (index_ = 0; index_ < block.instructions.size(); ++index_) {
      if (block.instructions[index_].result == no_value) continue;
      Definition& made = definition_of(block.instructions[index_].result);
      require(made.block == no_block, "a value is made twice");
      made = {block_, index_ + 1};
    }
    for (const Edge& edge : block.edges) {
      for (const Move& move : edge.moves) {
        Definition& made = definition_of(move.to);
        const bool is_new = made.block == no_block;
        require(is_new || (made.block == edge.target && made.usable_from == 0 && made.latest_edge != &edge),
                "a value is made twice");
        made = {edge.target, 0, &edge};
        if (is_new) ++nodes_[edge.target].merged;
      }
    }
  }

  void check_use(Value value) const {
    require(value < made_.size(), "a value does not exist");
    if (code_.values[value].constant) return;
    const Definition& made = made_[value];
    require(made.block != no_block, "a value is never made");
    require(made.block == block_ ? made.usable_from <= index_ : dominates(nodes_[made.block], nodes_[block_]),
            "a value is not made on every way to its use");
    const std::uint32_t loop = nodes_[made.block].loop;
    require(loop == no_block || block_ <= nodes_[loop].last, "a value leaves its loop without a move");
  }

  void check_instruction(const Instruction& instruction) const {
    for (const Value operand : instruction.operands) {
      if (operand != no_value) check_use(operand);
    }
    require(instruction.site < code_.sites.size(), "the site does not exist");
    const std::string_view broken = broken_type_rule(code_, instruction);
    require(broken.empty(), broken);
  }

  void check_branch(const Block& block) const {
    require(block.site < code_.sites.size(), "the site does not exist");
    if (block.condition != no_value) {
      check_use(block.condition);
      require(code_.values[block.condition].type == numeric::Scalar::boolean, "a condition must be a bool");
    }
    for (const Edge& edge : block.edges) {
      require(edge.target <= block_ || edge.moves.size() == nodes_[edge.target].merged,
              "an edge lacks a move that another edge into its block has");
      for (const Move& move : edge.moves) {
        check_use(move.from);
        require(code_.values[move.to].type == code_.values[move.from].type, "a move must keep the type");
      }
    }
  }

  const Code& code_;
  std::vector<Node> nodes_;       ///< by block
  std::vector<Definition> made_;  ///< by value
  // The line that is being checked.
  std::uint32_t block_ = 0;
  std::size_t index_ = 0;
};

}  // namespace

void verify(const Code& code) {
  if (code.blocks.empty()) throw std::logic_error("invalid IR: there is no block");
  for (const Space& space : code.spaces) {
    if (space.kind == Space::Kind::table && space.table.size() != space.type.size) {
      throw std::logic_error(fmt::format("invalid IR: the table `{}` is not as large as its type", space.name));
    }
  }
  Verifier(code).run();
}

}  // namespace glparity::ir
