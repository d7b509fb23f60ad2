#include "harness/front/spirv/structure.hpp"

#include <algorithm>
#include <ranges>

#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/formulas.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using enum spv::Op;

namespace {

/// The blocks that must come after `block`, in the order in which they should.
std::vector<Id> followers(const Block& block) {
  const std::span<const std::uint32_t> operands = block.terminator->operands;
  std::vector<Id> labels;
  if (block.terminator->op == OpBranch) labels = {operands[0]};
  if (block.terminator->op == OpBranchConditional) labels = {operands[1], operands[2]};
  if (block.terminator->op == OpSwitch) {
    for (std::size_t i = 1; i < operands.size(); i += 2) labels.push_back(operands[i]);
    std::ranges::sort(labels);  // glslang numbers the cases as it reads them
  }
  if (block.merge != nullptr && block.merge->op == OpLoopMerge) labels.push_back(block.merge->operands[1]);
  if (block.merge != nullptr) labels.push_back(block.merge->operands[0]);
  return labels;
}

/// Reverse postorder, by a search that takes the last follower first.
std::vector<const Block*> structured_order(const Function& function) {
  std::map<Id, const Block*> unseen;
  for (const Block& block : function.blocks) unseen[block.label] = &block;
  std::vector<const Block*> order;
  std::vector<std::pair<const Block*, std::vector<Id>>> open{{nullptr, {function.blocks.front().label}}};
  while (!open.empty()) {
    auto& [block, rest] = open.back();
    if (rest.empty()) {
      if (block != nullptr) order.push_back(block);
      open.pop_back();
      continue;
    }
    const auto next = unseen.extract(rest.back());
    rest.pop_back();
    if (next) open.emplace_back(next.mapped(), followers(*next.mapped()));
  }
  std::ranges::reverse(order);
  return order;
}

bool is_harmless(const Program& program, const Instruction& instruction) {
  const std::span<const std::uint32_t> operands = instruction.operands;
  switch (instruction.op) {
    case OpAccessChain:
      return std::ranges::all_of(operands.subspan(1), [&program](Id index) { return program.is_constant(index); });
    case OpLoad: {
      const Id root = path_of(program, operands[0]).root;
      const Traits& type = program.traits(without_arrays(program, program.pointee(root)).result);
      return program.storage(root) != spv::StorageClass::Workgroup && !type.has(spv::Decoration::BufferBlock);
    }
    case OpCompositeConstruct:
    case OpCompositeExtract:
    case OpVectorShuffle:
    case OpPhi:
      return true;
    default:
      return formula_of(program, instruction) && output_of(program, instruction) == 0;
  }
}

}  // namespace

Structure::Structure(const Program& program, const Function& function) : order_(structured_order(function)) {
  for (std::size_t i = 0; i < order_.size(); ++i) positions_[order_[i]->label] = i;
  const auto is_straight = [&](const Block* block) {
    return (block->terminator->op == OpBranch || is_eager(*block)) &&
           std::ranges::all_of(block->instructions, [&](const Instruction& i) { return is_harmless(program, i); });
  };
  // From the last, as a right side may hold a further `&&`. glslang has no other use for OpPhi.
  for (const Block* header : std::views::reverse(order_)) {
    if (header->merge == nullptr) continue;
    const std::span<const Instruction> merged = block(header->merge->operands[0]).instructions;
    if (!merged.empty() && merged.front().op == OpPhi &&
        std::ranges::all_of(construct(*header).subspan(1), is_straight)) {
      eager_.insert(header->label);
    }
  }
}

std::span<const Block* const> Structure::construct(const Block& header) const {
  const std::size_t first = positions_.at(header.label);
  return order().subspan(first, positions_.at(header.merge->operands[0]) - first);
}

}  // namespace glparity::spirv
