#include "harness/front/spirv/expressions.hpp"

#include <algorithm>
#include <array>

#include "harness/front/spirv/formulas.hpp"
#include "harness/front/spirv/integers.hpp"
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
  const numeric::Scalar from = component_type(values.program, values.program[operand].type);
  const numeric::Scalar to = is_float(from) ? with_sign_for(instruction, type) : type;
  for (Term& term : terms) {
    if (is_length) {
      term = convert(type, term);
      continue;
    }
    term = values.builder.narrow(reinterpreted(term, from, with_sign_for(instruction, from)), precision);
    term = values.builder.narrow(wrapped_to(type, checked_conversion(to, term)), precision);
  }
  return terms;
}

/// The leading operands that an instruction reads as integers of one kind. The rest are counts.
std::size_t typed_operands(spv::Op op) {
  if (op == OpShiftLeftLogical || op == OpShiftRightLogical || op == OpShiftRightArithmetic ||
      op == OpBitFieldSExtract || op == OpBitFieldUExtract)
    return 1;
  return op == OpBitFieldInsert ? 2 : 4;
}

std::vector<Argument> arguments_of(Values& values, const Instruction& instruction, const Formula& formula) {
  std::vector<Argument> arguments;
  for (const Id id : formula.arguments) {
    const Id type = values.program[id].type;
    arguments.push_back(
        {values.terms(id), values.program[type].op == OpTypeMatrix ? part_count(values.program, type) : 1});
  }
  const auto declared = [&](std::size_t i) {
    return component_type(values.program, values.program[formula.arguments[i]].type);
  };
  const spv::Op op = instruction.op;
  if (op == OpSelect) return arguments;
  if (op == OpIEqual || op == OpINotEqual || op == OpLogicalEqual || op == OpLogicalNotEqual) {
    // A block's bool is loaded as a bool here, where glslang expects a uint.
    for (Term& term : arguments[1].terms)
      term = convert(arguments[0][0].type, reinterpreted(term, declared(1), declared(0)));
    return arguments;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    numeric::Scalar wanted = with_sign_for(instruction, declared(i));
    if (!cares_for_sign(instruction)) wanted = declared(0);
    if (i >= typed_operands(op))
      wanted = typed_operands(op) == 1 && arguments.size() == 2 ? declared(i) : numeric::Scalar::i32;
    for (Term& term : arguments[i].terms) term = reinterpreted(term, declared(i), wanted);
  }
  return arguments;
}

/// `(m * n) * v` as `m * (n * v)`, and the same from the other side: the vector meets one matrix after the other.
Terms through_each_matrix(Values& values, const references::Builtin& times, Id matrix, const Argument& vector,
                          bool from_left) {
  const Instruction& product = values.program[matrix];
  if (product.op != OpMatrixTimesMatrix) {
    const Argument whole{values.terms(matrix), part_count(values.program, product.type)};
    return times.expand(from_left ? std::array{vector, whole} : std::array{whole, vector});
  }
  const Argument halfway{through_each_matrix(values, times, product.operands[from_left ? 0 : 1], vector, from_left)};
  return through_each_matrix(values, times, product.operands[from_left ? 1 : 0], halfway, from_left);
}

/// Mesa's compiler for GLSL spares itself the product of two matrices, and may then overflow elsewhere.
void allow_other_grouping(Values& values, const Instruction& instruction, const references::Builtin& times,
                          std::span<const Argument> arguments, Terms& result) {
  const bool from_left = instruction.op == OpVectorTimesMatrix;
  if (!from_left && instruction.op != OpMatrixTimesVector) return;
  const Id matrix = instruction.operands[from_left ? 1 : 0];
  if (values.program[matrix].op != OpMatrixTimesMatrix) return;
  const Terms other = through_each_matrix(values, times, matrix, arguments[from_left ? 0 : 1], from_left);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = values.builder.either(result[i], other[i]);
}

Terms expanded(Values& values, const Instruction& instruction, const Formula& formula) {
  const references::Builtin& builtin = *formula.builtin;
  ir::CodeBuilder& builder = values.builder;
  values.locate(instruction, builtin.name.substr(builtin.name.rfind(' ') + 1), ir::Subject::of(builtin));
  std::vector<Argument> arguments = arguments_of(values, instruction, formula);
  ir::CodeBuilder::Context& context = builder.context();
  context.site.authority = builtin.authority;
  // The prototypes are those of ES.
  const references::Builtin::Prototype prototype =
      values.program.vulkan ? references::Builtin::Prototype{} : builtin.prototype;
  const Precision of_arguments = prototype.result ? Precision::high : values.precisions[instruction.result];
  for (Argument& argument : std::span(arguments).first(formula.counted_arguments().size())) {
    for (Term& term : argument.terms) term = builder.narrow(term, of_arguments);
  }
  context.precision = prototype.operation.value_or(of_arguments);
  context.precise = formula.precise;
  Terms result = builtin.expand(arguments);
  if (!values.program.is_foreign) allow_other_grouping(values, instruction, builtin, arguments, result);
  context.precision = Precision::high;
  context.precise = false;
  for (Term& term : result) term = builder.narrow(term, of_arguments);

  if (values.orders.is_open(instruction.result)) {
    constexpr references::Hazard hazard{references::Hazard::Kind::operand_order, ""};
    result.front() = builder.require(result.front(), builder.truth(false), hazard, {});
  }
  const auto second = result.begin() + std::ssize(result) / 2;
  if (instruction.op == OpUMulExtended || instruction.op == OpSMulExtended) {
    std::ranges::rotate(result, second);  // SPIR-V has the low words first
  } else if (const Id output = output_of(values.program, instruction)) {
    values.place(output).write({second, result.end()});
    result.erase(second, result.end());
  }
  const std::vector<numeric::Scalar> types = scalar_types(values.program, instruction.type);
  for (std::size_t i = 0; i < result.size() && instruction.op != OpSelect; ++i)
    result[i] = wrapped_to(types.at(i), result[i]);
  if (is_small(types.front()) && typed_operands(instruction.op) == 1 && arguments.size() == 2) {
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] = builder.require(result[i], arguments[1][i] < 8 * size_of(types.front()),
                                  {references::Hazard::Kind::integer, "for a count of the type's width or more"},
                                  {arguments[0][i], arguments[1][i]});
    }
  }
  return result;
}

/// The first scalar of the part that `indices` select in a value of that type.
std::size_t start_of_part(const Program& program, Id type, std::span<const std::uint32_t> indices) {
  std::size_t first = 0;
  for (const std::uint32_t index : indices) {
    if (program[type].op == OpTypeStruct) {
      for (const Id before : program[type].operands.first(index)) first += scalar_count(program, before);
    } else {
      first += index * scalar_count(program, part_type(program, type, 0));
    }
    type = part_type(program, type, index);
  }
  return first;
}

Terms extracted(Values& values, const Instruction& instruction) {
  const Program& program = values.program;
  const Id whole = instruction.operands[0];
  const std::span part = std::span(values.terms(whole))
                             .subspan(start_of_part(program, program[whole].type, instruction.operands.subspan(1)),
                                      scalar_count(program, instruction.type));
  return {part.begin(), part.end()};
}

Terms inserted(Values& values, const Instruction& instruction) {
  Terms terms = values.terms(instruction.operands[1]);
  const std::size_t first = start_of_part(values.program, instruction.type, instruction.operands.subspan(2));
  std::ranges::copy(values.terms(instruction.operands[0]), std::span(terms).subspan(first).begin());
  return terms;
}

Terms joined(Values& values, std::span<const Id> parts) {
  Terms terms;
  for (const Id part : parts) std::ranges::copy(values.terms(part), std::back_inserter(terms));
  return terms;
}

Terms shuffled(Values& values, const Instruction& instruction) {
  const Terms both = joined(values, instruction.operands.first(2));
  Terms terms;
  for (const std::uint32_t component : instruction.operands.subspan(2))
    terms.push_back(component < both.size() ? both[component]
                                            : values.undefined(part_type(values.program, instruction.type, 0)).front());
  return terms;
}

/// Through a variable, which checks the index.
Terms indexed(Values& values, const Instruction& instruction) {
  const Id vector = instruction.operands[0];
  values.locate(instruction, "[");
  const ir::Place holder = values.temporary(values.program[vector].type, {}, "a value");
  holder.write(values.terms(vector), false);
  const ir::Place element = holder.element(values.scalar(instruction.operands.back()));
  if (instruction.op == OpVectorInsertDynamic) {
    element.write(values.terms(instruction.operands[1]), false);
    return values.take(holder);
  }
  Terms terms = element.read();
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
  if (instruction.op == OpCopyObject && !is_opaque(values.program, instruction.type) &&
      !values.program.is_logical(instruction.type))
    return values.terms(instruction.operands[0]);
  if (instruction.op == OpCompositeConstruct) return joined(values, instruction.operands);
  if (instruction.op == OpCompositeExtract) return extracted(values, instruction);
  if (instruction.op == OpCompositeInsert) return inserted(values, instruction);
  if (instruction.op == OpVectorShuffle) return shuffled(values, instruction);
  if (instruction.op == OpVectorExtractDynamic || instruction.op == OpVectorInsertDynamic)
    return indexed(values, instruction);
  const Program& program = values.program;
  if (instruction.op == OpBitcast) {
    values.locate(instruction, "", "a cast of bits");
    const Id operand = instruction.operands[0];
    return recut(values.terms(operand), component_type(program, program[operand].type),
                 component_type(program, instruction.type));
  }
  return integer_dot(program, instruction, [&](Id operand) {
    values.locate(instruction, "", "dot");
    return values.terms(operand);
  });
}

}  // namespace

bool lower_expression(Values& values, const Instruction& instruction) {
  std::optional<Terms> terms = value_of(values, instruction);
  if (!terms) return false;
  values.set(instruction.result, *std::move(terms));
  return true;
}

}  // namespace glparity::spirv
