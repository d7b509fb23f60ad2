#if defined(__x86_64__)
#include "harness/analysis/ranges/vector_rules.hpp"

namespace glparity::ranges {

constinit const ColumnKernels avx512_column_kernels = VectorRules<8>::kernels();

}  // namespace glparity::ranges
#endif
