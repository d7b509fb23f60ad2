#include "harness/cpu/arithmetic_kernels.hpp"

#include <functional>

#include "harness/cpu/elementary.hpp"
#include "harness/cpu/multiversion.hpp"
#include "references/semantics.hpp"

namespace glparity {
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
  // The commonest operations are so short that finding their operands is half the work, so they get a loop that knows
  // that none is uniform.
  if constexpr (sizeof...(Operands) > 1 && (std::is_same_v<Operands, float> && ...)) {
    if (!a.is_uniform() && !b.is_uniform() && (sizeof...(Operands) == 2 || !c.is_uniform())) {
      constexpr std::size_t all = ~std::size_t{0};
      return run({Register{a.data, all}, Register{b.data, all}, Register{c.data, all}});
    }
  }
  run({a, b, c});
}

template <class Function, class Result, class... Operands>
ArithmeticKernel kernel_of(Result (Function::* /*signature*/)(Operands...) const, InstructionSet set) {
  return Multiversion<map<Function, Result, Operands...>>::of(set);
}

template <class T, class Outer, class Inner, bool inner_is_second>
struct Fused {
  T operator()(T a, T b, T c) const {
    const T result = inner_is_second ? Outer{}(c, Inner{}(a, b)) : Outer{}(Inner{}(a, b), c);
    if constexpr (std::is_floating_point_v<T>) return semantics::quiet(result);
    return result;
  }
};

template <class Visit>
ArithmeticKernel with_operator(Op op, Visit visit) {
  if (op == Op::add) return visit(std::plus{});
  return op == Op::subtract ? visit(std::minus{}) : visit(std::multiplies{});
}

template <class T>
ArithmeticKernel fused_kernel_of(Op outer, Op inner, bool inner_is_second, InstructionSet set) {
  return with_operator(inner, [&]<class Inner>(Inner) {
    if (outer == Op::subtract && inner_is_second)
      return kernel_of(&Fused<T, std::minus<>, Inner, true>::operator(), set);
    return with_operator(
        outer, [&]<class Outer>(Outer) { return kernel_of(&Fused<T, Outer, Inner, false>::operator(), set); });
  });
}

}  // namespace

ArithmeticKernel arithmetic_kernel(Op op, Scalar operands, Scalar result, InstructionSet set) {
  if (is_elementary(op)) return elementary_kernel(op, set);
  return semantics::visit_operation(op, operands, result,
                                    [set]<class Function>(Function) { return kernel_of(&Function::operator(), set); });
}

ArithmeticKernel fused_kernel(Op outer, Op inner, bool inner_is_second, Scalar type, InstructionSet set) {
  return type == Scalar::f32 ? fused_kernel_of<float>(outer, inner, inner_is_second, set)
                             : fused_kernel_of<std::uint32_t>(outer, inner, inner_is_second, set);
}

}  // namespace glparity
