#pragma once

#include <cstdint>

#include "harness/analysis/ranges/range_registers.hpp"

namespace glparity::ranges {

/// What the rule for an operation works on.
struct RuleContext {
  exec::Machine& plain;
  RangeRegisters& ranges;
  const Paths& paths;
  std::uint32_t first_origin;  ///< see RangeState::first_origin

  [[nodiscard]] std::uint32_t origin_at(const exec::Operation& operation) const {
    return first_origin + operation.instruction->site;
  }
  /// A wide result keeps the origin that it inherits, if any; else its width jumped at this operation.
  void trace_origin(references::Range& result, std::uint32_t inherited, const exec::Operation& operation) const {
    result.origin = origin_of(references::is_wide(result), inherited, 0U, origin_at(operation));
  }
};

}  // namespace glparity::ranges
