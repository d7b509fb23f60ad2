#pragma once

#include <array>
#include <span>

#include "harness/analysis/ranges/column_rules.hpp"
#include "harness/analysis/ranges/packed_block.hpp"

namespace glparity::ranges {

/// All the loops over columns, as compiled for one instruction set. Their users call those of `column_rules.hpp` and
/// RangeColumn, which say what each does.
struct ColumnKernels {
  using Block = RangeColumn::Block;
  using Blocks = RangeColumn::Blocks;

  ColumnKernel (*of_operation)(references::Op op, numeric::Scalar operands, numeric::Scalar result,
                               const references::Arithmetic& arithmetic);
  ColumnKernel (*of_step)(ColumnStep step);
  void (*find_doubts)(std::span<const Blocks> operands, bool are_floats, exec::Chunks lanes, exec::Mask& found);
  void (*find_overlaps)(Blocks x, Blocks y, exec::Chunks lanes, exec::Mask& found);
  void (*find_unusual)(Blocks x, const references::Arithmetic& arithmetic, exec::Chunks lanes, exec::Mask& found);
  void (*give)(Block* out, const exec::Register& values, numeric::Scalar type, exec::Chunks lanes);
  void (*copy)(Block* out, Blocks from, exec::Chunks lanes);
  void (*blend)(Block* out, Blocks from, exec::Chunks lanes);
  void (*look_up)(Block* out, const RangeTable& table, const exec::Register& numbers, exec::Chunks lanes);
  void (*pack)(PackedBlock* out, Blocks from, const exec::Register& plain, numeric::Scalar type, bool exactly,
               exec::Chunks lanes);
  void (*unpack)(Block* out, const PackedBlock* from, exec::Chunks lanes);
};

extern const ColumnKernels baseline_column_kernels;
extern const ColumnKernels avx2_column_kernels;
extern const ColumnKernels avx512_column_kernels;

inline const ColumnKernels& column_kernels([[maybe_unused]] exec::InstructionSet set) {
#if defined(__x86_64__)
  if (set == exec::InstructionSet::avx512) return avx512_column_kernels;
  if (set == exec::InstructionSet::avx2) return avx2_column_kernels;
#endif
  return baseline_column_kernels;
}

/// exec::add_chunk for bits that are not 0. The kernels must not have a copy of `std::vector` of their own.
void append_chunk(exec::Mask& mask, std::uint16_t first, unsigned bits);

}  // namespace glparity::ranges
