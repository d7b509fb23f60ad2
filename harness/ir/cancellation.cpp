#include "harness/ir/cancellation.hpp"

#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "harness/ir/verify.hpp"
#include "references/op_table.hpp"

namespace glparity::ir {

using references::Op;

namespace {

/// The loads that one value is followed back to, and the operations between them. Past these, it counts as new.
constexpr std::size_t max_loads = 32;
constexpr std::uint32_t max_depth = 64;

enum class Sign : std::uint8_t { positive, negative, unknown };

Sign operator*(Sign a, Sign b) {
  return a == Sign::unknown || b == Sign::unknown ? Sign::unknown : a == b ? Sign::positive : Sign::negative;
}

/// A value that sums and products make of loads.
struct Linear {
  Instruction definition;
  std::map<Value, Sign> slopes;  ///< by load
  std::uint32_t depth = 0;
};

class CancellationNotes {
 public:
  explicit CancellationNotes(Code& code) : code_(code), is_load_(code.values.size()) {}

  void add_to(Block& block) {
    linear_.clear();
    slopes_.clear();
    for (const Instruction& instruction : block.instructions) {
      out_.push_back(instruction);
      if (instruction.is<Load>() && is_float(instruction.type)) is_load_[instruction.result] = true;
      if (instruction.is<Require>()) is_load_[instruction.result] = is_load_[instruction.operands[0]];
      if (is_followed(instruction)) follow(instruction);
    }
    block.instructions = std::exchange(out_, {});
  }

 private:
  static bool is_followed(const Instruction& instruction) {
    const auto* const compute = instruction.get_if<Compute>();
    return compute != nullptr && is_float(instruction.type) && !compute->precise &&
           compute->precision == numeric::Precision::high && instruction.operands[0] != instruction.operands[1] &&
           (info_of(compute->op).is(references::OpInfo::regroupable) || compute->op == Op::negate);
  }

  [[nodiscard]] Linear linear_of(Value value) const {
    if (value != no_value && is_load_[value]) return {.slopes = {{value, Sign::positive}}};
    const auto known = linear_.find(value);
    return known == linear_.end() ? Linear{} : known->second;
  }

  [[nodiscard]] bool depends(Value value, Value load) const { return linear_of(value).slopes.contains(load); }

  /// The sign of the slope of an operation in one of its operands.
  [[nodiscard]] Sign sign_in(const Instruction& instruction, std::size_t operand) const {
    if (instruction.computes(Op::negate) || (instruction.computes(Op::subtract) && operand == 1)) return Sign::negative;
    if (!instruction.computes(Op::multiply)) return Sign::positive;
    const ValueInfo& factor = code_.values[instruction.operands[1 - operand]];
    if (!factor.constant) return Sign::unknown;
    return factor.number().to_double() < 0 ? Sign::negative : Sign::positive;
  }

  void follow(const Instruction& instruction) {
    Linear result{instruction};
    for (std::size_t i = 0; i < 2; ++i) {
      const Linear operand = linear_of(instruction.operands[i]);
      result.depth = std::max(result.depth, operand.depth + 1);
      for (const auto& [load, inner] : operand.slopes) {
        const Sign sign = inner * sign_in(instruction, i);
        const auto [known, is_new] = result.slopes.try_emplace(load, sign);
        // Where both factors of a product depend on a load, the second counts as unrelated to it.
        if (is_new || instruction.computes(Op::multiply) || known->second * sign == Sign::positive) continue;
        known->second = Sign::unknown;
        const Operands operands{instruction.result, load, slope_through(instruction, 0, load),
                                slope_through(instruction, 1, load)};
        out_.push_back({.action = Cancel{}, .type = instruction.type, .operands = operands, .site = instruction.site});
      }
    }
    if (!result.slopes.empty() && result.slopes.size() <= max_loads && result.depth <= max_depth) {
      linear_[instruction.result] = std::move(result);
    }
  }

  /// Emits the part of an operation's slope in `load` that comes through one operand.
  Value slope_through(const Instruction& instruction, std::size_t operand, Value load) {
    const Value inner = slope(instruction.operands[operand], load);
    if (instruction.computes(Op::multiply))
      return emit(instruction, Op::multiply, inner, instruction.operands[1 - operand]);
    return sign_in(instruction, operand) == Sign::negative ? emit(instruction, Op::negate, inner, no_value) : inner;
  }

  Value slope(Value value, Value load) {
    if (const auto known = slopes_.find({value, load}); known != slopes_.end()) return known->second;
    if (value == load) {
      const numeric::Scalar type = code_.values[load].type;
      return slopes_[{value, load}] = add_value({type, numeric::Number::from_double(type, 1).bits});
    }
    const Instruction definition = linear_.at(value).definition;
    std::optional<Value> sum;
    for (std::size_t i = 0; i < 2; ++i) {
      if (!depends(definition.operands[i], load) || (sum && definition.computes(Op::multiply))) continue;
      const Value part = slope_through(definition, i, load);
      sum = sum ? emit(definition, Op::add, *sum, part) : part;
    }
    return slopes_[{value, load}] = sum.value();
  }

  Value add_value(const ValueInfo& info) {
    code_.values.push_back(info);
    is_load_.push_back(false);
    return static_cast<Value>(code_.values.size() - 1);
  }

  Value emit(Instruction like, Op op, Value a, Value b) {
    like.action = Compute{op};
    like.operands = {a, b, no_value, no_value};
    like.result = add_value({like.type});
    out_.push_back(like);
    return like.result;
  }

  Code& code_;
  std::vector<bool> is_load_;  ///< by value
  // Of the current block.
  std::unordered_map<Value, Linear> linear_;
  std::map<std::pair<Value, Value>, Value> slopes_;
  std::vector<Instruction> out_;
};

}  // namespace

void note_cancellations(Code& code) {
  CancellationNotes notes(code);
  for (Block& block : code.blocks) notes.add_to(block);
  verify(code);
}

}  // namespace glparity::ir
