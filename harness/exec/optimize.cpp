#include "harness/exec/optimize.hpp"

#include <algorithm>
#include <optional>

#include "harness/exec/arithmetic_kernels.hpp"
#include "harness/ir/simplify.hpp"
#include "harness/ir/verify.hpp"
#include "references/op_table.hpp"

namespace glparity::exec {

using ir::Block;
using ir::Code;
using ir::Instruction;
using references::Op;
using references::OpInfo;

namespace {

bool accesses_space(const Instruction& instruction, std::uint32_t space) {
  return instruction.address() != nullptr && instruction.address()->space == space;
}

std::optional<std::vector<std::byte>> constant_contents(const Code& code, std::uint32_t space) {
  std::vector<std::byte> bytes(code.spaces[space].type.size);
  std::vector<bool> is_set(bytes.size());
  bool may_store = true;  // only at the very start, before any load
  for (const Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.action == ir::Action(ir::Forget{space})) return std::nullopt;
      if (!accesses_space(instruction, space)) continue;
      may_store = may_store && instruction.is<ir::Store>();
      if (instruction.is<ir::Load>()) continue;
      const ir::ValueInfo& data = code.values[instruction.operands[ir::data_operand]];
      const std::uint64_t offset = instruction.address()->offset;
      if (!may_store || !data.constant || data.unset || instruction.has_operand(ir::enabled_operand) ||
          code.values[instruction.operands[ir::index_operand]].constant != 0 ||
          offset + size_of(data.type) > bytes.size()) {
        return std::nullopt;
      }
      data.number().store(&bytes[offset]);
      is_set[offset] = true;
    }
    may_store = false;
  }
  bool is_complete = true;
  shader::for_each_scalar(code.spaces[space].type, 0, 0, [&](const shader::Type& /*scalar*/, std::uint64_t offset) {
    is_complete = is_complete && is_set[offset];
  });
  return is_complete ? std::optional(std::move(bytes)) : std::nullopt;
}

bool is_blind_to_nans(const Instruction& instruction) {
  const auto* const compute = instruction.get_if<ir::Compute>();
  if (compute == nullptr) return instruction.is<ir::Fused>();
  return info_of(compute->op).is(OpInfo::regroupable) || info_of(compute->op).is(OpInfo::comparison);
}

}  // namespace

void share_constant_arrays(Code& code) {
  for (std::uint32_t space = 0; space < code.spaces.size(); ++space) {
    if (code.spaces[space].kind != ir::Space::Kind::local) continue;
    std::optional<std::vector<std::byte>> bytes = constant_contents(code, space);
    if (!bytes) continue;
    code.spaces[space].kind = ir::Space::Kind::table;
    code.spaces[space].table = *std::move(bytes);
    std::erase_if(code.blocks[0].instructions,
                  [space](const Instruction& i) { return i.is<ir::Store>() && accesses_space(i, space); });
  }
  ir::verify(code);
}

void fuse_arithmetic(Code& code) {
  const std::vector<std::uint32_t> uses = ir::use_counts(code);
  std::vector<const Instruction*> candidates(code.values.size());
  for (Block& block : code.blocks) {
    for (Instruction& outer : block.instructions) {
      // A simulated driver rounds those in the operation itself.
      if (!outer.is<ir::Compute>() || outer.get_if<ir::Compute>()->precision == numeric::Precision::half) continue;
      const Op op = outer.get_if<ir::Compute>()->op;
      const bool compares = op == Op::less && code.values[outer.operands[0]].type == numeric::Scalar::f32;
      if (!compares && !is_fusable(op, outer.type)) continue;
      const bool second = candidates[outer.operands[0]] == nullptr;
      const Instruction* const inner = candidates[outer.operands[second ? 1 : 0]];
      if (inner == nullptr) {
        if (!compares && uses[outer.result] == 1) candidates[outer.result] = &outer;
        continue;
      }
      outer.action = ir::Fused{op, inner->get_if<ir::Compute>()->op, second};
      outer.operands = ir::operands(inner->operands[0], inner->operands[1], outer.operands[second ? 0 : 1]);
    }
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result != ir::no_value) candidates[instruction.result] = nullptr;
    }
  }
  ir::simplify(code);
}

std::vector<bool> values_whose_nan_shows(const Code& code) {
  std::vector<ir::Value> open;
  for (const Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (!is_blind_to_nans(instruction))
        open.insert(open.end(), instruction.operands.begin(), instruction.operands.end());
    }
  }
  return ir::reached_from(std::move(open), ir::move_sources(code));
}

}  // namespace glparity::exec
