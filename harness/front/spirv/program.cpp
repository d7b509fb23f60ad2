#include "harness/front/spirv/program.hpp"
#include "harness/front/spirv/words.hpp"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <algorithm>
#include <stdexcept>

namespace glparity::spirv {

using enum spv::Op;

namespace {

void decorate(Traits& traits, std::span<const std::uint32_t> decoration) {
  traits.decorations[spv::Decoration{decoration[0]}] = decoration.size() > 1 ? decoration[1] : 0;
}

/// Of two instructions that mean the same here, the commoner.
spv::Op plain_form(spv::Op op) {
  if (op == OpInBoundsAccessChain) return OpAccessChain;
  if (op == OpInBoundsPtrAccessChain) return OpPtrAccessChain;
  if (op == OpCopyLogical) return OpCopyObject;
  return op == OpTerminateInvocation ? OpKill : op;
}

Block block_of(std::span<const Instruction> instructions) {
  Block block{.label = instructions.front().result,
              .instructions = instructions.subspan(1, instructions.size() - 2),
              .terminator = &instructions.back()};
  const Instruction& before = instructions[instructions.size() - 2];
  if (before.op == OpSelectionMerge || before.op == OpLoopMerge) {
    block.merge = &before;
    block.instructions = block.instructions.first(block.instructions.size() - 1);
  }
  return block;
}

}  // namespace

std::string string_in(std::span<const std::uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(bytes.substr(0, bytes.find('\0')));
}

int Traits::number(spv::Decoration decoration, int otherwise) const {
  return has(decoration) ? static_cast<int>(decorations.at(decoration)) : otherwise;
}

numeric::Precision Traits::precision() const {
  if (!has(spv::Decoration::RelaxedPrecision)) return numeric::Precision::high;
  return is_lowp ? numeric::Precision::low : numeric::Precision::medium;
}

Program::Program(std::vector<std::uint32_t> words) : words_(std::move(words)) {
  if (words_.size() < header_words || words_[0] != spv::MagicNumber) throw std::logic_error("this is no SPIR-V");
  ids_.resize(words_[bound_word]);
  Location location;
  for (auto rest = std::span<const std::uint32_t>(words_).subspan(header_words); !rest.empty();) {
    const std::size_t size = size_of_first(rest);
    Instruction instruction{.op = plain_form(spv::Op{rest[0] & spv::OpCodeMask}), .location = location};
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.op, &has_result, &has_type);
    std::size_t next = 1;
    if (size < next + std::size_t{has_result} + std::size_t{has_type} || size > rest.size()) {
      throw std::logic_error("an instruction of the SPIR-V is cut short");
    }
    if (has_type) instruction.type = rest[next++];
    if (has_result) instruction.result = rest[next++];
    instruction.operands = rest.subspan(next, size - next);
    rest = rest.subspan(size);
    // A line ends with its block, but glslang does not always repeat it in the next.
    if (instruction.op == OpLine) location = {instruction.operands[0], static_cast<int>(instruction.operands[1])};
    if (instruction.op == OpExtInst && traits(instruction.operands[0]).name.starts_with("NonSemantic.")) {
      read_debug_information(instruction, location);
      continue;
    }
    if (!read(instruction)) continue;
    for (const Id operand : instruction.operands) {
      if (operand < ids_.size()) ++ids_[operand].uses;
    }
    if (has_result) ids_.at(instruction.result).definition = instructions_.size();
    instructions_.push_back(instruction);
  }
  find_functions();
  find_local_size();
}

void Program::read_debug_information(const Instruction& instruction, Location& location) {
  if (traits(instruction.operands[0]).name != "NonSemantic.Shader.DebugInfo.100") return;
  // The validator has not looked at all of these.
  const std::span<const Id> operands = instruction.operands.subspan(2);
  const auto is = [&](std::size_t i, spv::Op op) {
    return i < operands.size() && operands[i] < bound() && ids_[operands[i]].definition != SIZE_MAX &&
           (*this)[operands[i]].op == op;
  };
  const std::uint32_t which = instruction.operands[1];
  if (which == NonSemanticShaderDebugInfo100DebugSource && is(0, OpString)) {
    last_file_ = operands[0];
    traits(instruction.result).name = traits(last_file_).name;
    if (is(1, OpString)) texts_[last_file_] = traits(operands[1]).name;
  } else if (which == NonSemanticShaderDebugInfo100DebugSourceContinued && is(0, OpString)) {
    texts_[last_file_] += traits(operands[0]).name;
  } else if (which == NonSemanticShaderDebugInfo100DebugLine && is(1, OpConstant) && operands[0] < bound()) {
    location = {operands[0], static_cast<int>(literal(operands[1]))};
  }
}

/// A constant that is the builtin overrules the execution mode.
void Program::find_local_size() {
  for (const Instruction& constant : instructions_) {
    if (constant.op == OpConstantComposite &&
        traits(constant.result).number(spv::Decoration::BuiltIn, -1) == static_cast<int>(spv::BuiltIn::WorkgroupSize))
      std::ranges::copy(constant.operands.first(3), local_size_ids_.begin());
  }
  for (std::size_t axis = 0; axis < 3 && stage_ == shader::Stage::compute; ++axis) {
    if (const Id id = local_size_ids_.at(axis); id != 0 && is_constant(id)) local_size_.at(axis) = literal(id);
  }
}

std::size_t Program::size_of_first(std::span<const std::uint32_t> words) const {
  // The count has 16 bits. glslang writes a larger array all the same, and then only its type tells.
  const spv::Op op{words[0] & spv::OpCodeMask};
  const bool is_array =
      (op == OpCompositeConstruct || op == OpConstantComposite) && (*this)[words[1]].op == OpTypeArray;
  return is_array ? std::size_t{3} + literal((*this)[words[1]].operands[1]) : words[0] >> spv::WordCountShift;
}

bool Program::read(const Instruction& instruction) {
  const std::span<const std::uint32_t> operands = instruction.operands;
  const auto member = [&]() -> Traits& {
    std::vector<Traits>& all = members(operands[0]);
    all.resize(std::max<std::size_t>(all.size(), operands[1] + 1));
    return all[operands[1]];
  };
  switch (instruction.op) {
    case OpLine:
    case OpNoLine:
    case OpNop:
    case OpTypeForwardPointer:
      return false;
    case OpSource:
      if (operands.size() > 3) texts_[last_file_ = operands[2]] = string_in(operands.subspan(3));
      return false;
    case OpSourceContinued:
      texts_[last_file_] += string_in(operands);
      return false;
    case OpExecutionModeId:
      if (spv::ExecutionMode{operands[1]} == spv::ExecutionMode::LocalSizeId)
        std::ranges::copy(operands.subspan(2, 3), local_size_ids_.begin());
      return true;
    case OpName:
      traits(operands[0]).name = string_in(operands.subspan(1));
      return false;
    case OpMemberName:
      member().name = string_in(operands.subspan(2));
      return false;
    case OpDecorate:
      decorate(traits(operands[0]), operands.subspan(1));
      return false;
    case OpMemberDecorate:
      decorate(member(), operands.subspan(2));
      return false;
    case OpString:
    case OpExtInstImport:
      traits(instruction.result).name = string_in(operands);
      return true;
    case OpEntryPoint:
      entry_point_ = operands[1];
      entry_name_ = string_in(operands.subspan(2));
      if (spv::ExecutionModel{operands[0]} == spv::ExecutionModel::Vertex) stage_ = shader::Stage::vertex;
      if (spv::ExecutionModel{operands[0]} == spv::ExecutionModel::Fragment) {
        stage_ = shader::Stage::fragment;
        local_size_ = {2, 2, 1};
      }
      return true;
    case OpExecutionMode:
      modes_.insert(spv::ExecutionMode{operands[1]});
      if (spv::ExecutionMode{operands[1]} == spv::ExecutionMode::LocalSize) {
        local_size_ = {operands[2], operands[3], operands[4]};
      }
      return true;
    case OpTypeStruct:
      members(instruction.result).resize(operands.size());
      return true;
    case OpVariable:
      if (spv::StorageClass{operands[0]} == spv::StorageClass::StorageBuffer) {
        Id block = (*this)[instruction.type].operands[1];
        while ((*this)[block].op != OpTypeStruct) block = (*this)[block].operands[0];
        traits(block).decorations[spv::Decoration::BufferBlock] = 0;
      }
      if (spv::StorageClass{operands[0]} != spv::StorageClass::Function) variables.push_back(instruction.result);
      return true;
    default:
      return true;
  }
}

void Program::find_functions() {
  Function* function = nullptr;
  const Instruction* label = nullptr;
  for (const Instruction& instruction : instructions_) {
    if (instruction.op == OpFunction) {
      function = &functions_[instruction.result];
      function->id = instruction.result;
    }
    if (function == nullptr) continue;
    if (instruction.op == OpFunctionParameter) function->parameters.push_back(instruction.result);
    if (instruction.op != OpLabel && instruction.op != OpFunctionEnd) continue;
    if (label != nullptr) {
      function->blocks.push_back(block_of({label, &instruction}));
      function->body = {&(*this)[function->blocks.front().label], &instruction};
    }
    label = instruction.op == OpLabel ? &instruction : nullptr;
  }
}

bool Program::is_constant(Id id) const {
  const spv::Op op = (*this)[id].op;
  return op == OpConstant || op == OpConstantTrue || op == OpConstantFalse || op == OpConstantComposite ||
         op == OpConstantNull;
}

}  // namespace glparity::spirv
