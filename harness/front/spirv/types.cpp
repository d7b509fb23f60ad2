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
  if (part_count(program, type) == 0) numbers.push_back({held_as(component_type(program, type)), 0});
  for (std::size_t i = 0; i < part_count(program, type); ++i) {
    append_zeros(program, part_type(program, type, i), numbers);
  }
}

void append_numbers(const Program& program, const Instruction& constant, std::vector<Number>& numbers) {
  if (constant.op == OpConstantComposite) {
    for (const Id part : constant.operands) append_numbers(program, program[part], numbers);
  } else if (constant.op == OpConstant) {
    const std::uint64_t high = constant.operands.size() > 1 ? constant.operands[1] : 0;
    const Scalar type = component_type(program, constant.type);
    numbers.push_back(Number{type, ((high << 32) | constant.operands[0]) & mask_of(type)}.held());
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

bool holds_opaque(const Program& program, Id type) {
  const Instruction& element = without_arrays(program, type);
  return element.op == OpTypeStruct && std::ranges::any_of(element.operands, [&program](Id member) {
           return is_opaque(program, member) || holds_opaque(program, member);
         });
}

bool holds_data(const Program& program, Id type) {
  const Instruction& element = without_arrays(program, type);
  if (element.op != OpTypeStruct) return !is_opaque(program, type);
  return std::ranges::any_of(element.operands, [&program](Id member) { return holds_data(program, member); });
}

std::size_t data_index(const Program& program, Id structure, std::size_t member) {
  return std::ranges::count_if(program[structure].operands.first(member),
                               [&program](Id before) { return holds_data(program, before); });
}

bool is_block(const Program& program, Id type) {
  const Traits& traits = program.traits(without_arrays(program, type).result);
  return traits.has(spv::Decoration::Block) || traits.has(spv::Decoration::BufferBlock);
}

Scalar component_type(const Program& program, Id type) {
  const Instruction& made = program[type];
  if (made.op == OpTypeVector || made.op == OpTypeMatrix) return component_type(program, made.operands[0]);
  if (made.op == OpTypeBool) return Scalar::boolean;
  if (program.is_reference(type)) return Scalar::u64;

  if (made.op != OpTypeFloat && made.op != OpTypeInt) {
    throw Unsupported(fmt::format("glparity cannot run values of the SPIR-V type {}", static_cast<unsigned>(made.op)));
  }
  const std::uint32_t bits = made.operands[0];
  const bool is_signed = made.op == OpTypeInt && made.operands[1] != 0;
  if (bits < 32 && !program.vulkan) {
    const char* const kind = made.op == OpTypeFloat ? "float" : is_signed ? "int" : "uint";
    throw Unsupported(fmt::format("glparity cannot run values of type {}{}_t", kind, bits));
  }
  if (made.op == OpTypeInt) return numeric::integer_type(bits / 8, is_signed);
  if (made.operands.size() > 1) throw Unsupported("glparity cannot run bfloat16 and the floats of 8 bits");
  return bits == 16 ? Scalar::f16 : bits == 32 ? Scalar::f32 : Scalar::f64;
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

namespace {

shader::Type built(const Program& program, Id type, const Traits& traits, shader::Layout layout, bool as_held) {
  const Instruction& made = program[type];
  const std::size_t parts = part_count(program, type);
  if (made.op == OpTypeArray || made.op == OpTypeRuntimeArray) {
    return array_type(built(program, made.operands[0], traits, layout, as_held), parts, layout);
  }
  if (made.op == OpTypeStruct) {
    std::vector<shader::Member> members;
    for (std::size_t i = 0; i < parts; ++i) {
      if (!holds_data(program, made.operands[i])) continue;
      const Traits& member = program.members(type)[i];

      const int offset = is_block(program, type) && !as_held ? member.number(spv::Decoration::Offset, 0) : 0;
      members.push_back(
          {member.name, std::uint64_t(offset), built(program, made.operands[i], member, layout, as_held)});
    }
    return structure_type(program.traits(type).name, std::move(members), layout);
  }
  const Scalar declared = traits.is_bool ? Scalar::boolean : component_type(program, type);
  const Scalar scalar = as_held ? held_as(declared) : declared;
  const numeric::Precision precision = declared == Scalar::f16 && as_held ? numeric::Precision::half
                                       : is_small(declared)               ? numeric::Precision::high
                                                                          : traits.precision();
  if (made.op == OpTypeMatrix) {
    return matrix_type(scalar, parts, part_count(program, made.operands[0]), layout,
                       traits.has(spv::Decoration::RowMajor), precision);
  }
  return shader::vector_type(scalar, std::max<std::size_t>(parts, 1), precision);
}

/// That of its largest scalar, but at most a word.
std::uint32_t alignment_of(const shader::Type& type) {
  std::uint32_t bytes = type.members.empty() ? std::min(size_of(type.scalar), 4U) : 1;
  for (const shader::Member& member : type.members) bytes = std::max(bytes, alignment_of(member.type));
  return bytes;
}

/// An offset or a stride, for values of a type. The validator does not look at those behind a buffer reference.
std::uint32_t distance_in(const Traits& traits, spv::Decoration which, const shader::Type& type) {
  const auto refuse = [&type](std::string_view why) {
    throw InputError(fmt::format("this is no valid SPIR-V module for Vulkan: the layout of a {} {}", type.name, why));
  };
  if (!traits.has(which)) refuse("is missing");
  const std::uint32_t bytes = traits.decorations.at(which);
  if (which == spv::Decoration::ArrayStride && bytes < type.size) refuse("overlaps the next element");
  if (which != spv::Decoration::Offset && bytes == 0) refuse("has the stride 0");
  if (bytes % alignment_of(type) != 0) refuse("is not aligned");
  return bytes;
}

/// Gives a type that has been built by some layout the offsets and strides that are stated.
void restate(const Program& program, Id id, const Traits& traits, shader::Type& type) {
  const Instruction& made = program[id];
  if (made.op == OpTypeStruct) {
    type.size = 0;
    for (std::size_t i = 0; i < type.members.size(); ++i) {
      shader::Member& member = type.members[i];
      restate(program, made.operands[i], program.members(id)[i], member.type);
      member.offset = distance_in(program.members(id)[i], spv::Decoration::Offset, member.type);
      type.size = std::max(type.size, member.offset + member.type.size);
    }
  } else if (made.op == OpTypeArray || made.op == OpTypeRuntimeArray) {
    shader::Type& element = type.members.front().type;
    restate(program, made.operands[0], traits, element);
    type.stride = distance_in(program.traits(id), spv::Decoration::ArrayStride, element);
    type.size = type.count == 0 ? 0 : ((type.count - 1) * type.stride) + element.size;
  } else if (made.op == OpTypeMatrix) {
    shader::Type& column = type.members.front().type;
    const bool by_rows = traits.has(spv::Decoration::RowMajor);
    (by_rows ? column : type).stride = distance_in(traits, spv::Decoration::MatrixStride, column);
    type.size = ((type.count - 1) * type.stride) + ((column.count - 1) * column.stride) + size_of(type.scalar);
  }
}

}  // namespace

shader::Type laid_out(const Program& program, Id type, const Traits& traits, shader::Layout layout) {
  return built(program, type, traits, layout, false);
}

shader::Type as_decorated(const Program& program, Id type, const Traits& traits) {
  shader::Type result = built(program, type, traits, shader::Layout::scalar, false);
  restate(program, type, traits, result);
  return result;
}

shader::Type held_type(const Program& program, Id type, const Traits& traits) {
  return built(program, type, traits, shader::Layout::std430, true);
}

std::vector<Scalar> scalar_types(const Program& program, Id type) {
  if (part_count(program, type) == 0) return {component_type(program, type)};
  std::vector<Scalar> types;
  for (std::size_t i = 0; i < part_count(program, type); ++i)
    std::ranges::copy(scalar_types(program, part_type(program, type, i)), std::back_inserter(types));
  return types;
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
