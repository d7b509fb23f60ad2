#include "harness/analysis/ranges/column_rules.hpp"

#include "harness/analysis/ranges/column_kernels.hpp"

namespace glparity::ranges {

using exec::Chunks;
using exec::InstructionSet;
using numeric::Scalar;

void append_chunk(exec::Mask& mask, std::uint16_t first, unsigned bits) { exec::add_chunk(mask, first, bits); }

ColumnKernel column_kernel(references::Op op, Scalar operands, Scalar result, const references::Arithmetic& arithmetic,
                           InstructionSet set) {
  return column_kernels(set).of_operation(op, operands, result, arithmetic);
}

ColumnKernel column_kernel(ColumnStep step, InstructionSet set) { return column_kernels(set).of_step(step); }

void find_doubts(std::span<const RangeColumn::Blocks> operands, bool are_floats, Chunks lanes, exec::Mask& found,
                 InstructionSet set) {
  found.clear();
  column_kernels(set).find_doubts(operands, are_floats, lanes, found);
}

void find_overlaps(const RangeColumn& x, const RangeColumn& y, Chunks lanes, exec::Mask& found, InstructionSet set) {
  found.clear();
  column_kernels(set).find_overlaps(x.blocks(), y.blocks(), lanes, found);
}

void find_unusual(const RangeColumn& x, const references::Arithmetic& arithmetic, Chunks lanes, exec::Mask& found,
                  InstructionSet set) {
  found.clear();
  column_kernels(set).find_unusual(x.blocks(), arithmetic, lanes, found);
}

void look_up(RangeColumn::Block* out, const RangeTable& table, const exec::Register& numbers, Chunks lanes,
             InstructionSet set) {
  column_kernels(set).look_up(out, table, numbers, lanes);
}

void pack(PackedBlock* out, const RangeColumn& from, const exec::Register& plain, Scalar type, bool exactly,
          Chunks lanes, InstructionSet set) {
  column_kernels(set).pack(out, from.blocks(), plain, type, exactly, lanes);
}

void unpack(RangeColumn& out, const PackedBlock* from, Chunks lanes, InstructionSet set) {
  column_kernels(set).unpack(out.data(), from, lanes);
}

}  // namespace glparity::ranges
