#include "harness/exec/optimize.hpp"

#include <algorithm>

#include "harness/ir/simplify.hpp"

namespace glparity::exec {

using ir::Block;
using ir::Code;
using ir::Instruction;
using references::Op;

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
      const ir::ValueInfo& data = code.values[instruction.operands[ir::data_operand]];
      if (!may_store || !data.constant || data.unset || instruction.operands[ir::enabled_operand] != ir::no_value ||
          code.values[instruction.operands[ir::index_operand]].constant != 0) {
        return std::nullopt;
      }
      numeric::Number{data.type, *data.constant}.store(&words[instruction.offset]);
      is_set[instruction.offset] = true;
    }
    may_store = false;
  }
  bool is_complete = true;
  shader::for_each_scalar(code.spaces[space].type, 0, 0, [&](const shader::Type& /*scalar*/, std::uint64_t offset) {
    is_complete = is_complete && is_set[offset / 4];
  });
  return is_complete ? std::optional(std::move(words)) : std::nullopt;
}

/// The bits of a `compute`'s `variant`. Its `offset` is the inner Op.
constexpr std::uint8_t inner_first = 1;
constexpr std::uint8_t inner_second = 2;
constexpr std::uint8_t any_nan = 4;

/// Marks the sums and products of floats that only feed others, or comparisons.
void mark_unseen_nans(Code& code) {
  std::vector<ir::Value> open;
  for (const Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      const Op op = instruction.op;
      const bool is_blind =
          instruction.kind == Kind::compute && (op <= Op::multiply || (op >= Op::less && op <= Op::not_equal));
      if (!is_blind) open.insert(open.end(), instruction.operands.begin(), instruction.operands.end());
    }
  }
  const std::vector<bool> is_seen = ir::reached_from(std::move(open), ir::move_sources(code));
  for (Block& block : code.blocks) {
    for (Instruction& instruction : block.instructions) {
      if (instruction.kind == Kind::compute && instruction.op <= Op::multiply &&
          instruction.type == numeric::Scalar::f32 && !is_seen[instruction.result]) {
        instruction.variant |= any_nan;
      }
    }
  }
}

}  // namespace

void share_constant_arrays(Code& code) {
  for (std::uint32_t space = 0; space < code.spaces.size(); ++space) {
    if (code.spaces[space].kind != ir::Space::Kind::local) continue;
    std::optional<std::vector<std::uint32_t>> words = constant_contents(code, space);
    if (!words) continue;
    code.spaces[space].kind = ir::Space::Kind::table;
    code.spaces[space].table = *std::move(words);
    std::erase_if(code.blocks[0].instructions,
                  [space](const Instruction& i) { return i.kind == Kind::store && i.space == space; });
  }
}

void fuse_arithmetic(Code& code) {
  const std::vector<std::uint32_t> uses = ir::use_counts(code);
  std::vector<const Instruction*> candidates(code.values.size());
  for (Block& block : code.blocks) {
    for (Instruction& outer : block.instructions) {
      if (outer.kind != Kind::compute) continue;
      const bool compares = outer.op == Op::less && code.values[outer.operands[0]].type == numeric::Scalar::f32;
      if (!compares && !is_fusable(outer.op, outer.type)) continue;
      const bool second = candidates[outer.operands[0]] == nullptr;
      const Instruction* const inner = candidates[outer.operands[second ? 1 : 0]];
      if (inner == nullptr) {
        if (!compares && uses[outer.result] == 1) candidates[outer.result] = &outer;
        continue;
      }
      outer.variant = second ? inner_second : inner_first;
      outer.offset = static_cast<std::uint32_t>(inner->op);
      outer.operands = {inner->operands[0], inner->operands[1], outer.operands[second ? 0 : 1], ir::no_value};
    }
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result != ir::no_value) candidates[instruction.result] = nullptr;
    }
  }
  ir::simplify(code);
  mark_unseen_nans(code);
}

std::optional<Fusion> fusion_of(const Instruction& instruction) {
  const std::uint8_t bits = instruction.variant;
  if (bits == 0) return std::nullopt;
  const bool has_inner = (bits & (inner_first | inner_second)) != 0;
  return Fusion{instruction.op, has_inner ? std::optional(static_cast<Op>(instruction.offset)) : std::nullopt,
                (bits & inner_second) != 0, (bits & any_nan) != 0};
}

}  // namespace glparity::exec
