#include "harness/front/spirv/images.hpp"

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"

namespace glparity::spirv {

using references::Term;
using references::Terms;
using enum spv::Op;

namespace {

/// The component type that a shader sees.
numeric::Scalar sampled_scalar(const shader::ImageFormat& format) {
  using enum shader::ImageFormat::Encoding;
  const bool is_integer = format.encoding == signed_integer || format.encoding == unsigned_integer;
  return is_integer ? format.host_scalar() : numeric::Scalar::f32;
}

struct ImageOperands {
  Term lod;
  Terms offset;
};

/// Those that start at operand `first`, if any. Throws Unsupported for the kinds that `cpu` does not run.
ImageOperands image_operands(Values& values, const Instruction& instruction, std::size_t first) {
  ImageOperands found{values.builder.constant(numeric::Number::of(0))};
  if (first == instruction.operands.size()) return found;
  std::uint32_t mask = instruction.operands[first++];
  const auto take = [&mask](spv::ImageOperandsMask bit) {
    return (std::exchange(mask, mask & ~std::uint32_t(bit)) & std::uint32_t(bit)) != 0;
  };
  const bool has_lod = take(spv::ImageOperandsMask::Lod);
  const bool has_offset = take(spv::ImageOperandsMask::ConstOffset) || take(spv::ImageOperandsMask::Offset);
  const bool takes_lod = instruction.op == OpImageFetch || instruction.op == OpImageSampleExplicitLod;
  if (mask != 0 || (has_lod && !takes_lod)) values.refuse(instruction);
  if (has_lod) found.lod = values.scalar(instruction.operands[first++]);
  if (has_offset) found.offset = values.terms(instruction.operands[first]);
  return found;
}

Terms image_function(Values& values, const Instruction& instruction, const ir::Texture& texture) {
  const auto operand = [&](std::size_t i) { return values.terms(instruction.operands[i]); };
  switch (instruction.op) {
    case OpImageQuerySize:
      return texture.size(values.builder.constant(numeric::Number::of(0)));
    case OpImageQuerySizeLod:
      return texture.size(operand(1)[0]);
    case OpImageQueryLevels:
      return {texture.levels()};
    case OpImageRead:
      image_operands(values, instruction, 2);
      return texture.load(operand(1));
    case OpImageWrite:
      image_operands(values, instruction, 3);
      texture.store(operand(1), operand(2));
      return {};
    case OpImageFetch: {
      const auto [level, offset] = image_operands(values, instruction, 2);
      Terms position = operand(1);
      for (std::size_t axis = 0; axis < offset.size(); ++axis) position[axis] = position[axis] + offset[axis];
      return texture.fetch(position, level);
    }
    case OpImageSampleExplicitLod: {  // also for `texture`: without derivatives it reads the base level
      const auto [lod, offset] = image_operands(values, instruction, 2);
      return texture.sample(operand(1), lod, offset);
    }
    case OpImageGather:
      return texture.gather(operand(1), values.builder.constant_value(operand(2)[0]).value().bits,
                            image_operands(values, instruction, 3).offset);
    default:
      values.refuse(instruction);
  }
}

}  // namespace

Terms on_image(Values& values, const Instruction& instruction, Id image,
               const std::function<Terms(const ir::Texture&)>& function) {
  return values.place(image).in_its_space([&](std::uint32_t space, Term enabled) {
    const shader::Resource& resource = values.module.resources[space];
    const shader::ImageView& view = values.specialization.images[space];
    if (view.shape.format == nullptr || sampled_scalar(*view.shape.format) != resource.type.scalar) {
      throw Unsupported("cpu cannot read `" + resource.name + "` in a format of another type than it declares");
    }
    values.locate(instruction, path_of(values.program, image).declaration->name, resource.name);
    return function({values.builder, view, space, enabled});
  });
}

bool lower_image(Values& values, const Instruction& instruction) {
  if (instruction.op != OpImage && !is_image_function(instruction.op)) return false;
  const Id image = instruction.operands[0];
  if (instruction.op == OpImage) {
    values.set(instruction.result, values.place(image));
    return true;
  }
  Terms result = on_image(values, instruction, image,
                          [&](const ir::Texture& texture) { return image_function(values, instruction, texture); });
  const bool is_texel = result.size() == 4;
  for (Term& term : result) term = is_texel ? values.builder.narrow(term, values.place(image).type().precision) : term;
  if (instruction.result != 0) values.set(instruction.result, std::move(result));
  return true;
}

}  // namespace glparity::spirv
