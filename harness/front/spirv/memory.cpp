#include "harness/front/spirv/memory.hpp"

#include <algorithm>

#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/images.hpp"
#include "harness/front/spirv/subgroups.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using ir::Atomic;
using ir::Place;
using references::Op;
using references::Term;
using references::Terms;
using enum spv::Op;

namespace {

Terms builtin_input(Values& values, const Instruction& use, spv::BuiltIn which) {
  const auto axes = [&values](ir::Input input) {
    return Terms{values.builder.input(input, 0), values.builder.input(input, 1), values.builder.input(input, 2)};
  };
  switch (which) {
      // clang-format off
    case spv::BuiltIn::GlobalInvocationId: return axes(ir::Input::global_id);
    case spv::BuiltIn::LocalInvocationId: return axes(ir::Input::local_id);
    case spv::BuiltIn::WorkgroupId: return axes(ir::Input::group_id);
    case spv::BuiltIn::NumWorkgroups: return axes(ir::Input::group_count);
    case spv::BuiltIn::WorkgroupSize: return axes(ir::Input::local_size);
    case spv::BuiltIn::LocalInvocationIndex: return {values.builder.input(ir::Input::local_index)};
    default: return subgroup_input(values, use, which);
      // clang-format on
  }
}

/// The place that the first operand points to. A builtin input is a temporary, which each use fills.
Place first_place(Values& values, const Instruction& use) {
  const Traits& traits = values.program.traits(use.operands[0]);
  const Place& place = values.place(use.operands[0]);
  if (traits.has(spv::Decoration::BuiltIn)) {
    place.write(builtin_input(values, use, spv::BuiltIn{traits.decorations.at(spv::Decoration::BuiltIn)}), false);
  }
  return place;
}

void lower_access_chain(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  // The way to what is assigned comes after the right side, which may name the same variable.
  const bool is_assigned = std::next(&instruction)->op == OpStore;
  values.locate(instruction, is_assigned ? "=" : path_of(program, instruction.result).declaration->name);
  Place place = first_place(values, instruction);
  Id type = program.pointee(instruction.operands[0]);
  for (const Id index : instruction.operands.subspan(1)) {
    const std::size_t member = program[type].op == OpTypeStruct ? program.literal(index) : 0;
    if (program[type].op == OpTypeStruct) {
      place = place.member(member);
    } else if (is_block(program, type) || is_opaque(program, type)) {
      place = place.space_element(values.scalar(index), static_cast<std::uint32_t>(part_count(program, type)));
    } else {
      place = place.element(values.scalar(index));
    }
    type = part_type(program, type, member);
  }
  values.set(instruction.result, place);
}

/// glslang loads a whole vector for `v.xy`. The rest must not be read: another invocation may be writing it.
Terms read_for(Values& values, const Instruction& load, const Place& place) {
  const Instruction& next = *std::next(&load);
  if (next.op != OpVectorShuffle || next.operands[0] != load.result) return place.read();
  Terms terms(place.type().count, values.builder.constant({place.type().scalar, 0}));
  for (const std::uint32_t component : next.operands.subspan(2)) {
    if (component < terms.size()) terms[component] = place.element(values.builder.word(component)).read().front();
  }
  return terms;
}

void lower_load(Values& values, const Instruction& instruction) {
  const Path path = path_of(values.program, instruction.operands[0]);
  values.locate(instruction, path.declaration->name);
  const Place place = first_place(values, instruction);
  if (is_opaque(values.program, instruction.type)) return values.set(instruction.result, place);
  values.set(instruction.result, read_for(values, instruction, place));
  const Traits& root = values.program.traits(path.root);
  if (root.is_temporary || root.has(spv::Decoration::BuiltIn)) values.unset(path.root);
}

void lower_store(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  const Id pointer = instruction.operands[0];
  const Id value = instruction.operands[1];
  const Traits& root = program.traits(path_of(program, pointer).root);
  if (root.is_table) return values.set(pointer, values.table(value));
  const bool hands_on = root.is_temporary && root.name.empty();
  values.locate(instruction, hands_on ? "" : "=");
  const Place& place = values.place(pointer);
  Terms terms = values.terms(value);
  // glslang makes a uint of a bool that goes into a structure with a block's layout, and a slot has only one type.
  const auto slots = place.slots();
  for (std::size_t i = 0; i < slots.size(); ++i) terms[i] = convert(slots[i].second, terms[i]);
  if (hands_on) {
    for (Term& term : terms) term = values.builder.narrow(term, values.precisions[pointer]);
  }
  terms = place.write(std::move(terms), !hands_on);
  if (is_assignment_value(program, value)) values.set(value, std::move(terms));
}

struct AtomicRow {
  spv::Op opcode;
  Atomic atomic;
  Op op = Op::add;
  std::optional<std::uint32_t> data;  ///< if the instruction has none
};

// clang-format off
constexpr auto atomic_rows = std::to_array<AtomicRow>({
    {OpAtomicIAdd, Atomic::combine, Op::add}, {OpAtomicFAddEXT, Atomic::combine, Op::add},
    {OpAtomicISub, Atomic::combine, Op::subtract},
    {OpAtomicSMin, Atomic::combine, Op::min}, {OpAtomicUMin, Atomic::combine, Op::min},
    {OpAtomicFMinEXT, Atomic::combine, Op::min},
    {OpAtomicSMax, Atomic::combine, Op::max}, {OpAtomicUMax, Atomic::combine, Op::max},
    {OpAtomicFMaxEXT, Atomic::combine, Op::max},
    {OpAtomicAnd, Atomic::combine, Op::bit_and}, {OpAtomicOr, Atomic::combine, Op::bit_or},
    {OpAtomicXor, Atomic::combine, Op::bit_xor},
    {OpAtomicExchange, Atomic::exchange}, {OpAtomicCompareExchange, Atomic::compare_exchange},
    // Those of counters.
    {OpAtomicIIncrement, Atomic::combine, Op::add, 1}, {OpAtomicIDecrement, Atomic::combine, Op::subtract, 1},
    {OpAtomicLoad, Atomic::combine, Op::add, 0}});
// clang-format on

void lower_atomic(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  const std::span<const std::uint32_t> operands = instruction.operands;
  const auto* const row = std::ranges::find(atomic_rows, instruction.op, &AtomicRow::opcode);
  if (row == atomic_rows.end() || (row->data && program.storage(operands[0]) != spv::StorageClass::AtomicCounter)) {
    values.refuse(instruction);
  }
  const bool compares = row->atomic == Atomic::compare_exchange;
  const Term expected = compares ? values.scalar(operands.back()) : Term{};
  const Term data =
      row->data ? values.builder.word(*row->data) : values.scalar(operands[operands.size() - (compares ? 2 : 1)]);
  const Instruction& pointer = program[operands[0]];
  if (pointer.op == OpImageTexelPointer) {
    values.set(instruction.result, on_image(values, instruction, pointer.operands[0], [&](const ir::Texture& texture) {
                 return Terms{texture.atomic(values.terms(pointer.operands[1]), row->atomic, row->op, data, expected)};
               }));
    return;
  }
  const Place& target = values.place(operands[0]);
  if (target.is_in_slots()) values.refuse(instruction);
  values.locate(instruction, path_of(program, operands[0]).declaration->name);
  values.set(instruction.result, Terms{target.atomic(row->atomic, row->op, data, expected)});
}

std::uint8_t fenced_memories(std::uint32_t semantics) {
  using enum spv::MemorySemanticsMask;
  const auto has = [semantics](spv::MemorySemanticsMask bit) { return (semantics & std::uint32_t(bit)) != 0; };
  return static_cast<std::uint8_t>((has(WorkgroupMemory) ? ir::fence_shared : 0) |
                                   (has(UniformMemory) || has(AtomicCounterMemory) ? ir::fence_buffers : 0) |
                                   (has(ImageMemory) ? ir::fence_images : 0));
}

void lower_barrier(Values& values, const Instruction& instruction) {
  values.locate(instruction, "", "barrier");
  const bool waits = instruction.op == OpControlBarrier;
  // What `barrier()` orders depends on the version of GLSL, which the analyses know; glslang always names shared
  // memory.
  if (waits && spv::Scope{values.program.literal(instruction.operands[0])} == spv::Scope::Workgroup) {
    return values.builder.barrier();
  }
  values.builder.fence(fenced_memories(values.program.literal(instruction.operands.back())));
  if (waits) subgroup_of(values).barrier();
}

}  // namespace

bool lower_memory(Values& values, const Instruction& instruction) {
  const spv::Op op = instruction.op;
  if (op == OpAccessChain) {
    lower_access_chain(values, instruction);
  } else if (op == OpLoad) {
    lower_load(values, instruction);
  } else if (op == OpStore) {
    lower_store(values, instruction);
  } else if (op == OpArrayLength) {
    values.locate(instruction, "length");
    values.set(instruction.result,
               Terms{values.place(instruction.operands[0]).member(instruction.operands[1]).length()});
  } else if (is_atomic(op)) {
    lower_atomic(values, instruction);
  } else if (op == OpControlBarrier || op == OpMemoryBarrier) {
    lower_barrier(values, instruction);
  } else {
    return op == OpVariable || op == OpImageTexelPointer;  // each is read where it is used
  }
  return true;
}

}  // namespace glparity::spirv
