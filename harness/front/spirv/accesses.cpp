#include "harness/front/spirv/accesses.hpp"

#include <algorithm>
#include <utility>

#include "harness/front/spirv/formulas.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using enum spv::Op;

namespace {

/// For `v.yx = w`, glslang loads `v` only to replace all of its components.
bool is_replaced_at_once(const Program& program, const Instruction& load) {
  const Instruction& next = *std::next(&load);
  if (!is_only_shuffled(program, load)) return false;
  const std::size_t count = part_count(program, load.type);
  return std::ranges::all_of(next.operands.subspan(2), [count](std::uint32_t component) { return component >= count; });
}

Access argument_access(const Program& program, Id pointer) {
  const Instruction& element = without_arrays(program, program.pointee(pointer));
  const bool is_texture = element.op == OpTypeImage && element.operands[5] == 1;
  if (element.op == OpTypeSampledImage || is_texture) return {pointer, true, false};
  const Traits& declared = program.traits(path_of(program, pointer).root);
  return {pointer, !declared.has(spv::Decoration::NonReadable), !declared.has(spv::Decoration::NonWritable)};
}

}  // namespace

bool is_only_shuffled(const Program& program, const Instruction& load) {
  const Instruction& next = *std::next(&load);
  if (next.op != OpVectorShuffle || next.operands[0] != load.result) return false;
  return !program.is_foreign ||
         std::cmp_equal(program.uses_of(load.result), std::ranges::count(next.operands, load.result));
}

bool is_assignment_value(const Program& program, Id value) {
  return !program.is_foreign && !program.is_constant(value) && program[value].op != OpFunctionParameter;
}

bool is_image_function(spv::Op op) {
  // The specification numbers them in runs, and never changes a number.
  return (op >= OpImageSampleImplicitLod && op <= OpImageQuerySamples && op != OpImage) ||
         (op >= OpImageSparseSampleImplicitLod && op <= OpImageSparseDrefGather) || op == OpImageSparseRead;
}

bool is_sample(spv::Op op) { return op >= OpImageSampleImplicitLod && op <= OpImageSampleProjDrefExplicitLod; }

bool has_implicit_lod(spv::Op op) {
  return op == OpImageSampleImplicitLod || op == OpImageSampleDrefImplicitLod || op == OpImageSampleProjImplicitLod ||
         op == OpImageSampleProjDrefImplicitLod;
}

bool is_derivative(spv::Op op) { return op >= OpDPdx && op <= OpFwidthCoarse; }

bool is_atomic(spv::Op op) {
  return (op >= OpAtomicLoad && op <= OpAtomicXor) || op == OpAtomicFAddEXT || op == OpAtomicFMinEXT ||
         op == OpAtomicFMaxEXT;
}

Path path_of(const Program& program, Id pointer) {
  const Instruction& made = program[pointer];
  if (program.is_reference(made.type) && made.op != OpAccessChain)
    return {.root = pointer, .declaration = &program.traits(pointer)};
  if (made.op == OpLoad || made.op == OpImage || made.op == OpSampledImage || made.op == OpCopyObject ||
      made.op == OpImageTexelPointer) {
    return path_of(program, made.operands[0]);
  }
  if (made.op != OpAccessChain || program.places.contains(pointer))
    return {.root = pointer, .declaration = &program.traits(pointer)};
  Path path = path_of(program, made.operands[0]);
  Id type = program.pointee(made.operands[0]);
  for (const Id index : made.operands.subspan(1)) {
    const std::size_t member = program[type].op == OpTypeStruct ? program.literal(index) : 0;
    if (program[type].op == OpTypeStruct) {
      path.first_member = path.first_member.value_or(member);
      path.declaration = &program.members(type)[member];
    } else if (program[type].op == OpTypeArray || program[type].op == OpTypeRuntimeArray) {
      path.has_variable_index = path.has_variable_index || !program.is_constant(index);
    }
    type = part_type(program, type, member);
  }
  return path;
}

std::vector<Access> accesses_of(const Program& program, const Instruction& instruction) {
  const spv::Op op = instruction.op;
  const std::span<const std::uint32_t> operands = instruction.operands;
  if (op == OpLoad && (is_opaque(program, instruction.type) || is_replaced_at_once(program, instruction))) return {};
  if (op == OpCopyMemory) return {{operands[1], true, false}, {operands[0], false, true}};
  if (op == OpStore || op == OpImageWrite || op == OpAtomicStore) return {{operands[0], false, true}};
  if (op == OpLoad || op == OpArrayLength || is_image_function(op)) return {{operands[0], true, false}};
  if (is_atomic(op)) return {{operands[0], true, true}};
  if (const Id output = output_of(program, instruction)) return {{output, false, true}};
  std::vector<Access> accesses;
  for (const Id argument : op == OpFunctionCall ? operands.subspan(1) : std::span<const Id>()) {
    if (program.is_logical(program[argument].type)) accesses.push_back(argument_access(program, argument));
  }
  return accesses;
}

}  // namespace glparity::spirv
