#pragma once

#include <map>
#include <vector>

#include "harness/front/spirv/program.hpp"
#include "harness/shader/target.hpp"

namespace glparity::spirv {

/// The binary operators of which one operand changes a variable that the other uses, as in `s ^ next(s)`. GLSL fixes
/// the order of the arguments of a call or a constructor, and of the operands of `&&`, `||` and `,`, but of no others.
class OpenOrders {
 public:
  explicit OpenOrders(const Program& program);

  [[nodiscard]] bool is_open(Id result) const { return operators_.contains(result); }

  /// The instructions of a block, as a compiler with that habit would evaluate them.
  [[nodiscard]] std::vector<const Instruction*> ordered(const Block& block, shader::OperandOrder order) const;

  /// The operand that glslang evaluates first.
  struct FirstOperand {
    std::vector<const Instruction*> instructions;
    bool writes;
  };

 private:
  std::map<Id, FirstOperand> operators_;  ///< by result
};

}  // namespace glparity::spirv
