#pragma once

#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// Records structured control flow over variables as Code. On the way it folds integer constants and reuses values.
class CodeBuilder final : public references::Algebra {
 public:
  /// One scalar of a variable.
  using Slot = std::uint32_t;

  /// A place further on that jumps lead to.
  class Label {
    friend CodeBuilder;
    struct Arrival {
      std::uint32_t block;
      std::size_t edge;
      std::vector<Value> slots;
      std::vector<Value> refined;  ///< the same, with what the branches so far say of them
    };
    std::vector<Arrival> arrivals_;
  };

  /// What the next instructions come from. A front end sets it before each operation:
  ///
  /// - `site.file` and `site.line`, always;
  /// - `site.subject`: `Subject::of(builtin)` around a builtin's formula, and else a name for messages. A Place sets it
  ///   to its own, which for a function's return value must be `Subject::result_of(function)`;
  /// - `site.authority`, `precision` and `precise`: the builtin's and the operation's around a formula, and else
  ///   `specification`, `high` and false.
  struct Context {
    Site site;
    numeric::Precision precision = numeric::Precision::high;
    bool precise = false;
  };

  explicit CodeBuilder(bool es, references::Rules rules = references::Rules::glsl);
  /// Verifies the code.
  Code finish() &&;

  Context& context() { return context_; }
  Code& code() { return code_; }

  references::Term constant(numeric::Number number) override;
  [[nodiscard]] std::optional<numeric::Number> constant_value(references::Term term) const override;
  references::Term apply(references::Op op, numeric::Scalar result,
                         std::initializer_list<references::Term> operands) override;
  references::Term require(references::Term value, references::Term defined, references::Hazard hazard,
                           std::initializer_list<references::Term> shown) override;
  references::Term either(references::Term first, references::Term second) override;
  references::Term narrow(references::Term value, numeric::Precision precision) override;
  [[nodiscard]] bool is_es() const override { return es_; }
  [[nodiscard]] references::Rules rules() const override { return code_.rules; }
  [[nodiscard]] numeric::Precision precision() const override {
    return has_precisions() ? context_.precision : numeric::Precision::high;
  }

  references::Term word(std::uint32_t number) { return constant(numeric::Number::of(number)); }
  references::Term truth(bool value) { return constant(numeric::Number::of(value)); }
  references::Term input(Input which, std::uint32_t axis = 0);
  references::Term in_bounds(references::Term index, references::Term length, InBounds of = {});
  references::Term pinned(references::Term value);

  /// In bytes, as a uint.
  references::Term space_size(std::uint32_t space);
  /// `index` is a uint. `enabled` may be an empty Term, for always; `expected` is one unless it is compared.
  references::Term load(numeric::Scalar type, Address address, references::Term index, references::Term enabled);
  void store(Address address, references::Term index, references::Term enabled, references::Term data);
  references::Term atomic(AtomicUpdate update, references::Term index, references::Term enabled, references::Term data,
                          references::Term expected);
  /// From here on, stores and atomics change a resource only where `live` holds.
  void restrict_writes(references::Term live) { live_ = live; }
  void barrier();
  /// Takes away the values in a local space.
  void forget(std::uint32_t space);
  /// `memories` are `fence_shared` and its like.
  void fence(std::uint8_t memories, ir::Scope scope);

  /// These three need the code's `subgroup_size`, which a Subgroup sets.
  void subgroup_barrier();
  references::Term ballot(references::Term condition);
  references::Term shuffle(references::Term value, references::Term from);

  Slot add_slots(std::size_t count);
  void write(Slot slot, references::Term term) { slots_[slot] = term.value; }
  void unset(Slot slot) { slots_[slot] = no_value; }
  /// No path to here has assigned it.
  [[nodiscard]] bool is_unset(Slot slot) const { return slots_[slot] == no_value; }
  /// The context's subject names the variable.
  references::Term read(Slot slot, numeric::Scalar type);

  /// The invocations that get here pass that one of the code's `points`.
  void pass(std::uint32_t point) { code_.blocks.back().points.push_back(point); }

  /// What follows cannot be reached, until the next `enter`.
  void jump(Label& label);
  /// Goes on with `condition` known to be `holds`; the other invocations go to `otherwise`.
  void continue_if(references::Term condition, bool holds, Label& otherwise);
  /// Falls through to the label, and goes on there.
  void enter(Label& label);
  /// Says what is known of a condition at a label that only `continue_if` leads to.
  void assume(references::Term condition, bool holds);

  /// `changed` are the slots that the loop may assign.
  void begin_loop(std::span<const std::pair<Slot, numeric::Scalar>> changed);
  /// Jumps back to the start.
  void end_loop();

 private:
  struct Facts {
    std::uint32_t block = 0;
    std::uint32_t loop = 0;
    numeric::Precision precision = numeric::Precision::high;
    bool maybe_unset = false;
    std::optional<Instruction> definition;
  };
  struct Scope {
    std::uint32_t dominator = 0;
    bool on_path = true;  ///< it dominates the current block
    bool reachable = true;
  };
  struct Loop {
    std::uint32_t header;
    std::uint32_t site;
    std::vector<std::pair<Slot, Value>> carried;
  };
  struct Refinement {
    Value value;
    std::uint32_t block;
  };

  [[nodiscard]] bool has_precisions() const { return es_ || code_.rules == references::Rules::vulkan; }
  [[nodiscard]] std::uint32_t current() const { return static_cast<std::uint32_t>(code_.blocks.size() - 1); }
  references::Term term(Value value) { return {this, value, code_.values[value].type}; }
  Value add_value(ValueInfo info);
  Instruction instruction_of(const Action& action, numeric::Scalar type,
                             std::initializer_list<references::Term> operands) const;
  /// Appends an instruction, with a result unless it only has an effect.
  references::Term append(Instruction instruction);
  /// As `append`, unless an equal instruction of the same `occasion` has given its value already.
  references::Term emit(const Action& action, numeric::Scalar type, std::initializer_list<references::Term> operands,
                        std::uint32_t occasion = 0);
  references::Term if_live(Address address, references::Term enabled);
  Value or_unset(Value value, numeric::Scalar type);
  std::uint32_t site();
  [[nodiscard]] Value refined(Value value) const;
  void refine(Value value, Relation relation, Value other);
  std::optional<references::Term> simplified(references::Op op, numeric::Scalar result,
                                             std::span<const references::Term> operands);
  void leave(Label& label);
  void start_block(std::uint32_t dominator, bool reachable);
  void merge_slot(Label& label, Slot slot);

  bool es_;
  Code code_;
  Context context_;
  std::vector<Facts> facts_;
  std::vector<Scope> scopes_;
  std::vector<std::uint32_t> path_;
  std::vector<Value> slots_;
  std::vector<Loop> loops_;
  std::map<std::tuple<numeric::Scalar, std::uint64_t, bool>, Value> constants_;
  std::map<std::tuple<Operands, std::uint32_t, numeric::Scalar, Action>, Value> known_;
  std::multimap<Value, Refinement> refinements_;
  std::map<Site, std::uint32_t> sites_;
  std::uint32_t memory_epoch_ = 0;  ///< a load may be reused only while this stays the same
  references::Term live_;
};

}  // namespace glparity::ir
