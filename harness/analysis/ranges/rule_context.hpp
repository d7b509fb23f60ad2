#pragma once

#include <cstdint>

#include "harness/analysis/ranges/column_rules.hpp"
#include "harness/analysis/ranges/range_registers.hpp"
#include "harness/analysis/ranges/widenings.hpp"

namespace glparity::ranges {

/// What the rule for an operation works on.
struct RuleContext {
  exec::Machine& plain;
  RangeRegisters& ranges;
  const Paths& paths;
  Widenings& widenings;
  std::uint32_t first_origin;  ///< see RangeState::first_origin

  [[nodiscard]] std::uint32_t origin_at(const exec::Operation& operation) const {
    return first_origin + operation.instruction->site;
  }
  /// A wide result keeps the origin that it inherits, if any; else its width jumped at this operation. So it did if it
  /// is the first float that may be anything.
  void trace_origin(references::Range& result, std::uint32_t inherited, const exec::Operation& operation,
                    std::uint32_t lane) const {
    if (!references::is_wide(result)) {
      result.origin = 0;
    } else {
      result.origin =
          inherited != 0 && !result.anything ? inherited : origin_of_jump(result, inherited, operation, lane);
    }
  }

  /// A call on the first `count` operands. Lanes whose width jumps are left to `trace_origin` until that has noted why,
  /// and for as long as it may find them open: `drops_origins` says that they may have a wide operand.
  [[nodiscard]] ColumnCall column_call(const exec::Operation& operation, std::size_t count, exec::Chunks lanes,
                                       const references::Arithmetic& arithmetic, bool drops_origins = false) const;

  /// It picks the side of the cut in `atan`, and shows in the bits of a double. A compiler may drop it.
  [[nodiscard]] bool reads_sign_of_zero(const exec::Operation& operation, std::uint32_t lane) const;
  /// Whether a result is wide for a reason other than the errors of its operands.
  [[nodiscard]] bool is_left_open(const references::Range& result, const exec::Operation& operation,
                                  std::size_t operands, std::uint32_t lane) const;
  /// Notes the cause, if that is this operation.
  [[nodiscard]] std::uint32_t origin_of_jump(const references::Range& result, std::uint32_t inherited,
                                             const exec::Operation& operation, std::uint32_t lane) const;
};

}  // namespace glparity::ranges
