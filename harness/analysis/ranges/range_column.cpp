#include "harness/analysis/ranges/range_column.hpp"

#include "harness/analysis/ranges/column_kernels.hpp"

namespace glparity::ranges {

using exec::Chunks;
using exec::InstructionSet;

void RangeColumn::set_given(const exec::Register& values, numeric::Scalar type, Chunks lanes, InstructionSet set) {
  column_kernels(set).give(data(), values, type, lanes);
}

void RangeColumn::copy(const RangeColumn& from, Chunks lanes, InstructionSet set) {
  column_kernels(set).copy(data(), from.blocks(), lanes);
}

void RangeColumn::blend(const RangeColumn& from, Chunks lanes, InstructionSet set) {
  column_kernels(set).blend(data(), from.blocks(), lanes);
}

}  // namespace glparity::ranges
