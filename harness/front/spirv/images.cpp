#include "harness/front/spirv/images.hpp"

#include <optional>
#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/ir/quad.hpp"
#include "harness/ir/sampler.hpp"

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
  std::optional<Term> bias;
  Term lod;
  std::optional<ir::Sampler::Gradients> gradients;
  Terms offset;
  Terms offsets;  ///< four pairs, of `textureGatherOffsets`
};

/// Those that start at operand `first`, if any. Throws Unsupported for the kinds that `cpu` does not run.
ImageOperands image_operands(Values& values, const Instruction& instruction, std::size_t first) {
  ImageOperands found{.lod = values.builder.constant(numeric::Number::of(0))};
  if (first == instruction.operands.size()) return found;
  std::uint32_t mask = instruction.operands[first++];
  const auto take = [&mask](spv::ImageOperandsMask bit) {
    return (std::exchange(mask, mask & ~std::uint32_t(bit)) & std::uint32_t(bit)) != 0;
  };
  const auto next = [&] { return coordinates_in(values, instruction.operands[first++]); };
  using enum spv::ImageOperandsMask;
  if (has_implicit_lod(instruction.op) && take(Bias)) found.bias = next().front();
  if ((instruction.op == OpImageFetch || is_sample(instruction.op)) && take(Lod)) found.lod = next().front();
  if (take(Grad)) found.gradients = {next(), next()};
  if (take(ConstOffset) || take(Offset)) found.offset = next();
  if (take(ConstOffsets)) found.offsets = next();
  // Those of the memory model have made the image coherent, and the format tells the sign.
  for (const auto bit :
       {MakeTexelAvailable, MakeTexelVisible, NonPrivateTexel, VolatileTexel, SignExtend, ZeroExtend, Nontemporal})
    take(bit);
  if (mask != 0) values.refuse(instruction);
  return found;
}

ir::Sampler::Gradients gradients_in(const ir::Quad& quad, const Terms& coordinates, std::size_t axes) {
  ir::Sampler::Gradients gradients;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    gradients.along_x.push_back(quad.difference(coordinates[axis], 0, false));
    gradients.along_y.push_back(quad.difference(coordinates[axis], 1, false));
  }
  return gradients;
}

/// `texture` and all its forms. Outside fragment shaders glslang gives them level 0.
Terms sample(Values& values, const Instruction& instruction, const ir::Texture& texture) {
  // The opcodes count up through implicit and explicit, without and with a reference, and without and with Proj.
  const auto form = static_cast<std::uint32_t>(instruction.op) - static_cast<std::uint32_t>(OpImageSampleImplicitLod);
  const bool has_reference = (form & 2U) != 0;
  const ImageOperands operands = image_operands(values, instruction, has_reference ? 3 : 2);
  Terms coordinates = values.terms(instruction.operands[1]);
  std::optional<Term> reference = has_reference ? std::optional(values.scalar(instruction.operands[2])) : std::nullopt;
  if ((form & 4U) != 0) {
    const std::size_t axes = shader::spatial_axes(texture.view().shape.dimension);
    const Term divisor =
        values.builder.require(coordinates[axes], differs(coordinates[axes], 0),
                               {references::Hazard::Kind::domain, "for a last coordinate of 0"}, {coordinates[axes]});
    for (std::size_t axis = 0; axis < axes; ++axis) coordinates[axis] = coordinates[axis] / divisor;
    if (reference) reference = *reference / divisor;
  }
  const ir::Sampler sampler(texture, coordinates, operands.offset, reference);
  const Term zero = coordinates[0].constant(0);
  if (!sampler.has_levels()) return sampler.sample(zero);
  if (operands.gradients) return sampler.sample(*operands.gradients, zero);
  if (!has_implicit_lod(instruction.op)) return sampler.sample(operands.lod);
  const ir::Quad quad(values.builder);
  Terms texel = sampler.sample(gradients_in(quad, coordinates, sampler.axes()), operands.bias.value_or(zero));
  for (Term& term : texel) term = quad.require_whole(term);
  return texel;
}

Terms gather(Values& values, const Instruction& instruction, const ir::Texture& texture) {
  const Terms coordinates = values.terms(instruction.operands[1]);
  const Term third = values.scalar(instruction.operands[2]);
  const bool has_reference = instruction.op == OpImageDrefGather;
  const ImageOperands operands = image_operands(values, instruction, 3);
  const auto with_offset = [&](const Terms& offset) {
    return ir::Sampler(texture, coordinates, offset, has_reference ? std::optional(third) : std::nullopt)
        .gather(has_reference ? 0 : values.builder.constant_value(third).value().bits);
  };
  if (operands.offsets.empty()) return with_offset(operands.offset);
  Terms result;
  for (std::size_t i = 0; i < 4; ++i)
    result.push_back(with_offset({operands.offsets[2 * i], operands.offsets[(2 * i) + 1]})[3]);
  return result;
}

Terms query_lod(Values& values, const Terms& coordinates, const ir::Texture& texture) {
  Terms with_layer = coordinates;
  with_layer.push_back(coordinates[0].constant(0));
  const ir::Quad quad(values.builder);
  Terms result =
      ir::Sampler(texture, with_layer, {}, {}).query_lod(gradients_in(quad, coordinates, coordinates.size()));
  for (Term& term : result) term = quad.require_whole(term);
  return result;
}

/// A module need give only the channels that the format has.
Terms as_texel(Terms terms) {
  terms.resize(4, terms.front().constant(0));
  return terms;
}

Terms image_function(Values& values, const Instruction& instruction, const ir::Texture& texture) {
  const auto operand = [&](std::size_t i) { return coordinates_in(values, instruction.operands[i]); };
  if (is_sample(instruction.op)) return sample(values, instruction, texture);
  switch (instruction.op) {
    case OpImageQuerySize:
      return texture.declared_size(values.builder.constant(numeric::Number::of(0)));
    case OpImageQuerySizeLod:
      return texture.declared_size(operand(1)[0]);
    case OpImageQueryLevels:
      return {texture.levels()};
    case OpImageQueryLod:
      return query_lod(values, operand(1), texture);
    case OpImageRead:
      image_operands(values, instruction, 2);
      return texture.load(operand(1));
    case OpImageWrite:
      image_operands(values, instruction, 3);
      texture.store(operand(1), as_texel(values.terms(instruction.operands[2])));
      return {};
    case OpImageFetch: {
      const ImageOperands operands = image_operands(values, instruction, 2);
      Terms position = operand(1);
      for (std::size_t axis = 0; axis < operands.offset.size(); ++axis)
        position[axis] = position[axis] + operands.offset[axis];
      return texture.fetch(position, operands.lod);
    }
    case OpImageGather:
    case OpImageDrefGather:
      return gather(values, instruction, texture);
    default:
      values.refuse(instruction);
  }
}

}  // namespace

Terms coordinates_in(Values& values, Id id) {
  Terms terms = values.terms(id);
  for (Term& term : terms) term = is_float(term.type) ? term : convert(numeric::Scalar::i32, term);
  return terms;
}

Terms on_image(Values& values, const Instruction& instruction, Id image,
               const std::function<Terms(const ir::Texture&)>& function) {
  return values.place(image).in_its_space([&](std::uint32_t space, Term enabled) {
    const shader::Resource& resource = values.module.resources[space];
    const shader::ImageView& view = values.specialization.images[space];
    if (view.shape.format == nullptr || sampled_scalar(*view.shape.format) != resource.type.scalar) {
      throw Unsupported("cpu cannot read `" + resource.name + "` in a format of another type than it declares");
    }
    values.locate(instruction, path_of(values.program, image).declaration->name, resource.name);
    if (resource.kind == shader::Resource::Kind::sampler)
      values.builder.context().site.subject.kind = ir::Subject::Kind::texture;
    return function({values.builder, view, space, enabled, values.specialization.measures_images});
  });
}

bool lower_image(Values& values, const Instruction& instruction) {
  // These only hand an image, or a pointer, on.
  const bool is_alias = instruction.op == OpImage || instruction.op == OpSampledImage || instruction.op == OpCopyObject;
  if (!is_alias && !is_image_function(instruction.op)) return false;
  const Id image = instruction.operands[0];
  if (is_alias) {
    values.set(instruction.result, values.place(image));
    return true;
  }
  Terms result = on_image(values, instruction, image,
                          [&](const ir::Texture& texture) { return image_function(values, instruction, texture); });
  const bool is_texel = result.size() == 4;
  for (Term& term : result) term = is_texel ? values.builder.narrow(term, values.place(image).type().precision) : term;
  if (instruction.result == 0) return true;
  const std::vector<numeric::Scalar> types = scalar_types(values.program, instruction.type);
  if (types.size() > result.size() || is_small(types.front())) values.refuse(instruction);
  result.resize(types.size());
  for (Term& term : result) term = convert(types.front(), term);
  values.set(instruction.result, std::move(result));
  return true;
}

}  // namespace glparity::spirv
