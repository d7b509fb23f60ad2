#include "harness/front/spirv/types.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"

namespace glparity::spirv {

using numeric::Number;
using numeric::Scalar;
using enum spv::Op;

namespace {

void append_zeros(const Program& program, Id type, std::vector<Number>& numbers) {
  if (part_count(program, type) == 0) numbers.push_back({component_type(program, type), 0});
  for (std::size_t i = 0; i < part_count(program, type); ++i) {
    append_zeros(program, part_type(program, type, i), numbers);
  }
}

void append_numbers(const Program& program, const Instruction& constant, std::vector<Number>& numbers) {
  if (constant.op == OpConstantComposite) {
    for (const Id part : constant.operands) append_numbers(program, program[part], numbers);
  } else if (constant.op == OpConstant) {
    const std::uint64_t high = constant.operands.size() > 1 ? constant.operands[1] : 0;
    numbers.push_back({component_type(program, constant.type), (high << 32) | constant.operands[0]});
  } else if (constant.op == OpConstantTrue) {
    numbers.push_back(Number::of(true));
  } else {
    append_zeros(program, constant.type, numbers);
  }
}

}  // namespace

const Instruction& without_arrays(const Program& program, Id type) {
  const Instruction& made = program[type];
  return made.op == OpTypeArray || made.op == OpTypeRuntimeArray ? without_arrays(program, made.operands[0]) : made;
}

bool is_opaque(const Program& program, Id type) {
  const spv::Op op = without_arrays(program, type).op;
  return op == OpTypeImage || op == OpTypeSampledImage || op == OpTypeSampler;
}

bool is_block(const Program& program, Id type) {
  const Traits& traits = program.traits(without_arrays(program, type).result);
  return traits.has(spv::Decoration::Block) || traits.has(spv::Decoration::BufferBlock);
}

Scalar component_type(const Program& program, Id type) {
  const Instruction& made = program[type];
  if (made.op == OpTypeVector || made.op == OpTypeMatrix) return component_type(program, made.operands[0]);
  if (made.op == OpTypeBool) return Scalar::boolean;
  if (made.op == OpTypeImage || made.op == OpTypeSampledImage) {
    throw Unsupported("glparity cannot bind samplers or images inside a structure");
  }
  if (made.op != OpTypeFloat && made.op != OpTypeInt) {
    throw Unsupported(fmt::format("glparity cannot run values of the SPIR-V type {}", static_cast<unsigned>(made.op)));
  }
  const std::uint32_t bits = made.operands[0];
  const bool is_signed = made.op == OpTypeInt && made.operands[1] != 0;
  if (bits < 32) {
    const char* const kind = made.op == OpTypeFloat ? "float" : is_signed ? "int" : "uint";
    throw Unsupported(fmt::format("glparity cannot run values of type {}{}_t", kind, bits));
  }
  if (made.op == OpTypeFloat) return bits == 32 ? Scalar::f32 : Scalar::f64;
  if (is_signed) return bits == 32 ? Scalar::i32 : Scalar::i64;
  return bits == 32 ? Scalar::u32 : Scalar::u64;
}

std::size_t part_count(const Program& program, Id type) {
  const Instruction& made = program[type];
  if (made.op == OpTypeStruct) return made.operands.size();
  if (made.op == OpTypeArray) return program.literal(made.operands[1]);
  return made.op == OpTypeVector || made.op == OpTypeMatrix ? made.operands[1] : 0;
}

Id part_type(const Program& program, Id type, std::size_t index) {
  return program[type].operands[program[type].op == OpTypeStruct ? index : 0];
}

std::size_t scalar_count(const Program& program, Id type) {
  const std::size_t parts = part_count(program, type);
  if (program[type].op != OpTypeStruct) {
    return parts == 0 ? 1 : parts * scalar_count(program, part_type(program, type, 0));
  }
  std::size_t count = 0;
  for (const Id member : program[type].operands) count += scalar_count(program, member);
  return count;
}

shader::Type laid_out(const Program& program, Id type, const Traits& traits, shader::Layout layout) {
  const Instruction& made = program[type];
  const std::size_t parts = part_count(program, type);
  if (made.op == OpTypeArray || made.op == OpTypeRuntimeArray) {
    return array_type(laid_out(program, made.operands[0], traits, layout), parts, layout);
  }
  if (made.op == OpTypeStruct) {
    std::vector<shader::Member> members;
    for (std::size_t i = 0; i < parts; ++i) {
      const Traits& member = program.members(type)[i];
      const int offset = is_block(program, type) ? member.number(spv::Decoration::Offset, 0) : 0;
      members.push_back({member.name, std::uint64_t(offset), laid_out(program, made.operands[i], member, layout)});
    }
    return structure_type(program.traits(type).name, std::move(members), layout);
  }
  const Scalar scalar = traits.is_bool ? Scalar::boolean : component_type(program, type);
  if (made.op == OpTypeMatrix) {
    return matrix_type(scalar, parts, part_count(program, made.operands[0]), layout,
                       traits.has(spv::Decoration::RowMajor), traits.precision());
  }
  return shader::vector_type(scalar, std::max<std::size_t>(parts, 1), traits.precision());
}

std::vector<Number> numbers_of(const Program& program, Id constant) {
  std::vector<Number> numbers;
  append_numbers(program, program[constant], numbers);
  return numbers;
}

bool is_constant_of(const Program& program, Id id, double value) {
  return program.is_constant(id) && std::ranges::all_of(numbers_of(program, id), [value](Number number) {
           return number == Number::from_double(number.type, value);
         });
}

void store_constant(const Program& program, Id constant, const shader::Type& type, std::span<std::byte> bytes) {
  const std::vector<Number> numbers = numbers_of(program, constant);
  std::size_t next = 0;
  for_each_scalar(type, 0, 0,
                  [&](const shader::Type& /*scalar*/, std::uint64_t offset) { numbers[next++].store(&bytes[offset]); });
}

}  // namespace glparity::spirv
