#include "harness/front/spirv/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using enum spv::Op;

namespace {

constexpr double max_depth = 32;
constexpr double max_type_parts = 1 << 14;
constexpr double max_value_scalars = 1 << 18;
constexpr double max_variable_scalars = 1 << 28;
constexpr double max_descriptors = 1024;

struct Size {
  double depth = 1;
  double parts = 1;  ///< of its description, in which an array has one element
  double scalars = 1;
  double elements = 1;  ///< of an array of arrays, all
};

void require(double size, double limit, std::string_view what) {
  if (size > limit)
    throw Unsupported(
        fmt::format("the module has {}, and the limit is {}", fmt::format(fmt::runtime(what), size), limit));
}

Size size_of_type(const Program& program, const Instruction& type, std::map<Id, Size>& sizes) {
  if (type.op == OpTypeStruct) {
    if (type.operands.empty()) throw Unsupported("glparity cannot run a module with an empty structure");
    Size size{.scalars = 0};
    for (const Id member : type.operands) {
      const Size& part = sizes[member];
      size = {std::max(size.depth, part.depth + 1), size.parts + part.parts, size.scalars + part.scalars};
    }
    return size;
  }
  if (type.op == OpTypeArray && program[type.operands[1]].operands.size() > 1 &&
      program[type.operands[1]].operands[1] != 0)
    throw Unsupported("the module has an array of over 2^32 elements");
  const Size& element = sizes[type.operands[0]];
  const double count = std::max<double>(static_cast<double>(part_count(program, type.result)), 1);
  const bool is_array = type.op == OpTypeArray || type.op == OpTypeRuntimeArray;
  return {element.depth + 1, element.parts + 1, element.scalars * count, is_array ? element.elements * count : 1};
}

}  // namespace

void check_limits(const Program& program) {
  std::map<Id, Size> sizes;
  for (const Instruction& instruction : program.instructions()) {
    const spv::Op op = instruction.op;
    if (op == OpSpecConstantOp || op == OpSpecConstantComposite)
      throw Unsupported("SPIRV-Tools cannot fold an operation on the module's specialisation constants");
    if (op == OpTypeStruct || op == OpTypeArray || op == OpTypeRuntimeArray || op == OpTypeVector ||
        op == OpTypeMatrix) {
      const Size size = sizes[instruction.result] = size_of_type(program, instruction, sizes);
      require(size.depth, max_depth, "types nested {} deep");
      require(size.parts, max_type_parts, "a type of {} parts");
      require(size.scalars, max_variable_scalars, "a type of {} scalars");
    }
    if (instruction.type != 0) require(sizes[instruction.type].scalars, max_value_scalars, "a value of {} scalars");
    if (op == OpCopyMemory)
      require(sizes[program.pointee(instruction.operands[0])].scalars, max_value_scalars, "a copy of {} scalars");
    if (op != OpVariable) continue;
    const Id type = program.pointee(instruction.result);
    if (is_opaque(program, type) || is_block(program, type))
      require(sizes[type].elements, max_descriptors, "an array of {} descriptors");
    const spv::StorageClass storage = program.storage(instruction.result);
    if (storage == spv::StorageClass::Input || storage == spv::StorageClass::Output)
      require(sizes[type].scalars, max_descriptors, "an input or output of {} scalars");
  }
}

}  // namespace glparity::spirv
