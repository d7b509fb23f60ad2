#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "harness/front/spirv/early_reads.hpp"
#include "harness/front/spirv/lower.hpp"
#include "harness/front/spirv/open_order.hpp"
#include "harness/front/spirv/precisions.hpp"
#include "harness/front/spirv/stage.hpp"
#include "harness/ir/place.hpp"

namespace glparity::spirv {

/// What the ids of a program stand for in the code that is being built. GLSL has no recursion, so one table serves all
/// calls: each sets the ids of its function anew.
class Values {
 public:
  Values(const shader::Module& lowered, const Specialization& chosen);

  const shader::Module& module;
  const Program& program;
  const Specialization& specialization;
  const Precisions precisions;
  const OpenOrders orders;
  const EarlyReads early_reads;
  ir::CodeBuilder builder;
  Stage stage{*this};

  /// The scalars of a value, in the order of `for_each_scalar`.
  const references::Terms& terms(Id value);
  references::Term scalar(Id value) { return terms(value).front(); }
  void set(Id value, references::Terms terms);
  /// What OpUndef gives: to use it is a finding.
  references::Terms undefined(Id type);

  /// What a pointer points to, or an image. A variable gets its place when it is first asked for.
  ir::Place place(Id pointer);
  void set(Id pointer, const ir::Place& place) { places_.insert_or_assign(pointer, place); }
  /// All that a variable stands for, or a key of `Program::places`.
  ir::Place whole(Id id);
  /// Takes the value of a variable away, if it has been used.
  void unset(Id variable);

  /// The variable that stands for an OpPhi. Each way into its block writes it.
  const ir::Place& variable_for(Id value);
  /// Says of a space which members are `coherent`, if it is seen as a `block` that is declared with `traits`.
  void note_coherence(std::size_t space, Id block, const Traits& traits);
  /// For as long as a place may point to it.
  const shader::Type& keep(shader::Type type) { return types_.emplace_back(std::move(type)); }

  /// A new variable for each invocation.
  ir::Place temporary(Id type, const Traits& traits, const ir::Subject& name, bool indexed = false);
  /// Constants that are chosen by an index.
  ir::Place table(Id constant);
  /// Reads a temporary for the last time.
  references::Terms take(const ir::Place& temporary);

  /// Says where the next instructions come from; `spelling` is as for Program::origin.
  void locate(const Instruction& instruction, std::string_view spelling, ir::Subject subject = {});
  /// Throws Unsupported, quoting the line.
  [[noreturn]] void refuse(const Instruction& instruction) const;

 private:
  ir::Place resource_variable(Id id, const ResourcePlace& found);
  ir::Place in_new_space(ir::Space::Kind kind, const shader::Type& type, const ir::Subject& name);

  std::vector<references::Terms> terms_;
  std::map<Id, ir::Place> places_;
  std::map<Id, ir::Place> variables_;
  std::deque<shader::Type> types_;  ///< those that places point to
  /// The values that are used outside the loop or the branch that makes them. They go through variables too.
  std::map<Id, std::optional<ir::Place>> escaping_;
  std::set<Id> indexed_;  ///< the variables with an array whose index is no constant
};

}  // namespace glparity::spirv
