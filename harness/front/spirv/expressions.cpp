#include "harness/front/spirv/expressions.hpp"

#include <algorithm>

#include "harness/front/spirv/formulas.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using numeric::Precision;
using references::Argument;
using references::Term;
using references::Terms;
using enum spv::Op;

namespace {

Terms converted(Values& values, const Instruction& instruction, Id operand) {
  const numeric::Scalar type = component_type(values.program, instruction.type);
  const Precision precision = values.precisions[instruction.result];
  values.locate(instruction, "", std::string(glsl_name(type)));
  Terms terms = values.terms(operand);
  // GLSL's `length()` is an int from the start.
  const bool is_length = values.program[operand].op == OpArrayLength;
  for (Term& term : terms) {
    term = is_length
               ? convert(type, term)
               : values.builder.narrow(checked_conversion(type, values.builder.narrow(term, precision)), precision);
  }
  return terms;
}

/// SPIR-V lets the operands of these differ in signedness, as glslang's do in `u++`. And a block's bool is loaded as a
/// bool here, where glslang expects a uint.
bool takes_one_type(spv::Op op) {
  return op == OpIAdd || op == OpISub || op == OpIEqual || op == OpINotEqual || op == OpLogicalEqual ||
         op == OpLogicalNotEqual;
}

std::vector<Argument> arguments_of(Values& values, const Instruction& instruction, const Formula& formula) {
  std::vector<Argument> arguments;
  for (const Id id : formula.arguments) {
    const Id type = values.program[id].type;
    arguments.push_back(
        {values.terms(id), values.program[type].op == OpTypeMatrix ? part_count(values.program, type) : 1});
  }
  if (takes_one_type(instruction.op)) {
    for (Term& term : arguments[1].terms) term = convert(arguments[0][0].type, term);
  }
  return arguments;
}

Terms expanded(Values& values, const Instruction& instruction, const Formula& formula) {
  const references::Builtin& builtin = *formula.builtin;
  ir::CodeBuilder& builder = values.builder;
  values.locate(instruction, builtin.name.substr(builtin.name.rfind(' ') + 1), ir::Subject::of(builtin));
  std::vector<Argument> arguments = arguments_of(values, instruction, formula);
  ir::CodeBuilder::Context& context = builder.context();
  context.site.authority = builtin.authority;
  const Precision of_arguments = builtin.prototype.result ? Precision::high : values.precisions[instruction.result];
  for (Argument& argument : std::span(arguments).first(formula.counted_arguments().size())) {
    for (Term& term : argument.terms) term = builder.narrow(term, of_arguments);
  }
  context.precision = builtin.prototype.operation.value_or(of_arguments);
  context.precise = formula.precise;
  Terms result = builtin.expand(arguments);
  context.precision = Precision::high;
  context.precise = false;
  for (Term& term : result) term = builder.narrow(term, of_arguments);

  const auto second = result.begin() + std::ssize(result) / 2;
  if (instruction.op == OpUMulExtended || instruction.op == OpSMulExtended) {
    std::ranges::rotate(result, second);  // SPIR-V has the low words first
  } else if (const Id output = output_of(values.program, instruction)) {
    values.place(output).write({second, result.end()});
    result.erase(second, result.end());
  }
  return result;
}

Terms extracted(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  Id type = program[instruction.operands[0]].type;
  std::size_t first = 0;
  for (const std::uint32_t index : instruction.operands.subspan(1)) {
    if (program[type].op == OpTypeStruct) {
      for (const Id before : program[type].operands.first(index)) first += scalar_count(program, before);
    } else {
      first += index * scalar_count(program, part_type(program, type, 0));
    }
    type = part_type(program, type, index);
  }
  const std::span part = std::span(values.terms(instruction.operands[0])).subspan(first, scalar_count(program, type));
  return {part.begin(), part.end()};
}

Terms joined(Values& values, std::span<const Id> parts) {
  Terms terms;
  for (const Id part : parts) std::ranges::copy(values.terms(part), std::back_inserter(terms));
  return terms;
}

Terms shuffled(Values& values, const Instruction& instruction) {
  const Terms both = joined(values, instruction.operands.first(2));
  Terms terms;
  for (const std::uint32_t component : instruction.operands.subspan(2)) terms.push_back(both.at(component));
  return terms;
}

/// Through a variable, which checks the index.
Terms indexed(Values& values, const Instruction& instruction) {
  const Id vector = instruction.operands[0];
  values.locate(instruction, "[");
  const ir::Place holder = values.temporary(values.program[vector].type, {}, "a value");
  holder.write(values.terms(vector), false);
  Terms terms = holder.element(values.scalar(instruction.operands[1])).read();
  values.take(holder);
  return terms;
}

/// The `!= 0` with which glslang makes a bool of a block's member, which is one already.
bool is_test_of_bool(Values& values, const Instruction& instruction) {
  return instruction.op == OpINotEqual && values.scalar(instruction.operands[0]).type == numeric::Scalar::boolean &&
         is_constant_of(values.program, instruction.operands[1], 0);
}

std::optional<Terms> value_of(Values& values, const Instruction& instruction) {
  if (is_test_of_bool(values, instruction)) return values.terms(instruction.operands[0]);
  if (const std::optional<Formula> formula = formula_of(values.program, instruction)) {
    return formula->builtin != nullptr ? expanded(values, instruction, *formula)
                                       : converted(values, instruction, formula->arguments[0]);
  }
  if (instruction.op == OpCompositeConstruct) return joined(values, instruction.operands);
  if (instruction.op == OpCompositeExtract) return extracted(values, instruction);
  if (instruction.op == OpVectorShuffle) return shuffled(values, instruction);
  if (instruction.op == OpVectorExtractDynamic) return indexed(values, instruction);
  return std::nullopt;
}

}  // namespace

bool lower_expression(Values& values, const Instruction& instruction) {
  std::optional<Terms> terms = value_of(values, instruction);
  if (!terms) return false;
  values.set(instruction.result, *std::move(terms));
  return true;
}

}  // namespace glparity::spirv
