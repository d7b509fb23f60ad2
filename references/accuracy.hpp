#pragma once

#include <array>
#include <span>
#include <string_view>

#include "references/error_bound.hpp"
#include "references/op.hpp"
#include "references/range.hpp"

namespace glparity::references {

/// One operation, applied to ranges.
struct RangeCall {
  Op op;
  numeric::Scalar operand_type;
  numeric::Scalar result_type;
  const Arithmetic& arithmetic;
  bool precise = false;
  bool same_operands = false;  ///< the first two are one value, not just equal ranges
  std::array<Range, 3> x{};
};

/// What GLSL promises of one operation on floats. On integers every operation is exact.
struct Accuracy {
  Op op;
  std::string_view name;
  /// Of the rule for highp and desktop float. Those for mediump and lowp are dEQP's; that for double is our policy: the
  /// same rule, in double's own ULP.
  Authority authority;
  std::string_view highp;    ///< the rule in words, for the manual and for messages
  std::string_view mediump;  ///< with lowp, or for Vulkan in 16 bits; empty if it is the same, in their own ULP
  Range (*range)(const RangeCall&);
  const ErrorBounds* bound = nullptr;  ///< null where the rule is inherited from a formula, or allows only rounding
  Rules rules = Rules::glsl;           ///< Vulkan has rows only where it differs
};

std::span<const Accuracy> accuracy_rules();
/// Null for an operation on integers only.
const Accuracy* accuracy_of(Op op, Rules rules = Rules::glsl);

/// The range of any operation, on any type, with its authority.
Range range_of(const RangeCall& call);

/// The weakest source behind one float operation.
Authority authority_of(Op op, const Arithmetic& arithmetic);

}  // namespace glparity::references
