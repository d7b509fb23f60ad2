// Control flow and calls. The other instructions are lowered by their families.
#include "harness/front/spirv/lower.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/expressions.hpp"
#include "harness/front/spirv/images.hpp"
#include "harness/front/spirv/memory.hpp"
#include "harness/front/spirv/structure.hpp"
#include "harness/front/spirv/subgroups.hpp"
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
    const Id type = program_[id].type;
    const Traits& traits = program_.traits(id);
    if (program_[type].op != OpTypeVoid) {
      callee.result =
          values_.temporary(type, traits, ir::Subject::result_of(traits.name.substr(0, traits.name.find('('))));
    }
    add_written(function.body, callee.written_globals);
    std::erase_if(callee.written_globals,
                  [this](Id variable) { return program_.storage(variable) != spv::StorageClass::Private; });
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
        if (access.written && !program_.traits(root).is_temporary) written.insert(root);
      }
    }
  }

 private:
  Values& values_;
  const Program& program_;
  std::map<Id, Callee> known_;
};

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
      for (const Instruction& instruction : block.instructions) lower(instruction);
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
        for (std::size_t i = 2; i < operands.size(); i += 2) {
          builder_.continue_if(equals(selector, builder_.constant({selector.type, operands[i]})), false,
                               labels_[operands[i + 1]]);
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
      default:
        throw Unsupported("cpu cannot run discard in a compute shader");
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
    if (block.merge != nullptr && block.merge->op == OpSelectionMerge) {
      set_phis(block, if_false);
      const Otherwise otherwise{{}, condition, if_false != block.merge->operands[0]};
      builder_.continue_if(condition, true, otherwise_.emplace(if_false, otherwise).first->second.label);
    } else {
      builder_.continue_if(condition, true, labels_[if_false]);
    }
    go_to(operands[1], next);
  }

  [[nodiscard]] bool is_eager_merge(Id label) const { return eager_.contains(label); }

  /// An OpPhi ends `a && b` or `a || b`. Its header branches on `a` for the one, and on `!a` for the other.
  static bool is_and(const Block& header, const Instruction& phi) {
    return incoming(phi, header) == header.terminator->operands[0];
  }

  static Id incoming(const Instruction& phi, const Block& from) {
    return phi.operands[1] == from.label ? phi.operands[0] : phi.operands[2];
  }

  /// An OpPhi is a temporary that each way into its block writes.
  void set_phis(const Block& from, Id target) {
    const std::span<const Instruction> first = callee_.structure.block(target).instructions;
    if (first.empty() || first.front().op != OpPhi) return;
    const Instruction& phi = first.front();
    if (from.merge != nullptr) {
      values_.set(phi.result, values_.temporary(phi.type, {}, "a value"));
      values_.place(phi.result).write({builder_.truth(!is_and(from, phi))});
    } else {
      values_.place(phi.result).write(values_.terms(incoming(phi, from)));
    }
  }

  void lower_phi(const Instruction& phi) {
    const Id label = std::prev(&phi)->result;
    if (!is_eager_merge(label)) return values_.set(phi.result, values_.take(values_.place(phi.result)));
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
      if (program_[program_[parameter].type].op == OpTypePointer) {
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
    for (const auto family : {lower_memory, lower_expression, lower_image, lower_subgroup}) {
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

}  // namespace

ir::Code lower(const shader::Module& module, const Specialization& specialization) {
  const std::string& obstacle = dynamic_cast<const Program&>(*module.body).obstacle;
  if (!obstacle.empty()) throw Unsupported(obstacle);
  Values values(module, specialization);
  Callees callees(values);
  Call(values, callees, values.program.entry_point().id).run();
  ir::Code code = std::move(values.builder).finish();
  simplify(code);
  return code;
}

}  // namespace glparity::spirv
