#include "harness/cpu/optimize.hpp"

#include <algorithm>
#include <optional>

#include "harness/cpu/arithmetic_kernels.hpp"
#include "harness/glsl/simplify.hpp"

namespace glparity {
namespace {

using Kind = Instruction::Kind;

std::optional<std::vector<std::uint32_t>> constant_contents(const Code& code, std::uint32_t space) {
  std::vector<std::uint32_t> words(code.spaces[space].type.size / 4);
  std::vector<bool> is_set(words.size());
  bool may_store = true;  // only at the very start, before any load
  for (const Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.space != space || (instruction.kind != Kind::load && instruction.kind != Kind::store)) continue;
      may_store = may_store && instruction.kind == Kind::store;
      if (instruction.kind == Kind::load) continue;
      const ValueInfo& data = code.values[instruction.operands[data_operand]];
      if (!may_store || !data.constant || data.unset || instruction.operands[enabled_operand] != no_value ||
          code.values[instruction.operands[index_operand]].constant != 0) {
        return std::nullopt;
      }
      Number{data.type, *data.constant}.store(&words[instruction.offset]);
      is_set[instruction.offset] = true;
    }
    may_store = false;
  }
  bool is_complete = true;
  for_each_scalar(code.spaces[space].type, 0, 0, [&](const Type& /*scalar*/, std::uint64_t offset) {
    is_complete = is_complete && is_set[offset / 4];
  });
  return is_complete ? std::optional(std::move(words)) : std::nullopt;
}

}  // namespace

void share_constant_arrays(Code& code) {
  for (std::uint32_t space = 0; space < code.spaces.size(); ++space) {
    if (code.spaces[space].kind != Space::Kind::local) continue;
    std::optional<std::vector<std::uint32_t>> words = constant_contents(code, space);
    if (!words) continue;
    code.spaces[space].kind = Space::Kind::table;
    code.spaces[space].table = *std::move(words);
    std::erase_if(code.blocks[0].instructions,
                  [space](const Instruction& i) { return i.kind == Kind::store && i.space == space; });
  }
}

void fuse_arithmetic(Code& code) {
  std::vector<std::uint32_t> uses(code.values.size());
  for (const Block& block : code.blocks) for_each_use(block, [&uses](Value value) { ++uses[value]; });
  std::vector<const Instruction*> candidates(code.values.size());
  for (Block& block : code.blocks) {
    for (Instruction& outer : block.instructions) {
      if (outer.kind != Kind::compute || !is_fusable(outer.op, outer.type)) continue;
      const bool second = candidates[outer.operands[0]] == nullptr;
      const Instruction* const inner = candidates[outer.operands[second ? 1 : 0]];
      if (inner == nullptr) {
        if (uses[outer.result] == 1) candidates[outer.result] = &outer;
        continue;
      }
      outer.variant = static_cast<std::uint8_t>(second ? Fusion::inner_second : Fusion::inner_first);
      outer.offset = static_cast<std::uint32_t>(inner->op);
      outer.operands = {inner->operands[0], inner->operands[1], outer.operands[second ? 0 : 1], no_value};
    }
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result != no_value) candidates[instruction.result] = nullptr;
    }
  }
  simplify(code);
}

}  // namespace glparity
