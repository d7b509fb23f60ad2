#pragma once

#include <optional>
#include <vector>

#include "harness/front/spirv/program.hpp"
#include "references/builtins.hpp"

namespace glparity::spirv {

/// An instruction as the operator, builtin function or conversion of GLSL that it stands for.
struct Formula {
  const references::Builtin* builtin = nullptr;  ///< null for a conversion to the instruction's type
  std::vector<Id> arguments;                     ///< in GLSL's order
  bool precise = false;

  /// The arguments that give the operation its precision.
  [[nodiscard]] std::span<const Id> counted_arguments() const;
};

/// Nothing for an instruction that moves values, touches memory or has no row in the table of builtins.
std::optional<Formula> formula_of(const Program& program, const Instruction& instruction);

/// The pointer through which an instruction gives a second result; 0 if it has none.
Id output_of(const Program& program, const Instruction& instruction);

}  // namespace glparity::spirv
