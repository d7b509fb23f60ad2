#include "harness/exec/arithmetic_kernels.hpp"

#include <functional>
#include <stdexcept>

#include "harness/exec/elementary.hpp"
#include "harness/exec/multiversion.hpp"
#include "harness/numeric/float_format.hpp"
#include "references/op_table.hpp"
#include "references/semantics.hpp"

namespace glparity::exec {

using numeric::Scalar;
using references::Op;

namespace {

template <class Function, class Result, class... Operands, std::size_t... index>
void map_chunks(Result* out, const std::array<Register, 3> operands, Chunks chunks,
                std::index_sequence<index...> /*all*/) {
  for (const Chunk chunk : chunks) {
    [](Result* __restrict to, const Operands* __restrict... from) {
    // Kept as a loop until it is vectorised; unrolled first, its selections would stay scalar.
#pragma GCC unroll 4
      GLPARITY_INDEPENDENT_LANES
      for (std::size_t lane = 0; lane < chunk_lanes; ++lane) to[lane] = Function{}(from[lane]...);
    }(out + chunk.first, operands[index].template from<Operands>(chunk.first)...);
  }
}

template <class Function, class Result, class... Operands>
void map(std::byte* out, const Register& a, const Register& b, const Register& c, Chunks chunks) {
  const auto run = [&](const std::array<Register, 3>& operands) {
    map_chunks<Function, Result, Operands...>(reinterpret_cast<Result*>(out), operands, chunks,
                                              std::index_sequence_for<Operands...>{});
  };
  // The commonest operations are so short that finding their operands is half the work, so they get loops that know
  // which one is uniform.
  constexpr std::size_t all = ~std::size_t{0};
  const unsigned uniform =
      (a.is_uniform() ? 1U : 0U) | (b.is_uniform() ? 2U : 0U) | (c.is_uniform() && sizeof...(Operands) == 3 ? 4U : 0U);
  if constexpr (sizeof...(Operands) > 1 && (std::is_same_v<Operands, float> && ...)) {
    if (uniform == 0) return run({Register{a.data, all}, Register{b.data, all}, Register{c.data, all}});
  }
  if constexpr (requires { requires Function::is_hot; }) {
    if (uniform == 1) return run({Register{a.data, 0}, Register{b.data, all}, Register{c.data, all}});
    if (uniform == 2) return run({Register{a.data, all}, Register{b.data, 0}, Register{c.data, all}});
    if (uniform == 4) return run({Register{a.data, all}, Register{b.data, all}, Register{c.data, 0}});
  }
  run({a, b, c});
}

template <class Function, class Result, class... Operands>
ArithmeticKernel kernel_of(Result (Function::* /*signature*/)(Operands...) const, InstructionSet set) {
  return Multiversion<map<Function, Result, Operands...>>::of(set);
}

template <class T, class Outer, class Inner, bool inner_is_second, bool quiets>
struct Fused {
  static constexpr bool is_hot = std::is_same_v<T, float> && !quiets;
  using Result = std::conditional_t<std::is_same_v<Outer, std::less<>>, references::semantics::Bool, T>;
  Result operator()(T a, T b, T c) const {
    const Result result = inner_is_second ? Outer{}(c, Inner{}(a, b)) : Outer{}(Inner{}(a, b), c);
    return quiets ? references::semantics::quiet(result) : result;
  }
};

struct NearestHalf {
  float operator()(float x) const { return numeric::nearest_half(x); }
};

template <class Operator>
struct WithAnyNan {
  float operator()(float a, float b) const { return Operator{}(a, b); }
};

template <class Visit>
ArithmeticKernel with_operator(Op op, Visit visit) {
  if (op == Op::add) return visit(std::plus{});
  if (op == Op::subtract) return visit(std::minus{});
  if (op == Op::multiply) return visit(std::multiplies{});
  throw std::logic_error("no fused kernel has this operation");
}

template <class T, bool quiets>
ArithmeticKernel fused_kernel_of(const Fusion& fusion, InstructionSet set) {
  return with_operator(fusion.inner.value(), [&]<class Inner>(Inner) {
    if constexpr (std::is_same_v<T, float> && !quiets) {
      if (fusion.outer == Op::less) {
        return fusion.inner_is_second ? kernel_of(&Fused<T, std::less<>, Inner, true, false>::operator(), set)
                                      : kernel_of(&Fused<T, std::less<>, Inner, false, false>::operator(), set);
      }
    }
    if (fusion.outer == Op::subtract && fusion.inner_is_second)
      return kernel_of(&Fused<T, std::minus<>, Inner, true, quiets>::operator(), set);
    return with_operator(fusion.outer, [&]<class Outer>(Outer) {
      return kernel_of(&Fused<T, Outer, Inner, false, quiets>::operator(), set);
    });
  });
}

}  // namespace

ArithmeticKernel arithmetic_kernel(Op op, Scalar operands, Scalar result, InstructionSet set) {
  if (info_of(op).is(references::OpInfo::elementary)) return elementary_kernel(op, set);
  return references::semantics::visit_operation(
      op, operands, result, [set]<class Function>(Function) { return kernel_of(&Function::operator(), set); });
}

ArithmeticKernel half_rounding_kernel(InstructionSet set) { return kernel_of(&NearestHalf::operator(), set); }

bool is_fusable(Op op, Scalar type) {
  return info_of(op).is(references::OpInfo::regroupable) &&
         (type == Scalar::f32 || type == Scalar::i32 || type == Scalar::u32);
}

ArithmeticKernel fused_kernel(const Fusion& fusion, Scalar type, InstructionSet set) {
  if (!fusion.inner) {
    return with_operator(fusion.outer,
                         [set]<class Outer>(Outer) { return kernel_of(&WithAnyNan<Outer>::operator(), set); });
  }
  if (type != Scalar::f32) return fused_kernel_of<std::uint32_t, false>(fusion, set);
  return fusion.any_nan || fusion.outer == Op::less ? fused_kernel_of<float, false>(fusion, set)
                                                    : fused_kernel_of<float, true>(fusion, set);
}

}  // namespace glparity::exec
