#include "harness/exec/elementary.hpp"

#include <mpfr.h>
#include <sleef.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "harness/exec/multiversion.hpp"
#include "references/op_table.hpp"
#include "references/semantics.hpp"
#include "references/series.hpp"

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

/// An approximation this far from a rounding boundary, relatively, rounds as the exact value does.
constexpr double margin = 0x1p-41;

/// A chunk of correctly rounded results, for the commonest functions on everyday arguments. False if some lane is
/// beyond the reach of the series, or near a rounding boundary.
template <Op op>
bool round_series(const float* first, const float* second, float* out) {
  namespace lanewise = references::lanewise;
  namespace series = references::series;
  using lanewise::Doubles;
  using Floats = float __attribute__((vector_size(sizeof(Doubles) / 2), aligned(4), may_alias));
  constexpr std::size_t count = chunk_lanes / lanewise::vector_lanes;
  // Each step is taken for all vectors of the chunk, so that the processor need not wait for the one before.
  const auto for_each_vector = []<std::size_t... i>(auto step, std::index_sequence<i...> /*all*/) { (step(i), ...); };
  const auto step = [&](auto function) { for_each_vector(function, std::make_index_sequence<count>{}); };
  std::array<Doubles, count> values;
  lanewise::Truth<Doubles> all_inside = Doubles{} == 0;
  step([&](std::size_t i) {
    const Doubles x = lanewise::load(first + (i * lanewise::vector_lanes));
    if constexpr (op == Op::exp || op == Op::exp2) {
      all_inside &= lanewise::abs(x) < series::largest_exponent;
      values[i] = op == Op::exp ? series::exp(x) : series::exp2(x);
    } else if constexpr (op == Op::log || op == Op::log2) {
      all_inside &= x > 0 && x < HUGE_VAL;
      values[i] = op == Op::log ? series::log(x) : series::log2(x);
    } else if constexpr (op == Op::sin || op == Op::cos) {
      all_inside &= lanewise::abs(x) < series::largest_angle;
      values[i] = op == Op::sin ? series::sin(x) : series::cos(x);
    } else {
      values[i] = series::log2(x);
    }
  });
  if constexpr (op == Op::pow) {
    step([&](std::size_t i) {
      const Doubles x = lanewise::load(first + (i * lanewise::vector_lanes));
      const Doubles y = lanewise::load(second + (i * lanewise::vector_lanes));
      // A float's exponent is below 2^8, so that many bits of the logarithm are lost.
      const Doubles exponent = y * values[i];
      const auto is_zero = lanewise::bits_of(x) == 0 && y > 0;
      all_inside &= is_zero || (x > 0 && x < HUGE_VAL && lanewise::abs(exponent) < series::largest_exponent);
      values[i] = is_zero ? Doubles{} : series::exp2(exponent);
    });
  }
  auto all_sure = Floats{} == 0;
  step([&](std::size_t i) {
    const auto inner = __builtin_convertvector(values[i] * (1 - margin), Floats);
    all_sure &= inner == __builtin_convertvector(values[i] * (1 + margin), Floats);
    reinterpret_cast<Floats*>(out)[i] = inner;
  });
  const auto halves = std::bit_cast<std::array<std::int64_t, 2>>(all_sure);
  return (halves[0] & halves[1]) == -1 && !lanewise::any(!all_inside);
}

constexpr bool has_series(Op op) {
  return std::ranges::count(std::array{Op::exp, Op::exp2, Op::log, Op::log2, Op::sin, Op::cos, Op::pow}, op) != 0;
}

/// Rounds approximations to float, and says whether all are far enough from a rounding boundary to be right.
bool round_chunk(const double* approximations, float* out, std::uint32_t* doubtful) {
  std::uint32_t any = 0;
#pragma GCC unroll 4
  GLPARITY_INDEPENDENT_LANES
  for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
    const auto inner = static_cast<float>(approximations[lane] * (1 - margin));
    const auto outer = static_cast<float>(approximations[lane] * (1 + margin));
    doubtful[lane] = static_cast<std::uint32_t>(std::fabs(inner) < std::fabs(outer));
    any |= doubtful[lane];
    out[lane] = references::semantics::quiet(inner);
  }
  return any == 0;
}

template <std::size_t index, bool wide>
void correctly_rounded(std::byte* out, const Register& a, const Register& b, const Register& /*c*/, Chunks chunks) {
  const Function& function = functions[index];
  constexpr bool is_binary = info_of(functions[index].op).arity() == 2;
  const Register& second = is_binary ? b : a;
  for (const Chunk chunk : chunks) {
    const auto* const x = a.from<float>(chunk.first);
    const auto* const y = second.from<float>(chunk.first);
    float* const results = reinterpret_cast<float*>(out) + chunk.first;
    if constexpr (has_series(functions[index].op)) {
      if (round_series<functions[index].op>(x, y, results)) continue;
    }
    std::array<double, chunk_lanes> approximations;
    std::array<std::uint32_t, chunk_lanes> doubtful;
#if defined(__x86_64__)
    if constexpr (wide) approximate_avx2(function.op, x, y, approximations.data());
#endif
    if constexpr (!wide) approximate_scalar(function, x, y, approximations.data());
    if (round_chunk(approximations.data(), results, doubtful.data())) continue;
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      if (doubtful[lane] != 0) results[lane] = exactly(function, x[lane], y[lane]);
    }
  }
}

template <std::size_t... index>
ArithmeticKernel kernel_at(std::size_t wanted, InstructionSet set, std::index_sequence<index...> /*all*/) {
  if (set == InstructionSet::baseline)
    return std::array{Multiversion<correctly_rounded<index, false>>::baseline...}[wanted];
  return std::array{Multiversion<correctly_rounded<index, true>>::up_to_avx2(set)...}[wanted];
}

}  // namespace

ArithmeticKernel elementary_kernel(Op op, InstructionSet set) {
  const auto* const function = std::ranges::find(functions, op, &Function::op);
  if (function == functions.end()) throw std::logic_error("no such elementary function");
  return kernel_at(function - functions.begin(), set, std::make_index_sequence<functions.size()>{});
}

}  // namespace glparity::exec
