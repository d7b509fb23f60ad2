#include "harness/front/spirv/early_reads.hpp"

#include "harness/front/spirv/accesses.hpp"

namespace glparity::spirv {

using enum spv::Op;

namespace {

/// Appends it after what it needs, as far as that comes after `mark`: glslang puts an address together only for its
/// use.
void add_address(const Program& program, const Instruction& part, const Instruction& mark,
                 std::vector<const Instruction*>& reads) {
  if (&part < &mark) return;
  for (const Id operand : part.op == OpCompositeExtract ? part.operands.first(1) : part.operands)
    add_address(program, program[operand], mark, reads);
  reads.push_back(&part);
}

/// The load behind a value that is copied into a parameter, after its address.
std::vector<const Instruction*> read_behind(const Program& program, Id copied, const Instruction& mark) {
  // Between the two lie at most a swizzle, and conversions from the layout of a block.
  const Instruction* load = &program[copied];
  while (load->op != OpLoad && !load->operands.empty() && load > &mark) load = &program[load->operands[0]];
  std::vector<const Instruction*> reads;
  if (load->op != OpLoad || load < &mark) return reads;
  add_address(program, program[load->operands[0]], mark, reads);
  reads.push_back(load);
  return reads;
}

}  // namespace

EarlyReads::EarlyReads(const Program& program) {
  // A Vulkan driver is given glslang's order.
  if (program.vulkan) return;
  for (const auto& [id, function] : program.functions()) {
    std::map<Id, Id> copied;  // by variable: the value that was last stored to it, or to a part
    for (const Instruction& instruction : function.body) {
      if (instruction.op == OpStore) copied[path_of(program, instruction.operands[0]).root] = instruction.operands[1];
      if (instruction.op != OpFunctionCall) continue;
      const std::vector<Id>& parameters = program.functions().at(instruction.operands[0]).parameters;
      const std::span<const Id> arguments = instruction.operands.subspan(1);
      for (std::size_t i = 1; i < parameters.size(); ++i) {
        if (!program.traits(parameters[i]).is_mark || !copied.contains(arguments[i - 1])) continue;
        const auto& reads = by_mark_[arguments[i]] =
            read_behind(program, copied.at(arguments[i - 1]), program[arguments[i]]);
        moved_.insert(reads.begin(), reads.end());
      }
    }
  }
}

std::span<const Instruction* const> EarlyReads::after(const Instruction& instruction) const {
  const auto found = by_mark_.find(instruction.result);
  return found == by_mark_.end() ? std::span<const Instruction* const>() : found->second;
}

}  // namespace glparity::spirv
