#include "harness/exec/program.hpp"

#include <algorithm>

#include "harness/base/recent_cache.hpp"
#include "harness/exec/optimize.hpp"
#include "harness/exec/registers.hpp"
#include "harness/front/spirv/lower.hpp"
#include "harness/ir/cancellation.hpp"
#include "harness/ir/rewrites.hpp"
#include "harness/ir/simplify.hpp"
#include "harness/ir/verify.hpp"
#include "references/op_table.hpp"

namespace glparity::exec {

using ir::Code;
using ir::Instruction;
using ir::Move;
using numeric::Scalar;
using references::Op;
using spirv::Specialization;

namespace {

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
        block.instructions.push_back({ir::Copy{}, type, copy, ir::operands(move.from)});
        move.from = copy;
      }
    }
  }
  ir::verify(code);
}

/// Null for an instruction that is no arithmetic. With `any_nan`, nothing can tell which NaN its result is.
ArithmeticKernel kernel_for(const Code& code, const Instruction& instruction, bool any_nan, InstructionSet set) {
  const auto operand_type = [&](std::size_t i) { return code.values[instruction.operands[i]].type; };
  if (instruction.is<ir::InBounds>()) return arithmetic_kernel(Op::less, Scalar::u32, Scalar::boolean, set);
  if (instruction.rounds_to_half()) return half_rounding_kernel(set);
  if (const auto* fused = instruction.get_if<ir::Fused>()) {
    return fused_kernel({fused->outer, fused->inner, fused->inner_is_second, any_nan}, operand_type(0), set);
  }
  const auto* const compute = instruction.get_if<ir::Compute>();
  if (compute == nullptr) return nullptr;
  if (any_nan && is_fusable(compute->op, instruction.type)) {
    return fused_kernel({.outer = compute->op, .any_nan = true}, instruction.type, set);
  }
  return arithmetic_kernel(compute->op, operand_type(info_of(compute->op).typed_operand()), instruction.type, set);
}

/// Stores only for plain values: the analyses carry each out by itself. Nothing computes between the four, so their
/// registers are all in use at the first.
void group_accesses(std::span<Operation> operations, Purpose purpose) {
  for (std::size_t first = 0; first + 4 <= operations.size(); ++first) {
    const std::span<Operation> four = operations.subspan(first, 4);
    const Instruction& leader = *four[0].instruction;
    if (!leader.is<ir::Load>() && (!leader.is<ir::Store>() || purpose != Purpose::values)) continue;
    ir::Address next = *four[0].address;
    const auto continues = [&](const Operation& operation) {
      const Instruction& access = *operation.instruction;
      const bool follows = access.action.index() == leader.action.index() &&
                           size_of(access.stored_type()) == word_bytes && *operation.address == next &&
                           access.operands[ir::index_operand] == leader.operands[ir::index_operand] &&
                           access.operands[ir::enabled_operand] == leader.operands[ir::enabled_operand];
      next.offset += word_bytes;
      return follows;
    };
    if (next.stride < 4 * word_bytes || !std::ranges::all_of(four, continues)) continue;
    for (Operation& operation : four) operation.role = Operation::Role::follows;
    four[0].role = Operation::Role::leads_four;
    first += 3;
  }
}

std::shared_ptr<const Program> assemble(Code lowered, Purpose purpose, InstructionSet set, bool is_seeded) {
  const bool is_interleaved = is_seeded || find_waits(lowered).any();
  if (is_interleaved) split_at_meetings(lowered);
  const std::vector<bool> nan_shows = values_whose_nan_shows(lowered);
  auto program = std::make_shared<Program>(Program{
      std::move(lowered), {}, {}, set, lane_kernels(set), arithmetic_kernel(Op::add, Scalar::u32, Scalar::u32, set)});
  order_moves(program->code);
  program->is_interleaved = is_interleaved;
  if (is_interleaved) program->waits = find_waits(program->code);
  const Code& code = program->code;
  Allocation allocation = allocate_registers(code);
  const auto register_of = [&](ir::Value value) {
    return value == ir::no_value ? zero_register : allocation.register_of[value];
  };
  const std::vector<std::uint32_t> uses = ir::use_counts(code);
  for (const ir::Block& block : code.blocks) {
    const std::size_t index = program->stages.size();
    Program::Stage& stage = program->stages.emplace_back();
    for (const Instruction& instruction : block.instructions) {
      const bool any_nan = purpose == Purpose::values && instruction.is<ir::Compute, ir::Fused>() &&
                           instruction.type == Scalar::f32 && !nan_shows[instruction.result];
      Operation operation{.kernel = kernel_for(code, instruction, any_nan, set),
                          .result = register_of(instruction.result),
                          .instruction = &instruction,
                          .address = instruction.address()};
      std::ranges::transform(instruction.operands, operation.operands.begin(), register_of);
      stage.operations.push_back(operation);
    }
    if (!is_interleaved) group_accesses(stage.operations, purpose);
    stage.condition = register_of(block.condition);
    if (block.condition != ir::no_value && uses[block.condition] == 1 && !block.instructions.empty()) {
      const Instruction& last = block.instructions.back();
      stage.ends_in_and = last.result == block.condition && last.computes(Op::bit_and);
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

Specialization specialization_of(const runtime::Launch& launch, const CpuOptions& options) {
  Specialization specialization{{},
                                options.subgroup_size == 0 ? shader::Limits{}.subgroup_size : options.subgroup_size};
  specialization.operand_order = options.operand_order;
  specialization.measures_images = options.measures_images;
  specialization.feeds_next = launch.feeds_next;
  for (const runtime::Binding& binding : launch.bindings) {
    specialization.images.push_back(binding.image);
    specialization.ranges.push_back(binding.range);
    specialization.bound.push_back(binding.memory.has_value());
  }
  return specialization;
}

Code lowered_code(const shader::Module& module, const Specialization& specialization) {
  // A case asks for the three purposes in turn.
  static base::RecentCache<std::pair<std::uint64_t, Specialization>, Code> lowered(4);
  return lowered.get({module.fingerprint, specialization}, [&] { return spirv::lower(module, specialization); });
}

Code code_for(const shader::Module& module, const Specialization& specialization, Purpose purpose) {
  Code code = lowered_code(module, specialization);
  if (purpose == Purpose::findings) ir::drop_notes<ir::Either, ir::Pinned, ir::Assume>(code);
  if (purpose == Purpose::ranges) {
    ir::drop_notes<ir::Use>(code);
    // Only GLSL ES 3.20 and Vulkan let a compiler multiply two sums out, and no known driver does.
    ir::note_rewrites(code,
                      module.source.language == shader::Language{true, 320} || code.rules == references::Rules::vulkan);
    ir::note_cancellations(code);
  }
  if (purpose == Purpose::values) {
    ir::drop_notes_if(code, [](const Instruction& note) {
      return note.is<ir::InBounds, ir::Require, ir::Use, ir::Narrow, ir::Either, ir::Pinned, ir::Assume,
                     ir::Forget>() &&
             !note.rounds_to_half();
    });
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
  const Specialization specialization = specialization_of(launch, options);
  const InstructionSet set = options.instruction_set.value_or(available_instruction_sets().back());
  using Key = std::tuple<std::uint64_t, Purpose, InstructionSet, bool, Specialization>;
  const bool is_seeded = options.schedule != 0;
  static base::RecentCache<Key, std::shared_ptr<const Program>> cache(64);
  return cache.get({launch.module->fingerprint, purpose, set, is_seeded, specialization}, [&] {
    return assemble(code_for(*launch.module, specialization, purpose), purpose, set, is_seeded);
  });
}

std::shared_ptr<const Program> changed_program(const runtime::Launch& launch, const CpuOptions& options,
                                               const std::function<void(Code&)>& change) {
  Code code = lowered_code(*launch.module, specialization_of(launch, options));
  change(code);
  share_constant_arrays(code);
  return assemble(std::move(code), Purpose::values,
                  options.instruction_set.value_or(available_instruction_sets().back()), options.schedule != 0);
}

}  // namespace glparity::exec
