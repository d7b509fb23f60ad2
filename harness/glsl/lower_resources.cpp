#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/glsl/lowerer.hpp"
#include "harness/glsl/operator_names.hpp"
#include "harness/glsl/texture.hpp"

namespace glparity {

using namespace glslang;

namespace {

using Kind = Instruction::Kind;

struct AtomicRow {
  TOperator on_memory;
  TOperator on_counter;
  TOperator on_image;
  Atomic atomic;
  Op op;
};

constexpr auto atomic_rows = std::to_array<AtomicRow>({
    {EOpAtomicAdd, EOpAtomicCounterAdd, EOpImageAtomicAdd, Atomic::combine, Op::add},
    {EOpAtomicSubtract, EOpAtomicCounterSubtract, EOpNull, Atomic::combine, Op::subtract},
    {EOpAtomicMin, EOpAtomicCounterMin, EOpImageAtomicMin, Atomic::combine, Op::min},
    {EOpAtomicMax, EOpAtomicCounterMax, EOpImageAtomicMax, Atomic::combine, Op::max},
    {EOpAtomicAnd, EOpAtomicCounterAnd, EOpImageAtomicAnd, Atomic::combine, Op::bit_and},
    {EOpAtomicOr, EOpAtomicCounterOr, EOpImageAtomicOr, Atomic::combine, Op::bit_or},
    {EOpAtomicXor, EOpAtomicCounterXor, EOpImageAtomicXor, Atomic::combine, Op::bit_xor},
    {EOpAtomicExchange, EOpAtomicCounterExchange, EOpImageAtomicExchange, Atomic::exchange, Op::add},
    {EOpAtomicCompSwap, EOpAtomicCounterCompSwap, EOpImageAtomicCompSwap, Atomic::compare_exchange, Op::add},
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
      return fence_shared | fence_buffers | fence_images;
    case EOpMemoryBarrierShared:
    case EOpSubgroupMemoryBarrierShared:
      return fence_shared;
    case EOpMemoryBarrierBuffer:
    case EOpMemoryBarrierAtomicCounter:
    case EOpSubgroupMemoryBarrierBuffer:
      return fence_buffers;
    case EOpMemoryBarrierImage:
    case EOpSubgroupMemoryBarrierImage:
      return fence_images;
    default:
      return 0;
  }
}

/// One image or texture function, given the arguments after the image. Nothing if it is not one that cpu runs.
std::optional<Terms> texture_function(TOperator op, const Texture& texture, const std::vector<Terms>& a,
                                      CodeBuilder& builder) {
  const Term base = builder.constant(Number::of(0));
  const auto optional = [&a](std::size_t i, const Terms& otherwise) { return i < a.size() ? a[i] : otherwise; };
  const auto component = [&](std::size_t i) { return builder.constant_value(optional(i, {base})[0]).value().bits; };
  switch (op) {
    case EOpImageQuerySize:
    case EOpTextureQuerySize:
      return texture.size(optional(0, {base})[0]);
    case EOpTextureQueryLevels:
      return Terms{texture.levels()};
    case EOpImageLoad:
      return texture.load(a[0]);
    case EOpImageStore:
      texture.store(a[0], a[1]);
      return Terms{};
    case EOpTextureFetch:
      return texture.fetch(a[0], optional(1, {base})[0]);
    case EOpTextureFetchOffset: {
      Terms position = a[0];
      for (std::size_t axis = 0; axis < a[2].size(); ++axis) position[axis] = position[axis] + a[2][axis];
      return texture.fetch(position, a[1][0]);
    }
    case EOpTexture:  // a compute shader has no derivatives, so it reads the base level
    case EOpTextureOffset:
      return texture.sample(a[0], a[0][0].constant(0), op == EOpTexture ? Terms{} : a[1]);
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
      return Terms{texture.atomic(a[0], row->atomic, row->op, a.back()[0], a.size() == 3 ? a[1][0] : Term{})};
  }
}

/// The component type that a shader sees.
Scalar sampled_scalar(const ImageFormat& format) {
  using enum ImageFormat::Encoding;
  return format.encoding == signed_integer || format.encoding == unsigned_integer ? format.host_scalar() : Scalar::f32;
}

}  // namespace

std::optional<Terms> Lowerer::synchronization(const Operator& node) {
  const TOperator op = node.getOp();
  const std::uint8_t bits = fence_bits(op);
  if (bits == 0 && op != EOpBarrier) return std::nullopt;
  locate(node, "barrier");
  if (bits != 0) builder_.emit({.kind = Kind::fence, .variant = bits}, {});
  if (op == EOpBarrier) builder_.emit({.kind = Kind::barrier}, {});
  if (op == EOpSubgroupBarrier) subgroup().barrier();
  return Terms{};
}

std::optional<Terms> Lowerer::atomic(const Operator& node) {
  const TOperator op = node.getOp();
  const AtomicRow* const row = atomic_row(op);
  if (row == nullptr && op != EOpAtomicCounter && op != EOpAtomicCounterIncrement && op != EOpAtomicCounterDecrement) {
    return std::nullopt;
  }
  const std::vector<const Node*> operands = operands_of(node);
  const Place target = place(*operands[0]);
  if (target.is_in_slots()) unsupported(node);
  Terms data;
  for (std::size_t i = 1; i < operands.size(); ++i) data.push_back(scalar(*operands[i]));
  locate(node);
  if (row != nullptr)
    return Terms{target.atomic(row->atomic, row->op, data.back(), data.size() == 2 ? data[0] : Term{})};
  // Only the decrement gives the new value. Reading is atomic too.
  if (op == EOpAtomicCounterDecrement) return Terms{target.atomic(Atomic::combine, Op::subtract, builder_.word(1)) - 1};
  return Terms{target.atomic(Atomic::combine, Op::add, builder_.word(op == EOpAtomicCounter ? 0 : 1))};
}

std::optional<Terms> Lowerer::image_function(const Operator& node) {
  if (!node.isImage() && !node.isTexture()) return std::nullopt;
  const std::vector<const Node*> operands = operands_of(node);
  const Place image = place(*operands[0]);
  std::vector<Terms> arguments;
  for (std::size_t i = 1; i < operands.size(); ++i) arguments.push_back(value(*operands[i]));
  Terms result = image.in_its_space([&](std::uint32_t space, Term enabled) {
    const Resource& resource = module_.resources[space];
    const ImageView& view = specialization_.images[space];
    if (view.shape.format == nullptr || sampled_scalar(*view.shape.format) != resource.type.scalar) {
      throw Unsupported("cpu cannot read `" + resource.name + "` in a format of another type than it declares");
    }
    locate(node, resource.name);
    const std::optional<Terms> terms =
        texture_function(node.getOp(), {builder_, view, space, enabled}, arguments, builder_);
    if (!terms) unsupported(node);
    return *terms;
  });
  const bool is_texel = result.size() == 4;
  for (Term& term : result) term = is_texel ? builder_.narrow(term, image.type().precision) : term;
  return result;
}

}  // namespace glparity
