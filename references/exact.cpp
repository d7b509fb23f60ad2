#include "references/exact.hpp"

#define MPFR_USE_INTMAX_T
#include <mpfr.h>

#include <algorithm>
#include <stdexcept>

namespace glparity::references {

using numeric::Number;
using numeric::Scalar;

/// MPFR's view of a Real. The digits stay in the Real, so nothing is allocated.
class Mpfr {
 public:
  static_assert(Real::zero_kind == MPFR_ZERO_KIND);

  explicit Mpfr(const Real& real) : real_(real) {
    mpfr_custom_init_set(number_, real_.kind_, real_.exponent_, 8 * sizeof real_.limbs_, real_.limbs_.data());
  }
  Mpfr(const Mpfr&) = delete;
  Mpfr& operator=(const Mpfr&) = delete;

  mpfr_ptr get() { return number_; }

  Real real() {
    real_.kind_ = mpfr_custom_get_kind(number_);
    real_.exponent_ = mpfr_regular_p(number_) ? mpfr_custom_get_exp(number_) : 0;
    return real_;
  }

 private:
  Real real_;
  mpfr_t number_;
};

namespace {

constexpr mpfr_rnd_t nearest = MPFR_RNDN;

/// MPFR keeps constants such as pi for each thread, and does not free them when the thread ends.
struct ThreadCache {
  ~ThreadCache() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

int set_truth(mpfr_ptr out, int truth) { return mpfr_set_si(out, truth != 0 ? 1 : 0, nearest); }

long exponent_of(mpfr_srcptr x) { return mpfr_regular_p(x) ? mpfr_get_exp(x) : 0; }

int compute(Op op, mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c) {
  switch (op) {
      // clang-format off
    case Op::add: return mpfr_add(out, a, b, nearest);
    case Op::subtract: return mpfr_sub(out, a, b, nearest);
    case Op::multiply: return mpfr_mul(out, a, b, nearest);
    case Op::divide: return mpfr_div(out, a, b, nearest);
    case Op::negate: return mpfr_neg(out, a, nearest);
    case Op::abs: return mpfr_abs(out, a, nearest);
    case Op::min: return mpfr_set(out, mpfr_less_p(b, a) != 0 ? b : a, nearest);
    case Op::max: return mpfr_set(out, mpfr_less_p(a, b) != 0 ? b : a, nearest);
    case Op::floor: return mpfr_floor(out, a);
    case Op::ceil: return mpfr_ceil(out, a);
    case Op::trunc: return mpfr_trunc(out, a);
    case Op::round:
    case Op::round_even: return mpfr_rint(out, a, nearest);
    case Op::fract: mpfr_floor(out, a); return mpfr_sub(out, a, out, nearest);
    case Op::fma: return mpfr_fma(out, a, b, c, nearest);
    case Op::sqrt: return mpfr_sqrt(out, a, nearest);
    case Op::inverse_sqrt: return mpfr_rec_sqrt(out, a, nearest);
    case Op::exp: return mpfr_exp(out, a, nearest);
    case Op::exp2: return mpfr_exp2(out, a, nearest);
    case Op::log: return mpfr_log(out, a, nearest);
    case Op::log2: return mpfr_log2(out, a, nearest);
    case Op::pow: return mpfr_pow(out, a, b, nearest);
    case Op::sin: return mpfr_sin(out, a, nearest);
    case Op::cos: return mpfr_cos(out, a, nearest);
    case Op::tan: return mpfr_tan(out, a, nearest);
    case Op::asin: return mpfr_asin(out, a, nearest);
    case Op::acos: return mpfr_acos(out, a, nearest);
    case Op::atan: return mpfr_atan(out, a, nearest);
    case Op::atan2: return mpfr_atan2(out, a, b, nearest);
    case Op::sinh: return mpfr_sinh(out, a, nearest);
    case Op::cosh: return mpfr_cosh(out, a, nearest);
    case Op::tanh: return mpfr_tanh(out, a, nearest);
    case Op::asinh: return mpfr_asinh(out, a, nearest);
    case Op::acosh: return mpfr_acosh(out, a, nearest);
    case Op::atanh: return mpfr_atanh(out, a, nearest);
    case Op::ldexp: return mpfr_mul_2si(out, a, mpfr_get_si(b, nearest), nearest);
    case Op::significand: return mpfr_mul_2si(out, a, -exponent_of(a), nearest);
    case Op::exponent: return mpfr_nan_p(a) ? mpfr_set(out, a, nearest) : mpfr_set_si(out, exponent_of(a), nearest);
    case Op::is_nan: return set_truth(out, mpfr_nan_p(a));
    case Op::is_inf: return set_truth(out, mpfr_inf_p(a));
    case Op::less: return set_truth(out, mpfr_less_p(a, b));
    case Op::less_equal: return set_truth(out, mpfr_lessequal_p(a, b));
    case Op::equal: return set_truth(out, mpfr_equal_p(a, b));
    case Op::not_equal: return set_truth(out, 1 - mpfr_equal_p(a, b));
    // clang-format on
    default:
      throw std::logic_error("no such operation on real numbers");
  }
}

}  // namespace

Real::Real(Number number) {
  Mpfr value(*this);
  if (number.type == Scalar::i64) {
    mpfr_set_sj(value.get(), number.as<std::int64_t>(), nearest);
  } else if (number.type == Scalar::u64) {
    mpfr_set_uj(value.get(), number.bits, nearest);
  } else {
    mpfr_set_d(value.get(), number.to_double(), nearest);
  }
  *this = value.real();
}

Number Real::rounded(Scalar type) const {
  Mpfr value(*this);
  if (type == Scalar::f32) return Number::of(mpfr_get_flt(value.get(), nearest));
  if (type == Scalar::i64) return Number::of<std::int64_t>(mpfr_get_sj(value.get(), MPFR_RNDZ));
  if (type == Scalar::u64) return Number::of<std::uint64_t>(mpfr_get_uj(value.get(), MPFR_RNDZ));
  if (type == Scalar::f64) return Number::of(mpfr_get_d(value.get(), nearest));
  return Number::from_double(type, mpfr_get_d(value.get(), MPFR_RNDZ));
}

Real exact(Op op, const Real& a, const Real& b, const Real& c) {
  thread_local const ThreadCache cache;
  Mpfr out{Real()};
  compute(op, out.get(), Mpfr(a).get(), Mpfr(b).get(), Mpfr(c).get());
  return out.real();
}

}  // namespace glparity::references
