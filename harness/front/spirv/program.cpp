#include "harness/front/spirv/program.hpp"

#include <algorithm>
#include <stdexcept>

namespace glparity::spirv {

using enum spv::Op;

namespace {

// SPIR-V 1.6, section 2.3.
constexpr std::size_t header_words = 5;
constexpr std::size_t bound_word = 3;

std::string string_in(std::span<const std::uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(bytes.substr(0, bytes.find('\0')));
}

void decorate(Traits& traits, std::span<const std::uint32_t> decoration) {
  traits.decorations[spv::Decoration{decoration[0]}] = decoration.size() > 1 ? decoration[1] : 0;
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
    Instruction instruction{.op = spv::Op{rest[0] & spv::OpCodeMask}, .location = location};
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
    if (!read(instruction)) continue;
    if (has_result) ids_.at(instruction.result).definition = instructions_.size();
    instructions_.push_back(instruction);
  }
  find_functions();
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
      return false;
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
      return true;
    case OpExecutionMode:
      if (spv::ExecutionMode{operands[1]} == spv::ExecutionMode::LocalSize) {
        local_size_ = {operands[2], operands[3], operands[4]};
      }
      return true;
    case OpTypeStruct:
      members(instruction.result).resize(operands.size());
      return true;
    case OpVariable:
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
