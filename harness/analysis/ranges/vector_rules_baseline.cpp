#include "harness/analysis/ranges/vector_rules.hpp"

namespace glparity::ranges {

constinit const ColumnKernels baseline_column_kernels = VectorRules<2>::kernels();

}  // namespace glparity::ranges
