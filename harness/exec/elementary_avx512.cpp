#if defined(__x86_64__)
#include "harness/exec/series_kernels.hpp"

namespace glparity::exec {

SeriesKernel series_kernel_avx512(references::Op op) { return series_kernel<8>(op); }

}  // namespace glparity::exec
#endif
