// Control flow and calls. The other instructions are lowered by their families.
#include "harness/front/spirv/lower.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/expressions.hpp"
#include "harness/front/spirv/images.hpp"
#include "harness/front/spirv/memory.hpp"
#include "harness/front/spirv/points.hpp"
#include "harness/front/spirv/structure.hpp"
#include "harness/front/spirv/subgroups.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/ir/simplify.hpp"
#include "references/builtins.hpp"

namespace glparity::spirv {

using references::Term;
using references::Terms;
using enum spv::Op;

namespace {

using Label = ir::CodeBuilder::Label;

/// What all calls of one function share.
struct Callee {
  Structure structure;
  std::map<Id, BlockPoints> points;  ///< by label
  std::optional<ir::Place> result;
  std::set<Id> written_globals;  ///< also by the functions that it calls
};

class Callees {
 public:
  explicit Callees(Values& values) : values_(values), program_(values.program) {}

  const Callee& operator[](Id id) {
    if (const auto known = known_.find(id); known != known_.end()) return known->second;
    const Function& function = program_.functions().at(id);
    Callee callee{Structure(program_, function)};
    callee.points = add_points(program_, callee.structure, values_.builder.code().points);
    const Id type = program_[id].type;
    const Traits& traits = program_.traits(id);
    if (program_[type].op != OpTypeVoid) {
      callee.result =
          values_.temporary(type, traits, ir::Subject::result_of(traits.name.substr(0, traits.name.find('('))));
    }
    add_written(function.body, callee.written_globals);
    std::erase_if(callee.written_globals, [this](Id variable) {
      const spv::StorageClass storage = program_.storage(variable);
      return storage != spv::StorageClass::Private && storage != spv::StorageClass::Output;
    });
    return known_.emplace(id, std::move(callee)).first->second;
  }

  /// Adds the variables and parameters of one invocation that these instructions may assign.
  void add_written(std::span<const Instruction> instructions, std::set<Id>& written) {
    for (const Instruction& instruction : instructions) {
      if (instruction.op == OpFunctionCall) {
        const std::set<Id>& globals = (*this)[instruction.operands[0]].written_globals;
        written.insert(globals.begin(), globals.end());
      }
      for (const Access& access : accesses_of(program_, instruction)) {
        const Id root = path_of(program_, access.pointer).root;
        if (access.written && !program_.traits(root).is_temporary && program_.is_logical(program_[root].type))
          written.insert(root);
      }
    }
  }

 private:
  Values& values_;
  const Program& program_;
  std::map<Id, Callee> known_;
};

std::span<const Instruction> phis_of(const Block& block) {
  return {block.instructions.begin(),
          std::ranges::find_if(block.instructions, [](const Instruction& each) { return each.op != OpPhi; })};
}

/// Inlines one call of a function whose parameters have their values.
class Call {
 public:
  Call(Values& values, Callees& callees, Id function)
      : values_(values),
        program_(values.program),
        builder_(values.builder),
        callees_(callees),
        callee_(callees[function]) {}

  void run() {
    const std::span<const Block* const> order = callee_.structure.order();
    for (std::size_t i = 0; i < order.size(); ++i) {
      const Block& block = *order[i];
      arrive(block);
      for (const std::uint32_t point : callee_.points.at(block.label).start) builder_.pass(point);
      for (const Instruction* instruction : values_.orders.ordered(block, values_.specialization.operand_order)) {
        if (!values_.early_reads.is_moved(*instruction)) lower(*instruction);
        for (const Instruction* read : values_.early_reads.after(*instruction)) lower(*read);
      }
      leave(block, i + 1 < order.size() ? order[i + 1]->label : 0);
    }
    builder_.enter(end_);
    // The locals start unset at the next call, and until then need no moves.
    for (const Instruction& instruction : order.front()->instructions) {
      if (instruction.op == OpVariable) values_.unset(instruction.result);
    }
  }

 private:
  /// The way from a selection's header for a false condition. It is a block of its own, which knows that.
  struct Otherwise {
    Label label;
    Term condition;
    bool has_code;  ///< or else it leads straight to the merge block
  };

  void arrive(const Block& block) {
    if (auto entry = otherwise_.extract(block.label)) {
      Otherwise& otherwise = entry.mapped();
      if (!otherwise.has_code) builder_.jump(labels_[block.label]);
      builder_.enter(otherwise.label);
      builder_.assume(otherwise.condition, false);
    }
    if (auto entry = labels_.extract(block.label)) builder_.enter(entry.mapped());
    if (block.merge != nullptr && block.merge->op == OpLoopMerge) begin_loop(block);
  }

  void begin_loop(const Block& header) {
    std::set<Id> written;
    for (const Block* block : callee_.structure.construct(header)) callees_.add_written(block->instructions, written);
    std::vector<std::pair<ir::CodeBuilder::Slot, numeric::Scalar>> slots;
    for (const Id variable : written) std::ranges::copy(values_.place(variable).slots(), std::back_inserter(slots));
    for (const Instruction& phi : phis_of(header))
      std::ranges::copy(values_.variable_for(phi.result).slots(), std::back_inserter(slots));
    values_.locate(*header.merge, "");
    builder_.begin_loop(slots);
    loops_.push_back(header.label);
  }

  void go_to(Id target, Id next) {
    if (!loops_.empty() && target == loops_.back()) {
      loops_.pop_back();
      builder_.end_loop();
    } else if (target != next) {
      builder_.jump(labels_[target]);
    }
  }

  void leave(const Block& block, Id next) {
    const Instruction& terminator = *block.terminator;
    const std::span<const std::uint32_t> operands = terminator.operands;
    switch (terminator.op) {
      case OpBranch:
        if (!is_eager_merge(operands[0])) set_phis(block, operands[0]);
        return go_to(operands[0], next);
      case OpBranchConditional:
        return branch(block, next);
      case OpSwitch: {
        const Term selector = values_.scalar(operands[0]);
        values_.locate(terminator, "");
        const std::vector<Id> targets = targets_of(program_, block);
        for (const Id target : std::set(targets.begin(), targets.end())) set_phis(block, target);
        const std::size_t words = size_of(selector.type) / 4;
        for (std::size_t side = 0; side + 1 < targets.size(); ++side) {
          const std::span<const std::uint32_t> literal = operands.subspan(2 + (side * (words + 1)), words);
          const std::uint64_t bits = literal[0] | (words == 2 ? std::uint64_t{literal[1]} << 32 : 0);
          builder_.continue_if(equals(selector, builder_.constant({selector.type, bits})), false,
                               labels_[targets[side + 1]]);
          pass_rest(block, side);
        }
        return builder_.jump(labels_[operands[1]]);
      }
      case OpReturnValue:
        values_.locate(terminator, "return");
        // glslang ends a function that lacks a `return` with an undefined value.
        if (program_[operands[0]].op != OpUndef) callee_.result->write(values_.terms(operands[0]));
        return builder_.jump(end_);
      case OpReturn:
      case OpUnreachable:
        return builder_.jump(end_);
      case OpKill:
        return values_.stage.discard();
      default:
        values_.refuse(terminator);
    }
  }

  void branch(const Block& block, Id next) {
    const std::span<const std::uint32_t> operands = block.terminator->operands;
    const Id if_false = operands[2];
    if (callee_.structure.is_eager(block)) {
      eager_[if_false] = &block;
      return;
    }
    const Term condition = values_.scalar(operands[0]);
    if (!block.instructions.empty() && block.instructions.back().result == operands[0]) {
      builder_.context().site.subject = {};  // on the line of the condition's last operation
    } else {
      values_.locate(*block.terminator, "");
    }
    const Id if_true = operands[1];
    set_phis(block, if_true);
    set_phis(block, if_false);
    if (if_true == if_false) return go_to(if_true, next);
    if (!loops_.empty() && if_false == loops_.back()) {
      builder_.continue_if(condition, false, labels_[if_true]);
      return go_to(if_false, next);
    }
    const bool selects = block.merge != nullptr && block.merge->op == OpSelectionMerge;
    const bool has_code = selects && if_false != block.merge->operands[0];
    if (selects && (!has_code || is_own_side(block, if_false))) {
      builder_.continue_if(condition, true,
                           otherwise_.emplace(if_false, Otherwise{{}, condition, has_code}).first->second.label);
    } else {
      builder_.continue_if(condition, true, labels_[if_false]);
    }
    pass_rest(block, 0);
    go_to(if_true, next);
  }

  /// Whether a block is inside a selection, and only its header leads there.
  [[nodiscard]] bool is_own_side(const Block& header, Id label) const {
    const Structure& structure = callee_.structure;
    return structure.ways_into(label) == 1 &&
           std::ranges::count(structure.construct(header), &structure.block(label)) > 0;
  }

  void pass_rest(const Block& block, std::size_t side) {
    const std::vector<std::uint32_t>& rests = callee_.points.at(block.label).rests;
    if (side < rests.size()) builder_.pass(rests[side]);
  }

  [[nodiscard]] bool is_eager_merge(Id label) const { return eager_.contains(label); }

  /// An OpPhi ends `a && b` or `a || b`. Its header branches on `a` for the one, and on `!a` for the other.
  static bool is_and(const Block& header, const Instruction& phi) {
    return incoming(phi, header) == header.terminator->operands[0];
  }

  static Id incoming(const Instruction& phi, const Block& from) {
    std::size_t pair = 0;
    while (phi.operands[pair + 1] != from.label) pair += 2;
    return phi.operands[pair];
  }

  void set_phis(const Block& from, Id target) {
    for (const Instruction& phi : phis_of(callee_.structure.block(target))) {
      const ir::Place& variable = values_.variable_for(phi.result);
      const Id value = incoming(phi, from);
      if (from.merge != nullptr && !program_.is_foreign) {
        variable.write({builder_.truth(!is_and(from, phi))});
      } else if (program_[value].op == OpUndef) {
        variable.forget();
      } else {
        variable.write(values_.terms(value), false);
      }
    }
  }

  void lower_phi(const Instruction& phi) {
    const Id label = std::prev(&phi)->result;
    if (!is_eager_merge(label)) return values_.set(phi.result, values_.take(values_.variable_for(phi.result)));
    const bool both = is_and(*eager_.at(label), phi);
    values_.locate(phi, both ? "&" : "|", ir::Subject::of(references::builtin_named(both ? "&" : "|")));
    const Term left = values_.scalar(phi.operands[0]);
    const Term right = values_.scalar(phi.operands[2]);
    values_.set(phi.result, Terms{both ? left & right : left | right});
  }

  void lower_call(const Instruction& call) {
    const Function& function = program_.functions().at(call.operands[0]);
    const std::string& name = program_.traits(function.id).name;
    const std::string_view spelling = std::string_view(name).substr(0, name.find('('));
    values_.locate(call, spelling);
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const Id parameter = function.parameters[i];
      const Id argument = call.operands[i + 1];
      if (program_.is_logical(program_[parameter].type) || is_opaque(program_, program_[parameter].type)) {
        values_.set(parameter, values_.place(argument));
        continue;
      }
      Terms terms = values_.terms(argument);
      for (Term& term : terms) term = builder_.narrow(term, program_.traits(parameter).precision());
      values_.set(parameter, std::move(terms));
    }
    Call(values_, callees_, function.id).run();
    values_.locate(call, spelling);
    const std::optional<ir::Place>& result = callees_[function.id].result;
    if (result) values_.set(call.result, values_.take(*result));
  }

  void lower(const Instruction& instruction) {
    if (instruction.op == OpFunctionCall) return lower_call(instruction);
    if (instruction.op == OpPhi) return lower_phi(instruction);
    if (instruction.op == OpUndef) return;
    values_.stage.check_operand(instruction);
    for (const auto family : {lower_memory, lower_expression, lower_image, lower_subgroup, lower_derivative}) {
      if (family(values_, instruction)) return;
    }
    values_.refuse(instruction);
  }

  Values& values_;
  const Program& program_;
  ir::CodeBuilder& builder_;
  Callees& callees_;
  const Callee& callee_;
  Label end_;
  std::map<Id, Label> labels_;         ///< of the blocks further on that have been jumped to
  std::map<Id, Otherwise> otherwise_;  ///< by the block that it leads to
  std::map<Id, const Block*> eager_;   ///< the headers of `Structure::is_eager`, by their merge block
  std::vector<Id> loops_;              ///< the headers of the open ones
};

/// Far more than the operations that `cpu` takes, as most instructions become none.
constexpr double max_inlined_instructions = 1 << 23;

double inlined_size(const Program& program, Id function, std::map<Id, double>& known) {
  if (const auto found = known.find(function); found != known.end()) return found->second;
  double size = 0;
  for (const Instruction& instruction : program.functions().at(function).body) {
    size += instruction.op == OpFunctionCall ? inlined_size(program, instruction.operands[0], known) : 1;
  }
  return known[function] = size;
}

}  // namespace

ir::Code lower(const shader::Module& module, const Specialization& specialization) {
  const std::string& obstacle = dynamic_cast<const Program&>(*module.body).obstacle;
  if (!obstacle.empty()) throw Unsupported(obstacle);
  Values values(module, specialization);
  std::map<Id, double> sizes;
  if (const double size = inlined_size(values.program, values.program.entry_point().id, sizes);
      size > max_inlined_instructions) {
    throw Unsupported(
        fmt::format("with its calls inlined the kernel has {:.3g} instructions; the limit of cpu is {:.0f}", size,
                    max_inlined_instructions));
  }
  Callees callees(values);
  values.stage.begin();
  for (const Id variable : values.program.variables) initialize(values, variable);
  Call(values, callees, values.program.entry_point().id).run();
  values.stage.end();
  ir::Code code = std::move(values.builder).finish();
  simplify(code);
  return code;
}

}  // namespace glparity::spirv
