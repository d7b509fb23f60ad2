#include "harness/exec/elementary.hpp"

#include <mpfr.h>
#include <sleef.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "harness/exec/multiversion.hpp"
#include "harness/exec/series_kernels.hpp"
#include "references/op_table.hpp"
#include "references/semantics.hpp"

namespace glparity::exec {

using references::Op;

namespace {

struct Function {
  Op op;
  double (*approximate)(double, double);
  int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};

template <Op op, auto approximate, auto exact>
constexpr Function unary{
    op, [](double x, double /*y*/) -> double { return approximate(x); },
    [](mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr /*y*/, mpfr_rnd_t mode) { return exact(out, x, mode); }};
template <Op op, auto approximate, auto exact>
constexpr Function binary{op, [](double x, double y) -> double { return approximate(x, y); }, exact};

constexpr std::array functions{
    unary<Op::exp, Sleef_exp_u10, mpfr_exp>,       unary<Op::exp2, Sleef_exp2_u10, mpfr_exp2>,
    unary<Op::log, Sleef_log_u10, mpfr_log>,       unary<Op::log2, Sleef_log2_u10, mpfr_log2>,
    binary<Op::pow, Sleef_pow_u10, mpfr_pow>,      unary<Op::sin, Sleef_sin_u10, mpfr_sin>,
    unary<Op::cos, Sleef_cos_u10, mpfr_cos>,       unary<Op::tan, Sleef_tan_u10, mpfr_tan>,
    unary<Op::asin, Sleef_asin_u10, mpfr_asin>,    unary<Op::acos, Sleef_acos_u10, mpfr_acos>,
    unary<Op::atan, Sleef_atan_u10, mpfr_atan>,    binary<Op::atan2, Sleef_atan2_u10, mpfr_atan2>,
    unary<Op::sinh, Sleef_sinh_u10, mpfr_sinh>,    unary<Op::cosh, Sleef_cosh_u10, mpfr_cosh>,
    unary<Op::tanh, Sleef_tanh_u10, mpfr_tanh>,    unary<Op::asinh, Sleef_asinh_u10, mpfr_asinh>,
    unary<Op::acosh, Sleef_acosh_u10, mpfr_acosh>, unary<Op::atanh, Sleef_atanh_u10, mpfr_atanh>,
};

static_assert(std::ranges::all_of(references::all_ops,
                                  [](Op op) {
                                    const bool is_elementary = info_of(op).is(references::OpInfo::elementary);
                                    return std::ranges::count(functions, op, &Function::op) == (is_elementary ? 1 : 0);
                                  }),
              "each elementary operation needs one function");

[[gnu::noinline]] float exactly(const Function& function, float x, float y) {
  // No float has a result nearer to a rounding boundary than this resolves, unless it is on one, and then it is exact.
  constexpr mpfr_prec_t bits = 256;
  std::array<mpfr_t, 3> numbers{};
  for (mpfr_t& number : numbers) mpfr_init2(number, bits);
  mpfr_set_flt(numbers[1], x, MPFR_RNDN);
  mpfr_set_flt(numbers[2], y, MPFR_RNDN);
  function.exact(numbers[0], numbers[1], numbers[2], MPFR_RNDN);
  const float result = mpfr_get_flt(numbers[0], MPFR_RNDN);
  for (mpfr_t& number : numbers) mpfr_clear(number);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);  // the thread may end without another chance
  return references::semantics::quiet(result);
}

void approximate_scalar(const Function& function, const float* x, const float* y, double* out) {
  for (std::size_t lane = 0; lane < chunk_lanes; ++lane) out[lane] = function.approximate(x[lane], y[lane]);
}

SeriesKernel series_kernel_for(Op op, [[maybe_unused]] InstructionSet set) {
#if defined(__x86_64__)
  if (set == InstructionSet::avx512) return series_kernel_avx512(op);
  if (set == InstructionSet::avx2) return series_kernel_avx2(op);
#endif
  return series_kernel<2>(op);
}

/// Rounds approximations to float, and says whether all are far enough from a rounding boundary to be right.
bool round_chunk(const double* approximations, float* out, std::uint32_t* doubtful) {
  std::uint32_t any = 0;
#pragma GCC unroll 4
  GLPARITY_INDEPENDENT_LANES
  for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
    const auto inner = static_cast<float>(approximations[lane] * (1 - rounding_margin));
    const auto outer = static_cast<float>(approximations[lane] * (1 + rounding_margin));
    doubtful[lane] = static_cast<std::uint32_t>(std::fabs(inner) < std::fabs(outer));
    any |= doubtful[lane];
    out[lane] = references::semantics::quiet(inner);
  }
  return any == 0;
}

template <std::size_t index, InstructionSet set>
void correctly_rounded(std::byte* out, const Register& a, const Register& b, const Register& /*c*/, Chunks chunks) {
  const Function& function = functions[index];
  constexpr bool is_binary = info_of(functions[index].op).arity() == 2;
  const Register& second = is_binary ? b : a;
  const SeriesKernel by_series = series_kernel_for(function.op, set);
  for (const Chunk chunk : chunks) {
    const auto* const x = a.from<float>(chunk.first);
    const auto* const y = second.from<float>(chunk.first);
    float* const results = reinterpret_cast<float*>(out) + chunk.first;
    if (by_series != nullptr && by_series(x, y, results)) continue;
    std::array<double, chunk_lanes> approximations;
    std::array<std::uint32_t, chunk_lanes> doubtful;
#if defined(__x86_64__)
    if constexpr (set != InstructionSet::baseline) approximate_avx2(function.op, x, y, approximations.data());
#endif
    if constexpr (set == InstructionSet::baseline) approximate_scalar(function, x, y, approximations.data());
    if (round_chunk(approximations.data(), results, doubtful.data())) continue;
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      if (doubtful[lane] != 0) results[lane] = exactly(function, x[lane], y[lane]);
    }
  }
}

template <std::size_t... index>
ArithmeticKernel kernel_at(std::size_t wanted, [[maybe_unused]] InstructionSet set,
                           std::index_sequence<index...> /*all*/) {
  using enum InstructionSet;
#if defined(__x86_64__)
  if (set == avx512) return std::array{Multiversion<correctly_rounded<index, avx512>>::avx512...}[wanted];
  if (set == avx2) return std::array{Multiversion<correctly_rounded<index, avx2>>::avx2...}[wanted];
#endif
  return std::array{Multiversion<correctly_rounded<index, baseline>>::baseline...}[wanted];
}

}  // namespace

ArithmeticKernel elementary_kernel(Op op, InstructionSet set) {
  const auto* const function = std::ranges::find(functions, op, &Function::op);
  if (function == functions.end()) throw std::logic_error("no such elementary function");
  return kernel_at(function - functions.begin(), set, std::make_index_sequence<functions.size()>{});
}

}  // namespace glparity::exec
