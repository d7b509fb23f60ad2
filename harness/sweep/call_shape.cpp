#include "harness/sweep/call_shape.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include "harness/exec/program.hpp"

namespace glparity::sweeps {

using ir::Code;
using ir::Instruction;
using references::Op;

namespace {

constexpr std::uint32_t all_bits = 0xffffffff;

std::shared_ptr<const exec::Program> program_of(const Subject& subject) {
  const runtime::Job job = subject.job_for(std::array<Point, 1>{});
  return exec::program_for(std::get<runtime::Launch>(job.steps.front()), exec::Purpose::ranges, {});
}

std::vector<const Instruction*> instructions_of(const Code& code) {
  std::vector<const Instruction*> all;
  for (const ir::Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) all.push_back(&instruction);
  }
  return all;
}

/// Values then pass only through operands and moves, from the load of the argument to the stores of the result.
bool has_only_direct_flow(const Code& code) {
  return std::ranges::all_of(instructions_of(code), [&code](const Instruction* instruction) {
    if (instruction->is<ir::AtomicUpdate, ir::Ballot, ir::Shuffle>()) return false;
    const ir::Address* const address = instruction->address();
    return address == nullptr || code.spaces[address->space].kind == ir::Space::Kind::resource ||
           code.spaces[address->space].kind == ir::Space::Kind::table;
  });
}

bool loads_argument(const Subject& subject, const Code& code, const Instruction& instruction) {
  if (!instruction.is<ir::Load>()) return false;
  const ir::Space& space = code.spaces[instruction.address()->space];
  return space.kind == ir::Space::Kind::resource && std::ranges::count(subject.arrays, space.resource) != 0;
}

/// Those of operand `i` that the `wanted` bits of the result depend on.
std::uint32_t bits_of_operand(const Code& code, const Instruction& instruction, std::size_t i, std::uint32_t wanted) {
  if (instruction.is<ir::Require, ir::Copy>() && i == 0) return wanted;
  const auto is_word = [](numeric::Scalar type) {
    return type == numeric::Scalar::i32 || type == numeric::Scalar::u32;
  };
  if (!instruction.is<ir::Compute>() || !is_word(instruction.type) ||
      !is_word(code.values[instruction.operands[i]].type))
    return all_bits;
  const Op op = instruction.get_if<ir::Compute>()->op;
  if (op == Op::convert || op == Op::bitcast) return wanted;
  if (i != 0 || !instruction.has_operand(1) || !code.values[instruction.operands[1]].constant) return all_bits;
  const auto other = static_cast<std::uint32_t>(*code.values[instruction.operands[1]].constant);
  if (op == Op::bit_and) return wanted & other;
  if (op == Op::shift_left && other < 32) return wanted >> other;
  if (op != Op::shift_right || other >= 32) return all_bits;
  const bool copies_sign = instruction.type == numeric::Scalar::i32 && (wanted & ~(all_bits >> other)) != 0;
  return (wanted << other) | (copies_sign ? 1U << 31 : 0);
}

/// Those of the argument that the values of `roots`, and the way through the code, depend on.
std::uint32_t bits_behind(const Subject& subject, const Code& code, const std::vector<ir::Value>& roots) {
  std::vector<std::uint32_t> needed(code.values.size());
  bool has_grown = true;
  const auto need = [&](ir::Value value, std::uint32_t bits) {
    if (value == ir::no_value || (bits & ~needed[value]) == 0) return;
    needed[value] |= bits;
    has_grown = true;
  };
  for (const ir::Value root : roots) need(root, all_bits);
  std::uint32_t of_argument = 0;
  const auto follow = [&](const Instruction& instruction) {
    const ir::Value changed = instruction.amends() ? instruction.operands[0] : instruction.result;
    if (changed == ir::no_value || needed[changed] == 0) return;
    if (loads_argument(subject, code, instruction)) of_argument |= needed[changed];
    for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
      if (instruction.has_operand(i))
        need(instruction.operands[i], bits_of_operand(code, instruction, i, needed[changed]));
    }
  };
  while (std::exchange(has_grown, false)) {
    for (const ir::Block& block : code.blocks | std::views::reverse) {
      need(block.condition, all_bits);
      for (const ir::Edge& edge : block.edges) {
        for (const ir::Move& move : edge.moves) need(move.from, needed[move.to]);
      }
      std::ranges::for_each(block.instructions | std::views::reverse, follow);
    }
  }
  return of_argument;
}

}  // namespace

std::uint32_t needed_bits(const Subject& subject, std::uint32_t component) {
  const std::shared_ptr<const exec::Program> program = program_of(subject);
  if (!has_only_direct_flow(program->code)) return all_bits;
  std::vector<ir::Value> roots;
  for (const Instruction* const instruction : instructions_of(program->code)) {
    if (instruction->is<ir::Store>() &&
        instruction->address()->offset == std::uint64_t{component} * size_of(subject.type))
      roots.insert(roots.end(), instruction->operands.begin(), instruction->operands.end());
  }
  return roots.empty() ? all_bits : bits_behind(subject, program->code, roots);
}

bool takes_nans_alike(const Subject& subject) {
  const std::shared_ptr<const exec::Program> program = program_of(subject);
  const auto casts = [](const Instruction* instruction) { return instruction->computes(Op::bitcast); };
  return has_only_direct_flow(program->code) && std::ranges::none_of(instructions_of(program->code), casts);
}

bool is_proportional(const Subject& subject) {
  const std::shared_ptr<const exec::Program> program = program_of(subject);
  const Code& code = program->code;
  const std::vector<const Instruction*> all = instructions_of(code);
  const auto is_store = [](const Instruction* instruction) { return instruction->is<ir::Store>(); };
  if (!has_only_direct_flow(code) || std::ranges::count_if(all, is_store) != 1 ||
      std::ranges::any_of(all, &Instruction::amends))
    return false;
  const auto source_of = [&all](ir::Value value) {
    const auto found = std::ranges::find(all, value, &Instruction::result);
    return found == all.end() ? nullptr : *found;
  };
  const Instruction* const product = source_of((*std::ranges::find_if(all, is_store))->operands[ir::data_operand]);
  if (product == nullptr || product->type != numeric::Scalar::f32 ||
      product->action != ir::Action(ir::Compute{Op::multiply}))
    return false;
  return std::ranges::any_of(std::array{0, 1}, [&](int i) {
    const Instruction* argument = source_of(product->operands[i]);
    // A load requires that its index is inside.
    if (argument != nullptr && argument->is<ir::Require>() && bits_behind(subject, code, {argument->operands[1]}) == 0)
      argument = source_of(argument->operands[0]);
    return argument != nullptr && loads_argument(subject, code, *argument) &&
           bits_behind(subject, code, {product->operands[1 - i]}) == 0;
  });
}

}  // namespace glparity::sweeps
