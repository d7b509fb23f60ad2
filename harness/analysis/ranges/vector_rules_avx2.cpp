#if defined(__x86_64__)
#include "harness/analysis/ranges/vector_rules.hpp"

namespace glparity::ranges {

constinit const ColumnKernels avx2_column_kernels = VectorRules<4>::kernels();

}  // namespace glparity::ranges
#endif
