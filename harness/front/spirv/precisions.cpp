#include "harness/front/spirv/precisions.hpp"

#include <algorithm>
#include <ranges>

#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/formulas.hpp"
#include "harness/front/spirv/subgroups.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using numeric::Precision;
using enum spv::Op;

namespace {

bool is_boolean(const Program& program, Id type) {
  const Instruction& made = without_arrays(program, type);
  return made.op == OpTypeBool || (made.op == OpTypeVector && program[made.operands[0]].op == OpTypeBool);
}

/// The innermost member of a user's structure that an OpCompositeExtract selects; may be null.
const Traits* extracted_member(const Program& program, const Instruction& extract) {
  const Instruction& whole = program[extract.operands[0]];
  if (formula_of(program, whole)) return nullptr;  // the two results of a builtin
  const Traits* member = nullptr;
  Id type = whole.type;
  for (const std::uint32_t index : extract.operands.subspan(1)) {
    if (program[type].op == OpTypeStruct) member = &program.members(type)[index];
    type = part_type(program, type, index);
  }
  return member;
}

}  // namespace

Precisions::Precisions(const Program& program) : program_(program) {
  if (!program.es) return;
  of_operands_.resize(program.bound());
  of_result_.resize(program.bound());
  of_consumer_.resize(program.bound());
  in_doubt_.resize(program.bound());
  for (const auto& [id, function] : program.functions()) {
    for (const Id parameter : function.parameters) of_result_[parameter] = program.traits(parameter).precision();
    for (const Instruction& instruction : function.body) derive(instruction);
    for (const Instruction& instruction : std::views::reverse(function.body)) consume(instruction, function);
  }
}

Precision Precisions::operator[](Id id) const {
  if (program_.vulkan && program_[id].op != OpVariable) {
    const Instruction& type = program_[program_[id].type];
    const Id first = type.op == OpTypeStruct ? type.operands[0] : type.result;
    const spv::Op kind = program_[first].op;
    const bool is_number = kind == OpTypeFloat || kind == OpTypeInt || kind == OpTypeVector || kind == OpTypeMatrix;
    const numeric::Scalar scalar = is_number ? component_type(program_, first) : numeric::Scalar::boolean;
    if (scalar == numeric::Scalar::f16) return Precision::half;
    return size_of(scalar) == 4 ? program_.traits(id).precision() : Precision::high;
  }
  if (!program_.es) return Precision::high;
  return of_operands_[id].value_or(
      std::min(of_consumer_[id].value_or(Precision::high), in_doubt_[id].value_or(Precision::high)));
}

Id Precisions::undeclared(Id pointer) const {
  const Path path = path_of(program_, pointer);
  return path.declaration->is_temporary && path.declaration->name.empty() ? path.root : 0;
}

std::vector<Id> Precisions::counted_operands(const Instruction& instruction) const {
  const std::span<const std::uint32_t> operands = instruction.operands;
  std::span<const Id> counted;
  const std::optional<Formula> formula = formula_of(program_, instruction);
  if (formula) {
    if (formula->builtin == nullptr || !formula->builtin->prototype.result) counted = formula->counted_arguments();
  } else if (instruction.op == OpLoad) {
    if (const Id temporary = undeclared(operands[0])) return {temporary};
  } else if (instruction.op == OpCompositeExtract) {
    if (extracted_member(program_, instruction) == nullptr) counted = operands.first(1);
  } else if (instruction.op == OpVectorExtractDynamic || instruction.op == OpCopyObject ||
             is_derivative(instruction.op)) {
    counted = operands.first(1);
  } else if (instruction.op == OpVectorShuffle || instruction.op == OpCompositeInsert) {
    counted = operands.first(2);
  } else if (instruction.op == OpCompositeConstruct) {
    if (program_[instruction.type].op != OpTypeStruct) counted = operands;
  } else {
    counted = subgroup_arguments(instruction);
  }
  return {counted.begin(), counted.end()};
}

Precisions::Known Precisions::declared_result(const Instruction& instruction) const {
  const std::span<const std::uint32_t> operands = instruction.operands;
  if (const std::optional<Formula> formula = formula_of(program_, instruction)) {
    return formula->builtin == nullptr ? std::nullopt : formula->builtin->prototype.result;
  }
  if (instruction.op == OpLoad && undeclared(operands[0]) == 0) {
    return path_of(program_, operands[0]).declaration->precision();
  }
  if (instruction.op == OpCompositeExtract) {
    if (const Traits* member = extracted_member(program_, instruction)) return member->precision();
  }
  if (instruction.op == OpFunctionCall) return program_.traits(operands[0]).precision();
  if (is_image_function(instruction.op)) {
    const bool is_texel = part_count(program_, instruction.type) == 4;
    return is_texel ? path_of(program_, operands[0]).declaration->precision() : Precision::high;
  }
  if (!is_atomic(instruction.op)) return std::nullopt;
  if (program_[operands[0]].op == OpImageTexelPointer) return Precision::high;
  Known highest = path_of(program_, operands[0]).declaration->precision();
  for (const Id argument : operands.subspan(1)) highest = std::max(highest, of_result_[argument]);
  return highest;
}

void Precisions::derive(const Instruction& instruction) {
  if (instruction.op == OpStore) {
    const Id pointer = instruction.operands[0];
    const Id value = instruction.operands[1];
    if (const Id temporary = undeclared(pointer)) {
      of_result_[temporary] = of_operands_[temporary] = std::max(of_operands_[temporary], of_result_[value]);
    } else if (is_assignment_value(program_, value) && !is_boolean(program_, program_[value].type)) {
      of_result_[value] = path_of(program_, pointer).declaration->precision();
    }
  }
  if (instruction.type == 0) return;
  Known& highest = of_operands_[instruction.result];
  Known& doubtful = in_doubt_[instruction.result];
  for (const Id operand : counted_operands(instruction)) {
    highest = std::max(highest, of_result_[operand]);
    doubtful = std::max(doubtful, in_doubt_[operand]);
  }
  if (is_boolean(program_, instruction.type)) {
    doubtful = std::max(doubtful, highest);
    return;
  }
  const Known declared = declared_result(instruction);
  if (const Id output = output_of(program_, instruction); output != 0 && !declared)
    doubtful = std::max<Known>(doubtful, path_of(program_, output).declaration->precision());
  of_result_[instruction.result] = declared ? declared : highest;
}

void Precisions::flow(Id operand, Precision consumer) {
  const Id type = program_[operand].op == OpVariable ? program_.pointee(operand) : program_[operand].type;
  if (!is_boolean(program_, type)) of_consumer_[operand] = std::min(of_consumer_[operand].value_or(consumer), consumer);
}

void Precisions::consume(const Instruction& instruction, const Function& function) {
  const std::span<const std::uint32_t> operands = instruction.operands;
  if (instruction.op == OpStore) {
    // What uses the value of an assignment consumes the variable, not what was assigned to it.
    of_consumer_[operands[1]].reset();
    const Id temporary = undeclared(operands[0]);
    flow(operands[1], temporary != 0 ? (*this)[temporary] : path_of(program_, operands[0]).declaration->precision());
  } else if (instruction.op == OpReturnValue) {
    flow(operands[0], program_.traits(function.id).precision());
  } else if (instruction.op == OpFunctionCall) {
    const std::vector<Id>& parameters = program_.functions().at(operands[0]).parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i)
      flow(operands[i + 1], program_.traits(parameters[i]).precision());
  } else if (instruction.op == OpCompositeConstruct && program_[instruction.type].op == OpTypeStruct) {
    for (std::size_t i = 0; i < operands.size(); ++i)
      flow(operands[i], program_.members(instruction.type)[i].precision());
  } else if (instruction.type != 0) {
    if (const Id output = output_of(program_, instruction)) {
      flow(instruction.result, path_of(program_, output).declaration->precision());
    }
    for (const Id operand : counted_operands(instruction)) flow(operand, (*this)[instruction.result]);
  }
}

}  // namespace glparity::spirv
