#include "harness/exec/program.hpp"

#include <algorithm>

#include "harness/base/recent_cache.hpp"
#include "harness/exec/optimize.hpp"
#include "harness/exec/registers.hpp"
#include "harness/front/glsl/lower.hpp"
#include "harness/ir/cancellation.hpp"
#include "harness/ir/simplify.hpp"

namespace glparity::exec {

using glsl::Specialization;
using ir::Code;
using ir::Instruction;
using ir::Move;
using numeric::Scalar;
using references::Op;

namespace {

using Kind = Instruction::Kind;

/// The moves of an edge happen at once, but are carried out in turn: `a, b = b, a` in a loop needs copies first.
void order_moves(Code& code) {
  for (ir::Block& block : code.blocks) {
    for (ir::Edge& edge : block.edges) {
      std::erase_if(edge.moves, [](const Move& move) { return move.from == move.to; });
      for (Move& move : edge.moves) {
        if (std::ranges::count(edge.moves, move.from, &Move::to) == 0) continue;
        const Scalar type = code.values[move.from].type;
        const auto copy = static_cast<ir::Value>(code.values.size());
        code.values.push_back({type});
        block.instructions.push_back({.kind = Kind::copy,
                                      .type = type,
                                      .result = copy,
                                      .operands = {move.from, ir::no_value, ir::no_value, ir::no_value}});
        move.from = copy;
      }
    }
  }
}

ArithmeticKernel kernel_for(const Code& code, const Instruction& instruction, InstructionSet set) {
  if (instruction.kind == Kind::in_bounds) return arithmetic_kernel(Op::less, Scalar::u32, Scalar::boolean, set);
  if (instruction.kind != Kind::compute) return nullptr;
  const Scalar operands = instruction.op == Op::select ? instruction.type : code.values[instruction.operands[0]].type;
  if (const std::optional<Fusion> fusion = fusion_of(instruction)) return fused_kernel(*fusion, operands, set);
  return arithmetic_kernel(instruction.op, operands, instruction.type, set);
}

std::shared_ptr<const Program> assemble(Code lowered, InstructionSet set) {
  auto program = std::make_shared<Program>(Program{
      std::move(lowered), {}, {}, set, lane_kernels(set), arithmetic_kernel(Op::add, Scalar::u32, Scalar::u32, set)});
  order_moves(program->code);
  const Code& code = program->code;
  Allocation allocation = allocate_registers(code);
  const auto register_of = [&](ir::Value value) { return value == ir::no_value ? 0 : allocation.register_of[value]; };
  const std::vector<std::uint32_t> uses = ir::use_counts(code);
  for (const ir::Block& block : code.blocks) {
    const std::size_t index = program->stages.size();
    Program::Stage& stage = program->stages.emplace_back();
    for (const Instruction& instruction : block.instructions) {
      Program::Operation operation{
          kernel_for(code, instruction, set), register_of(instruction.result), {}, &instruction};
      std::ranges::transform(instruction.operands, operation.operands.begin(), register_of);
      stage.operations.push_back(operation);
    }
    stage.condition = register_of(block.condition);
    if (block.condition != ir::no_value && uses[block.condition] == 1 && !block.instructions.empty()) {
      const Instruction& last = block.instructions.back();
      stage.ends_in_and = last.result == block.condition && last.kind == Kind::compute && last.op == Op::bit_and;
    }
    for (std::size_t e = 0; e < block.edges.size(); ++e) {
      const std::vector<Move>& moves = block.edges[e].moves;
      for (const Move& move : moves) {
        const bool last_use = e + 1 == block.edges.size() && allocation.last_block[move.from] == index &&
                              std::ranges::count(moves, move.from, &Move::from) == 1;
        stage.assignments.at(e).push_back(
            {register_of(move.to), register_of(move.from), code.values[move.to].type, last_use});
      }
    }
  }
  program->registers = std::move(allocation.registers);
  return program;
}

Code code_for(const shader::Module& module, const Specialization& specialization, Purpose purpose) {
  // A case asks for the three purposes in turn.
  static base::RecentCache<std::pair<std::uint64_t, Specialization>, Code> lowered(4);
  Code code = lowered.get({module.fingerprint, specialization}, [&] { return glsl::lower(module, specialization); });
  if (purpose == Purpose::findings) ir::drop_notes(code, {Kind::either, Kind::pinned, Kind::assume});
  if (purpose == Purpose::ranges) {
    ir::drop_notes(code, {Kind::use});
    ir::note_cancellations(code);
  }
  if (purpose == Purpose::values) {
    ir::drop_notes(code,
                   {Kind::in_bounds, Kind::require, Kind::use, Kind::narrow, Kind::either, Kind::pinned, Kind::assume});
    fuse_arithmetic(code);
  }
  share_constant_arrays(code);
  return code;
}

}  // namespace

bool Program::has_loop() const {
  for (std::size_t block = 0; block < code.blocks.size(); ++block) {
    if (!code.blocks[block].edges.empty() && code.blocks[block].edges[0].target <= block) return true;
  }
  return false;
}

std::shared_ptr<const Program> program_for(const runtime::Launch& launch, Purpose purpose, const CpuOptions& options) {
  Specialization specialization{{},
                                options.subgroup_size == 0 ? shader::Limits{}.subgroup_size : options.subgroup_size};
  for (const runtime::Binding& binding : launch.bindings) specialization.images.push_back(binding.image);
  const InstructionSet set = options.instruction_set.value_or(available_instruction_sets().back());
  using Key = std::tuple<std::uint64_t, Purpose, InstructionSet, Specialization>;
  static base::RecentCache<Key, std::shared_ptr<const Program>> cache(64);
  return cache.get({launch.module->fingerprint, purpose, set, specialization},
                   [&] { return assemble(code_for(*launch.module, specialization, purpose), set); });
}

}  // namespace glparity::exec
