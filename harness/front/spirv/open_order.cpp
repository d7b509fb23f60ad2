#include "harness/front/spirv/open_order.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/formulas.hpp"

namespace glparity::spirv {

using enum spv::Op;

namespace {

/// A variable, and then the constant indices into it, as far as they go.
using Part = std::vector<std::uint32_t>;

Part part_of(const Program& program, Id pointer) {
  const Instruction& made = program[pointer];
  Part part{path_of(program, pointer).root};
  if (made.op != OpAccessChain || made.operands[0] != part.front()) return part;
  for (const Id index : made.operands.subspan(1)) {
    if (!program.is_constant(index)) break;
    part.push_back(program.literal(index));
  }
  return part;
}

struct Effects {
  std::set<Part> used;
  std::set<Part> written;

  void add(const Effects& more) {
    used.insert(more.used.begin(), more.used.end());
    written.insert(more.written.begin(), more.written.end());
  }

  [[nodiscard]] bool disturbs(const Effects& other) const {
    return std::ranges::any_of(written, [&](const Part& changed) {
      return std::ranges::any_of(other.used, [&](const Part& part) {
        const auto [left, right] = std::ranges::mismatch(changed, part);
        return left == changed.end() || right == part.end();
      });
    });
  }
};

/// Follows a function in its order, and gathers the instructions of each expression as its values are used.
class OrderScan {
 public:
  OrderScan(const Program& program, std::map<Id, OpenOrders::FirstOperand>& found) : program_(program), found_(found) {}

  /// What a call may do to variables other than its arguments.
  const Effects& scan(Id function) {
    if (const auto known = functions_.find(function); known != functions_.end()) return known->second;
    Effects global;
    for (const Instruction& instruction : program_.functions().at(function).body) {
      Expression own{effects_of(instruction), {&instruction}};
      global.add(own.effects);
      check(instruction);
      const std::size_t number = expressions_.size();
      expressions_.push_back(std::move(own));
      for (const Id operand : values_used_by(instruction)) {
        if (const auto from = expression_of_.find(operand); from != expression_of_.end()) merge(from->second, number);
      }
      if (instruction.result != 0 && instruction.op != OpVariable) expression_of_[instruction.result] = number;
      // Arguments and the sides of `?:` are handed on in temporaries.
      for (const Access& access : accesses_of(program_, instruction)) {
        const Id root = path_of(program_, access.pointer).root;
        if (access.written && program_.traits(root).is_temporary) expression_of_[root] = number;
      }
    }
    const auto is_local = [this](const Part& part) {
      return program_[part.front()].op != OpVariable || program_.storage(part.front()) == spv::StorageClass::Function;
    };
    std::erase_if(global.used, is_local);
    std::erase_if(global.written, is_local);
    return functions_[function] = std::move(global);
  }

 private:
  struct Expression {
    Effects effects;
    std::vector<const Instruction*> instructions;
    std::size_t merged_into = 0;  ///< a later one, if any
  };

  Effects effects_of(const Instruction& instruction) {
    Effects effects = instruction.op == OpFunctionCall ? scan(instruction.operands[0]) : Effects{};
    for (const Access& access : accesses_of(program_, instruction)) {
      const Part part = part_of(program_, access.pointer);
      if (program_.traits(part.front()).is_temporary || instruction.op == OpArrayLength) continue;
      effects.used.insert(part);
      if (access.written) effects.written.insert(part);
    }
    return effects;
  }

  /// The other operands are literal numbers, which could be mistaken for ids.
  [[nodiscard]] std::span<const Id> values_used_by(const Instruction& instruction) const {
    const std::span<const Id> operands = instruction.operands;
    if (instruction.op == OpLoad || instruction.op == OpCompositeExtract || instruction.op == OpArrayLength)
      return operands.first(1);
    if (instruction.op == OpStore || instruction.op == OpVectorShuffle || instruction.op == OpCompositeInsert ||
        is_image_function(instruction.op)) {
      return operands.first(std::min<std::size_t>(operands.size(), 2));
    }
    if (instruction.op == OpExtInst) return operands.subspan(2);
    const bool takes_values = instruction.op == OpFunctionCall || instruction.op == OpAccessChain ||
                              instruction.op == OpCompositeConstruct || instruction.op == OpVectorExtractDynamic ||
                              is_atomic(instruction.op) || formula_of(program_, instruction);
    return takes_values ? operands : std::span<const Id>();
  }

  std::size_t whole(std::size_t number) {
    std::size_t last = number;
    while (expressions_[last].merged_into != 0) last = expressions_[last].merged_into;
    while (number != last) number = std::exchange(expressions_[number].merged_into, last);
    return last;
  }

  void merge(std::size_t part, std::size_t number) {
    Expression& from = expressions_[whole(part)];
    Expression& to = expressions_[number];
    if (&from == &to) return;
    if (from.instructions.size() > to.instructions.size()) std::swap(from, to);
    to.effects.add(from.effects);
    to.instructions.insert(to.instructions.end(), from.instructions.begin(), from.instructions.end());
    from = {.merged_into = number};
  }

  /// `next() + next()` gives the same in either order.
  [[nodiscard]] bool is_symmetric(const Instruction& operation) const {
    constexpr std::array commuting{OpFAdd, OpIAdd, OpFMul, OpIMul, OpBitwiseAnd, OpBitwiseOr, OpBitwiseXor};
    const Instruction& left = program_[operation.operands[0]];
    const Instruction& right = program_[operation.operands[1]];
    return std::ranges::count(commuting, operation.op) != 0 && left.op == OpFunctionCall &&
           right.op == OpFunctionCall && left.operands[0] == right.operands[0];
  }

  void check(const Instruction& operation) {
    const std::optional<Formula> formula = formula_of(program_, operation);
    if (!formula || formula->builtin == nullptr || operation.operands.size() != 2) return;
    // An operator's name ends in its sign.
    if (std::isalnum(static_cast<unsigned char>(formula->builtin->name.back())) != 0) return;
    const auto left = expression_of_.find(operation.operands[0]);
    const auto right = expression_of_.find(operation.operands[1]);
    if (left == expression_of_.end() || right == expression_of_.end() || is_symmetric(operation)) return;
    const auto [first, second] = std::minmax({whole(left->second), whole(right->second)});
    const Expression& earlier = expressions_[first];
    const Expression& later = expressions_[second];
    if (first == second || !(earlier.effects.disturbs(later.effects) || later.effects.disturbs(earlier.effects)))
      return;
    found_[operation.result] = {earlier.instructions, !earlier.effects.written.empty()};
  }

  const Program& program_;
  std::map<Id, OpenOrders::FirstOperand>& found_;
  std::map<Id, Effects> functions_;
  std::vector<Expression> expressions_;
  std::map<Id, std::size_t> expression_of_;  ///< by value or temporary
};

}  // namespace

OpenOrders::OpenOrders(const Program& program) {
  // For a Vulkan driver glslang has chosen the order.
  if (!program.vulkan) OrderScan(program, operators_).scan(program.entry_point().id);
}

std::vector<const Instruction*> OpenOrders::ordered(const Block& block, shader::OperandOrder order) const {
  std::vector<const Instruction*> list;
  list.reserve(block.instructions.size());
  for (const Instruction& instruction : block.instructions) {
    const auto open =
        order == shader::OperandOrder::as_written ? operators_.end() : operators_.find(instruction.result);
    if (open != operators_.end() && (order == shader::OperandOrder::reversed || !open->second.writes)) {
      const std::vector<const Instruction*>& earlier = open->second.instructions;
      // An operand with a branch in it stays where it is.
      if (std::ranges::min(earlier) >= block.instructions.data()) {
        std::ranges::stable_partition(list, [&](const Instruction* i) { return std::ranges::count(earlier, i) == 0; });
      }
    }
    list.push_back(&instruction);
  }
  return list;
}

}  // namespace glparity::spirv
