#pragma once

#include <span>

#include "harness/analysis/ranges/widenings.hpp"
#include "harness/ir/code.hpp"
#include "references/range.hpp"

namespace glparity::ranges {

struct OperandState {
  references::Range range;
  numeric::Number plain;
};

/// Puts into words why an instruction has a wide result, or one that may be anything, where its operands did not.
Widening diagnose(const ir::Code& code, const ir::Instruction& instruction, std::span<const OperandState> operands,
                  const references::Range& result);

}  // namespace glparity::ranges
