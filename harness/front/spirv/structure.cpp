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
std::vector<Id> followers(const Program& program, const Block& block) {
  std::vector<Id> labels = targets_of(program, block);
  if (block.terminator->op == OpSwitch) std::ranges::sort(labels);  // glslang numbers the cases as it reads them
  if (block.merge != nullptr && block.merge->op == OpLoopMerge) labels.push_back(block.merge->operands[1]);
  if (block.merge != nullptr) labels.push_back(block.merge->operands[0]);
  return labels;
}

/// Reverse postorder, by a search that takes the last follower first.
std::vector<const Block*> structured_order(const Program& program, const Function& function) {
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
    if (next) open.emplace_back(next.mapped(), followers(program, *next.mapped()));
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
      if (program.is_reference(program[root].type)) return false;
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

Structure::Structure(const Program& program, const Function& function) : order_(structured_order(program, function)) {
  for (const Block* block : order_) {
    ways_.try_emplace(block->label);
    for (const Id target : targets_of(program, *block)) ++ways_[target];
  }
  for (std::size_t i = 0; i < order_.size(); ++i) positions_[order_[i]->label] = i;
  if (program.is_foreign) return;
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

std::vector<Id> targets_of(const Program& program, const Block& block) {
  const std::span<const std::uint32_t> operands = block.terminator->operands;
  if (block.terminator->op == OpBranch) return {operands[0]};
  if (block.terminator->op == OpBranchConditional) return {operands[1], operands[2]};
  if (block.terminator->op != OpSwitch) return {};
  const std::size_t step = size_of(component_type(program, program[operands[0]].type)) == 8 ? 3 : 2;
  std::vector<Id> labels;
  for (std::size_t i = 1; i < operands.size(); i += step) labels.push_back(operands[i]);
  return labels;
}

std::set<Id> escaping_values(const Program& program) {
  std::set<Id> escaping;
  for (const auto& [id, function] : program.functions()) {
    if (!program.is_foreign || function.blocks.empty()) continue;
    const Structure structure(program, function);
    const std::span<const Block* const> order = structure.order();
    std::map<Id, std::size_t> last_at;  // by value: the position at which the innermost construct around it ends
    std::vector<std::size_t> ends{order.size()};
    for (std::size_t at = 0; at < order.size(); ++at) {
      const Block& block = *order[at];
      while (ends.back() <= at) ends.pop_back();
      const bool is_loop = block.merge != nullptr && block.merge->op == OpLoopMerge;
      if (is_loop) ends.push_back(at + structure.construct(block).size());
      // A literal that equals an id only costs a variable.
      const auto use = [&](Id operand) {
        if (const auto found = last_at.find(operand); found != last_at.end() && found->second <= at)
          escaping.insert(operand);
      };
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op != OpPhi) std::ranges::for_each(instruction.operands, use);
        if (instruction.type != 0 && instruction.op != OpUndef) last_at[instruction.result] = ends.back();
      }
      std::ranges::for_each(block.terminator->operands, use);
      // The values for an OpPhi are read where its block is branched to, which may be the start of a loop.
      for (const Id target : targets_of(program, block)) {
        for (const Instruction& phi : structure.block(target).instructions) {
          if (phi.op != OpPhi) break;
          std::ranges::for_each(phi.operands, use);
        }
      }
      if (block.merge != nullptr && !is_loop) ends.push_back(at + structure.construct(block).size());
    }
  }
  return escaping;
}

std::span<const Block* const> Structure::construct(const Block& header) const {
  const std::size_t first = positions_.at(header.label);
  return order().subspan(first, positions_.at(header.merge->operands[0]) - first);
}

}  // namespace glparity::spirv
