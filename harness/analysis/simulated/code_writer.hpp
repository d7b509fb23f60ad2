#pragma once

#include <utility>
#include <vector>

#include "harness/ir/code.hpp"
#include "references/op_table.hpp"

namespace glparity::simulated {

/// Float arithmetic that a compiler may rewrite.
inline bool is_free(const ir::Instruction& instruction) {
  const auto* const compute = instruction.get_if<ir::Compute>();
  return compute != nullptr && is_float(instruction.type) && !compute->precise;
}

inline bool is_sum(const ir::Instruction& instruction) {
  return instruction.computes(references::Op::add) || instruction.computes(references::Op::subtract);
}

inline numeric::Precision precision_of(const ir::Instruction& instruction) {
  return instruction.get_if<ir::Compute>()->precision;
}

/// Writes a block anew, with other instructions in place of some.
class CodeWriter {
 public:
  explicit CodeWriter(ir::Code& code) : code_(code) {}

  /// Calls `change` for each instruction in turn. It gives the value that replaces the instruction's, or `no_value` to
  /// keep the instruction, whose operands it may have changed.
  template <class Change>
  void rewrite(ir::Block& block, Change change) {
    for (ir::Instruction instruction : block.instructions) {
      current_ = instruction;
      const std::size_t before = out_.size();
      const ir::Value value = change(instruction);
      if (value == ir::no_value) {
        out_.push_back(instruction);
      } else if (out_.size() > before && out_.back().result == value) {
        out_.back().result = instruction.result;
      } else {
        out_.push_back({ir::Copy{}, instruction.type, instruction.result, ir::operands(value), instruction.site});
      }
    }
    block.instructions = std::exchange(out_, {});
  }

  ir::Value constant(numeric::Scalar type, double number) {
    return add_value({type, numeric::Number::from_double(type, number).bits});
  }
  ir::Value emit(const ir::Action& action, numeric::Scalar type, const ir::Operands& operands) {
    return out_.emplace_back(ir::Instruction{action, type, add_value({type}), operands, current_.site}).result;
  }
  /// With the type, precision and `precise` of the operation that is being replaced.
  ir::Value compute(references::Op op, ir::Value a, ir::Value b = ir::no_value, ir::Value c = ir::no_value) {
    ir::Compute like = *current_.get_if<ir::Compute>();
    like.op = op;
    return emit(like, current_.type, ir::operands(a, b, c));
  }
  ir::Value negated(ir::Value value) {
    const ir::ValueInfo info = code_.values[value];
    if (!info.constant) return compute(references::Op::negate, value);
    return constant(info.type, -info.number().to_double());
  }

 private:
  ir::Value add_value(const ir::ValueInfo& info) {
    code_.values.push_back(info);
    return static_cast<ir::Value>(code_.values.size() - 1);
  }

  ir::Code& code_;
  ir::Instruction current_;
  std::vector<ir::Instruction> out_;
};

}  // namespace glparity::simulated
