#if defined(__x86_64__)
#include <immintrin.h>
#include <sleef.h>

#include <stdexcept>

#include "harness/exec/elementary.hpp"
#include "harness/exec/series_kernels.hpp"

namespace glparity::exec {

using references::Op;

namespace {

__m256d approximate(Op op, __m256d x, __m256d y) {
  switch (op) {
      // clang-format off
    case Op::exp: return Sleef_expd4_u10avx2(x);
    case Op::exp2: return Sleef_exp2d4_u35avx2(x);
    case Op::log: return Sleef_logd4_u35avx2(x);
    case Op::log2: return Sleef_log2d4_u35avx2(x);
    case Op::pow: return Sleef_powd4_u10avx2(x, y);
    case Op::sin: return Sleef_sind4_u35avx2(x);
    case Op::cos: return Sleef_cosd4_u35avx2(x);
    case Op::tan: return Sleef_tand4_u35avx2(x);
    case Op::asin: return Sleef_asind4_u35avx2(x);
    case Op::acos: return Sleef_acosd4_u35avx2(x);
    case Op::atan: return Sleef_atand4_u35avx2(x);
    case Op::atan2: return Sleef_atan2d4_u35avx2(x, y);
    case Op::sinh: return Sleef_sinhd4_u10avx2(x);
    case Op::cosh: return Sleef_coshd4_u10avx2(x);
    case Op::tanh: return Sleef_tanhd4_u10avx2(x);
    case Op::asinh: return Sleef_asinhd4_u10avx2(x);
    case Op::acosh: return Sleef_acoshd4_u10avx2(x);
    case Op::atanh: return Sleef_atanhd4_u10avx2(x);
    // clang-format on
    default:
      throw std::logic_error("no such elementary function");
  }
}

}  // namespace

void approximate_avx2(Op op, const float* x, const float* y, double* out) {
  for (std::size_t lane = 0; lane < chunk_lanes; lane += 4) {
    const __m256d first = _mm256_cvtps_pd(_mm_loadu_ps(x + lane));
    _mm256_storeu_pd(out + lane, approximate(op, first, _mm256_cvtps_pd(_mm_loadu_ps(y + lane))));
  }
}

SeriesKernel series_kernel_avx2(Op op) { return series_kernel<4>(op); }

}  // namespace glparity::exec
#endif
