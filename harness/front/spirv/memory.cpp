#include "harness/front/spirv/memory.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/addresses.hpp"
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
  if (std::optional<Terms> terms = values.stage.builtin_input(use, which)) return *std::move(terms);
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

bool is_builtin_input(const Program& program, Id variable) {
  return program.traits(variable).has(spv::Decoration::BuiltIn) &&
         program.storage(variable) != spv::StorageClass::Output;
}

/// The place that the first operand points to. A builtin input is a temporary, which each use fills.
Place first_place(Values& values, const Instruction& use) {
  const Traits& traits = values.program.traits(use.operands[0]);
  const Place place = values.place(use.operands[0]);
  if (is_builtin_input(values.program, use.operands[0])) {
    Terms terms = builtin_input(values, use, spv::BuiltIn{traits.decorations.at(spv::Decoration::BuiltIn)});
    // A module may declare one with either signedness.
    const auto slots = place.slots();
    if (slots.size() > terms.size()) values.refuse(use);
    for (std::size_t i = 0; i < slots.size(); ++i) terms[i] = convert(slots[i].second, terms[i]);
    place.write(std::move(terms), false);
  }
  return place;
}

/// In 32 bits. One that has more, and needs them, lies outside any buffer.
Term index_in(Values& values, Id id) {
  const Term index = values.scalar(id);
  if (size_of(index.type) == 4) return index;
  return convert(numeric::Scalar::u32, min(convert(numeric::Scalar::u64, index), 0xffffffff));
}

/// Steps an address by whole elements.
void lower_pointer_step(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  const Id base = instruction.operands[0];
  if (!program.is_reference(program[base].type) || instruction.operands.size() > 2) values.refuse(instruction);
  const Term count = values.scalar(instruction.operands[1]);
  const Term steps = convert(numeric::Scalar::i64, convert(numeric::integer_type(size_of(count.type), true), count));
  const int stride = program.traits(program[base].type).number(spv::Decoration::ArrayStride, 0);
  values.set(instruction.result, Terms{values.scalar(base) + convert(numeric::Scalar::u64, steps * stride)});
}

void lower_access_chain(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  // The way to what is assigned comes after the right side, which may name the same variable.
  const bool is_assigned = std::next(&instruction)->op == OpStore;
  values.locate(instruction, is_assigned ? "=" : path_of(program, instruction.result).declaration->name);
  // The samplers that one member has in all elements of an array of structures are an array of their own.
  const bool ends_opaque = is_opaque(program, program.pointee(instruction.result));
  Place place =
      program.places.contains(instruction.result) ? values.whole(instruction.result) : first_place(values, instruction);
  Id type = program.pointee(instruction.operands[0]);
  for (const Id index : instruction.operands.subspan(1)) {
    const std::size_t member = program[type].op == OpTypeStruct ? program.literal(index) : 0;
    if (program[type].op == OpTypeStruct) {
      if (!ends_opaque) place = place.member(data_index(program, type, member));
    } else if ((is_block(program, type) && !program.is_reference(instruction.type)) || ends_opaque) {
      place = place.space_element(index_in(values, index), static_cast<std::uint32_t>(part_count(program, type)));
    } else {
      place = place.element(index_in(values, index));
    }
    type = part_type(program, type, member);
  }
  values.set(instruction.result, place);
}

/// glslang loads a whole vector for `v.xy`. The rest must not be read: another invocation may be writing it.
Terms read_for(Values& values, const Instruction& load, const Place& place) {
  const Instruction& next = *std::next(&load);
  if (!is_only_shuffled(values.program, load)) return place.read();
  Terms terms(place.type().count, values.builder.constant({held_as(place.type().scalar), 0}));
  for (std::uint32_t component : next.operands.subspan(2)) {
    if (next.operands[1] == load.result && component < 2 * terms.size())
      component %= static_cast<std::uint32_t>(terms.size());
    if (component < terms.size()) terms[component] = place.element(values.builder.word(component)).read().front();
  }
  return terms;
}

bool is_load_of_nothing(const Program& program, const Instruction& instruction) {
  return instruction.op == OpLoad && program.traits(instruction.operands[0]).is_nothing;
}

void lower_load(Values& values, const Instruction& instruction) {
  if (is_load_of_nothing(values.program, instruction)) return;
  if (std::optional<Terms> address = address_at(values, instruction.operands[0]))
    return values.set(instruction.result, *std::move(address));
  const Path path = path_of(values.program, instruction.operands[0]);
  values.locate(instruction, path.declaration->name);
  const Place place = first_place(values, instruction);
  if (is_opaque(values.program, instruction.type)) return values.set(instruction.result, place);
  values.set(instruction.result, read_for(values, instruction, place));
  const Traits& root = values.program.traits(path.root);
  if (root.is_temporary || is_builtin_input(values.program, path.root)) values.unset(path.root);
}

void lower_store(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  const Id pointer = instruction.operands[0];
  const Id value = instruction.operands[1];
  if (is_load_of_nothing(program, program[value])) return values.place(pointer).forget();
  const Traits& root = program.traits(path_of(program, pointer).root);
  if (root.is_table) return values.set(pointer, values.table(value));
  const bool hands_on = root.is_temporary && root.name.empty();
  values.locate(instruction, hands_on ? "" : "=");
  const Place place = values.place(pointer);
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
    {OpAtomicStore, Atomic::exchange},
    {OpAtomicIIncrement, Atomic::combine, Op::add, 1}, {OpAtomicIDecrement, Atomic::combine, Op::subtract, 1},
    {OpAtomicLoad, Atomic::combine, Op::add, 0}});
// clang-format on

std::uint8_t fenced_memories(const Values& values, Id semantics) {
  using enum spv::MemorySemanticsMask;
  const auto bit_for = [bits = values.program.literal(semantics)](spv::MemorySemanticsMask mask, std::uint8_t bit) {
    return (bits & std::uint32_t(mask)) != 0 ? bit : 0;
  };
  return static_cast<std::uint8_t>(
      bit_for(WorkgroupMemory, ir::fence_shared) |
      // Vulkan keeps the counters of a GL-style kernel in buffers.
      bit_for(UniformMemory, ir::fence_buffers | (values.program.vulkan ? ir::fence_counters : 0)) |
      bit_for(ImageMemory, ir::fence_images) | bit_for(AtomicCounterMemory, ir::fence_counters));
}

ir::Scope scope_of(const Values& values, Id scope) {
  const spv::Scope named{values.program.literal(scope)};
  if (named == spv::Scope::Subgroup || named == spv::Scope::Invocation) return ir::Scope::subgroup;
  return named == spv::Scope::Workgroup ? ir::Scope::group : ir::Scope::device;
}

/// An atomic that releases is a fence, and then the atomic.
void lower_release(Values& values, const Instruction& atomic) {
  using enum spv::MemorySemanticsMask;
  constexpr auto releasing =
      std::uint32_t(Release) | std::uint32_t(AcquireRelease) | std::uint32_t(SequentiallyConsistent);
  const std::uint8_t memories = fenced_memories(values, atomic.operands[2]);
  if ((values.program.literal(atomic.operands[2]) & releasing) == 0 || memories == 0) return;
  values.locate(atomic, "", "an atomic");
  values.builder.fence(memories, scope_of(values, atomic.operands[1]));
}

void lower_atomic(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  const std::span<const std::uint32_t> operands = instruction.operands;
  const auto* const row = std::ranges::find(atomic_rows, instruction.op, &AtomicRow::opcode);
  const numeric::Scalar type = component_type(program, program.pointee(operands[0]));
  if (row == atomic_rows.end() || is_small(type) || part_count(program, program.pointee(operands[0])) > 0)
    values.refuse(instruction);
  const bool needs_sign = instruction.op == OpAtomicSMin || instruction.op == OpAtomicSMax;
  if ((needs_sign || instruction.op == OpAtomicUMin || instruction.op == OpAtomicUMax) &&
      needs_sign != is_signed_integer(type))
    values.refuse(instruction);
  if (program.vulkan) lower_release(values, instruction);
  const bool compares = row->atomic == Atomic::compare_exchange;
  const Term expected = compares ? values.scalar(operands.back()) : Term{};
  // To add -0 changes no float.
  const Term data = row->data ? values.builder.constant(numeric::Number::from_double(type, *row->data == 0 ? -0.0 : 1))
                              : values.scalar(operands[operands.size() - (compares ? 2 : 1)]);
  const Instruction& pointer = program[operands[0]];
  Terms old;
  if (pointer.op == OpImageTexelPointer) {
    old = on_image(values, instruction, pointer.operands[0], [&](const ir::Texture& texture) {
      return Terms{texture.atomic(coordinates_in(values, pointer.operands[1]), row->atomic, row->op, data, expected)};
    });
  } else {
    const Place target = values.place(operands[0]);
    if (target.is_in_slots()) values.refuse(instruction);
    values.locate(instruction, path_of(program, operands[0]).declaration->name);
    old = {target.atomic(row->atomic, row->op, data, expected)};
  }
  if (instruction.result != 0) values.set(instruction.result, std::move(old));
}

void lower_barrier(Values& values, const Instruction& instruction) {
  values.locate(instruction, "", "barrier");
  const std::span<const std::uint32_t> operands = instruction.operands;
  const bool waits = instruction.op == OpControlBarrier;
  const bool is_barrier = waits && scope_of(values, operands[0]) != ir::Scope::subgroup;
  // What `barrier()` does for shared memory depends on the version of GLSL, which the analyses know; glslang always
  // names it.
  const bool is_implied = is_barrier && (!values.program.vulkan || values.module.barrier_orders_shared);
  const std::uint8_t memories = fenced_memories(values, operands.back()) & (is_implied ? ~ir::fence_shared : ~0);
  if (memories != 0) values.builder.fence(memories, scope_of(values, operands[operands.size() - 2]));
  if (is_barrier) return values.builder.barrier();
  if (waits) subgroup_of(values).barrier();
}

}  // namespace

void initialize(Values& values, Id variable) {
  const Program& program = values.program;
  const std::span<const Id> operands = program[variable].operands;
  if (operands.size() < 2 || program.storage(variable) == spv::StorageClass::UniformConstant) return;
  values.place(variable).write(values.terms(operands[1]));
  if (program.storage(variable) != spv::StorageClass::Workgroup) return;
  values.builder.fence(ir::fence_shared, ir::Scope::group);
  values.builder.barrier();
}

bool lower_memory(Values& values, const Instruction& instruction) {
  const spv::Op op = instruction.op;
  if (op == OpAccessChain) {
    lower_access_chain(values, instruction);
  } else if (op == OpLoad) {
    lower_load(values, instruction);
  } else if (op == OpStore) {
    lower_store(values, instruction);
  } else if (op == OpCopyMemory) {
    values.locate(instruction, "");
    values.place(instruction.operands[0]).write(values.place(instruction.operands[1]).read());
  } else if (op == OpPtrAccessChain) {
    lower_pointer_step(values, instruction);
  } else if (op == OpVariable) {
    initialize(values, instruction.result);
  } else if (op == OpArrayLength) {
    values.locate(instruction, "length");
    values.set(instruction.result,
               Terms{values.place(instruction.operands[0]).member(instruction.operands[1]).length()});
  } else if (is_atomic(op)) {
    lower_atomic(values, instruction);
  } else if (op == OpControlBarrier || op == OpMemoryBarrier) {
    lower_barrier(values, instruction);
  } else {
    return op == OpImageTexelPointer;  // it is read where it is used
  }
  return true;
}

}  // namespace glparity::spirv
