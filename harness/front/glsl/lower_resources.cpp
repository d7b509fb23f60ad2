#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/lowerer.hpp"
#include "harness/front/glsl/operator_names.hpp"
#include "harness/ir/texture.hpp"

namespace glparity::glsl {

using namespace glslang;

namespace {

struct AtomicRow {
  TOperator on_memory;
  TOperator on_counter;
  TOperator on_image;
  ir::Atomic atomic;
  references::Op op;
};

constexpr auto atomic_rows = std::to_array<AtomicRow>({
    {EOpAtomicAdd, EOpAtomicCounterAdd, EOpImageAtomicAdd, ir::Atomic::combine, references::Op::add},
    {EOpAtomicSubtract, EOpAtomicCounterSubtract, EOpNull, ir::Atomic::combine, references::Op::subtract},
    {EOpAtomicMin, EOpAtomicCounterMin, EOpImageAtomicMin, ir::Atomic::combine, references::Op::min},
    {EOpAtomicMax, EOpAtomicCounterMax, EOpImageAtomicMax, ir::Atomic::combine, references::Op::max},
    {EOpAtomicAnd, EOpAtomicCounterAnd, EOpImageAtomicAnd, ir::Atomic::combine, references::Op::bit_and},
    {EOpAtomicOr, EOpAtomicCounterOr, EOpImageAtomicOr, ir::Atomic::combine, references::Op::bit_or},
    {EOpAtomicXor, EOpAtomicCounterXor, EOpImageAtomicXor, ir::Atomic::combine, references::Op::bit_xor},
    {EOpAtomicExchange, EOpAtomicCounterExchange, EOpImageAtomicExchange, ir::Atomic::exchange, references::Op::add},
    {EOpAtomicCompSwap, EOpAtomicCounterCompSwap, EOpImageAtomicCompSwap, ir::Atomic::compare_exchange,
     references::Op::add},
});

const AtomicRow* atomic_row(TOperator op) {
  const auto* const row = std::ranges::find_if(
      atomic_rows, [op](const AtomicRow& r) { return op == r.on_memory || op == r.on_counter || op == r.on_image; });
  return row == atomic_rows.end() ? nullptr : row;
}

std::uint8_t fence_bits(TOperator op) {
  switch (op) {
    case EOpMemoryBarrier:
    case EOpGroupMemoryBarrier:
    case EOpSubgroupMemoryBarrier:
    case EOpSubgroupBarrier:
      return ir::fence_shared | ir::fence_buffers | ir::fence_images;
    case EOpMemoryBarrierShared:
    case EOpSubgroupMemoryBarrierShared:
      return ir::fence_shared;
    case EOpMemoryBarrierBuffer:
    case EOpMemoryBarrierAtomicCounter:
    case EOpSubgroupMemoryBarrierBuffer:
      return ir::fence_buffers;
    case EOpMemoryBarrierImage:
    case EOpSubgroupMemoryBarrierImage:
      return ir::fence_images;
    default:
      return 0;
  }
}

/// One image or texture function, given the arguments after the image. Nothing if it is not one that cpu runs.
std::optional<references::Terms> texture_function(TOperator op, const ir::Texture& texture,
                                                  const std::vector<references::Terms>& a, ir::CodeBuilder& builder) {
  const references::Term base = builder.constant(numeric::Number::of(0));
  const auto optional = [&a](std::size_t i, const references::Terms& otherwise) {
    return i < a.size() ? a[i] : otherwise;
  };
  const auto component = [&](std::size_t i) { return builder.constant_value(optional(i, {base})[0]).value().bits; };
  switch (op) {
    case EOpImageQuerySize:
    case EOpTextureQuerySize:
      return texture.size(optional(0, {base})[0]);
    case EOpTextureQueryLevels:
      return references::Terms{texture.levels()};
    case EOpImageLoad:
      return texture.load(a[0]);
    case EOpImageStore:
      texture.store(a[0], a[1]);
      return references::Terms{};
    case EOpTextureFetch:
      return texture.fetch(a[0], optional(1, {base})[0]);
    case EOpTextureFetchOffset: {
      references::Terms position = a[0];
      for (std::size_t axis = 0; axis < a[2].size(); ++axis) position[axis] = position[axis] + a[2][axis];
      return texture.fetch(position, a[1][0]);
    }
    case EOpTexture:  // a compute shader has no derivatives, so it reads the base level
    case EOpTextureOffset:
      return texture.sample(a[0], a[0][0].constant(0), op == EOpTexture ? references::Terms{} : a[1]);
    case EOpTextureLod:
    case EOpTextureLodOffset:
      return texture.sample(a[0], a[1][0], optional(2, {}));
    case EOpTextureGather:
      return texture.gather(a[0], component(1), {});
    case EOpTextureGatherOffset:
      return texture.gather(a[0], component(2), a[1]);
    default:
      const AtomicRow* const row = atomic_row(op);
      if (row == nullptr) return std::nullopt;
      return references::Terms{
          texture.atomic(a[0], row->atomic, row->op, a.back()[0], a.size() == 3 ? a[1][0] : references::Term{})};
  }
}

/// The component type that a shader sees.
numeric::Scalar sampled_scalar(const shader::ImageFormat& format) {
  using enum shader::ImageFormat::Encoding;
  return format.encoding == signed_integer || format.encoding == unsigned_integer ? format.host_scalar()
                                                                                  : numeric::Scalar::f32;
}

}  // namespace

std::optional<references::Terms> Lowerer::synchronization(const Operator& node) {
  const TOperator op = node.getOp();
  const std::uint8_t bits = fence_bits(op);
  if (bits == 0 && op != EOpBarrier) return std::nullopt;
  locate(node, "barrier");
  if (bits != 0) builder_.fence(bits);
  if (op == EOpBarrier) builder_.barrier();
  if (op == EOpSubgroupBarrier) subgroup().barrier();
  return references::Terms{};
}

std::optional<references::Terms> Lowerer::atomic(const Operator& node) {
  const TOperator op = node.getOp();
  const AtomicRow* const row = atomic_row(op);
  if (row == nullptr && op != EOpAtomicCounter && op != EOpAtomicCounterIncrement && op != EOpAtomicCounterDecrement) {
    return std::nullopt;
  }
  const std::vector<const Node*> operands = operands_of(node);
  const ir::Place target = place(*operands[0]);
  if (target.is_in_slots()) unsupported(node);
  references::Terms data;
  for (std::size_t i = 1; i < operands.size(); ++i) data.push_back(scalar(*operands[i]));
  locate(node);
  if (row != nullptr)
    return references::Terms{
        target.atomic(row->atomic, row->op, data.back(), data.size() == 2 ? data[0] : references::Term{})};
  // Only the decrement gives the new value. Reading is atomic too.
  if (op == EOpAtomicCounterDecrement)
    return references::Terms{target.atomic(ir::Atomic::combine, references::Op::subtract, builder_.word(1)) - 1};
  return references::Terms{
      target.atomic(ir::Atomic::combine, references::Op::add, builder_.word(op == EOpAtomicCounter ? 0 : 1))};
}

std::optional<references::Terms> Lowerer::image_function(const Operator& node) {
  if (!node.isImage() && !node.isTexture()) return std::nullopt;
  const std::vector<const Node*> operands = operands_of(node);
  const ir::Place image = place(*operands[0]);
  std::vector<references::Terms> arguments;
  for (std::size_t i = 1; i < operands.size(); ++i) arguments.push_back(value(*operands[i]));
  references::Terms result = image.in_its_space([&](std::uint32_t space, references::Term enabled) {
    const shader::Resource& resource = module_.resources[space];
    const shader::ImageView& view = specialization_.images[space];
    if (view.shape.format == nullptr || sampled_scalar(*view.shape.format) != resource.type.scalar) {
      throw Unsupported("cpu cannot read `" + resource.name + "` in a format of another type than it declares");
    }
    locate(node, resource.name);
    const std::optional<references::Terms> terms =
        texture_function(node.getOp(), {builder_, view, space, enabled}, arguments, builder_);
    if (!terms) unsupported(node);
    return *terms;
  });
  const bool is_texel = result.size() == 4;
  for (references::Term& term : result) term = is_texel ? builder_.narrow(term, image.type().precision) : term;
  return result;
}

}  // namespace glparity::glsl
