#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "harness/analysis/ranges/packed_block.hpp"
#include "harness/analysis/ranges/range_column.hpp"
#include "references/op.hpp"

/// The rules of `references/` on whole columns. A kernel settles the ordinary lanes, and leaves to its caller those
/// with an infinity, an overflow or no bounds at all.
namespace glparity::ranges {

struct ColumnCall {
  const references::Arithmetic& arithmetic;
  std::array<RangeColumn::Blocks, 4> operands{};
  const exec::Register* integers = nullptr;                                ///< instead, for a conversion of plain ones
  bool same_operands = false;                                              ///< the first two are one value
  references::Authority authority = references::Authority::specification;  ///< of the rule itself
  numeric::Precision held = numeric::Precision::high;                      ///< to which the rule rounds
  std::uint32_t origin = 0;  ///< for a result that is the first to be wide; with 0, such lanes are left over
  bool inherits_origin = true;
  std::size_t absorbing_operands = 0;  ///< so many make the result anything, if they are
};

/// Fills whole chunks of `out`, which is no operand, and appends the lanes that it leaves over. Returns whether all
/// others are as certain as a plain value.
using ColumnKernel = bool (*)(RangeColumn::Block* out, const ColumnCall& call, exec::Chunks lanes, exec::Mask& left);

/// What has a kernel without being an operation.
enum class ColumnStep : std::uint8_t {
  either,
  narrow,
  cancel,
  end_formula,  ///< the bounds of the second operand, as the result of a function of the first
};

/// For floats, for `&` and `|` of bools, or for `select` any type; for `convert`, see `integers`. Null if only single
/// lanes have a rule.
ColumnKernel column_kernel(references::Op op, numeric::Scalar operands, numeric::Scalar result,
                           const references::Arithmetic& arithmetic, exec::InstructionSet set);
/// For floats.
ColumnKernel column_kernel(ColumnStep step, exec::InstructionSet set);

/// Sets `found` to the lanes in which some operand may have other bits than its plain value.
void find_doubts(std::span<const RangeColumn::Blocks> operands, bool are_floats, exec::Chunks lanes, exec::Mask& found,
                 exec::InstructionSet set);
/// Sets `found` to the lanes in which the two ranges have a value in common.
void find_overlaps(const RangeColumn& x, const RangeColumn& y, exec::Chunks lanes, exec::Mask& found,
                   exec::InstructionSet set);

/// Sets `found` to the lanes whose range is neither 0 nor all normal numbers.
void find_unusual(const RangeColumn& x, const references::Arithmetic& arithmetic, exec::Chunks lanes, exec::Mask& found,
                  exec::InstructionSet set);

/// Ranges by a number of 8 bits, which differ in no tag.
struct RangeTable {
  static constexpr std::size_t size = 256;

  /// The members of a regrouping::Bounded, in their order.
  alignas(RangeColumn::Block) std::array<std::array<double, 8>, size> rows{};
  std::uint64_t tags = 0;
};

/// Fills whole chunks with the rows that the floats in `numbers` name.
void look_up(RangeColumn::Block* out, const RangeTable& table, const exec::Register& numbers, exec::Chunks lanes,
             exec::InstructionSet set);

/// Whole chunks of floats or 32-bit integers. For `exactly`, see Shadow::store.
void pack(PackedBlock* out, const RangeColumn& from, const exec::Register& plain, numeric::Scalar type, bool exactly,
          exec::Chunks lanes, exec::InstructionSet set);
/// Of floats, and only the lanes that are `ranged`.
void unpack(RangeColumn& out, const PackedBlock* from, exec::Chunks lanes, exec::InstructionSet set);

}  // namespace glparity::ranges
