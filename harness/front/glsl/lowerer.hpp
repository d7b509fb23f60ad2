#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "harness/front/glsl/lower.hpp"
#include "harness/front/glsl/precisions.hpp"
#include "harness/front/glsl/reflect.hpp"
#include "harness/front/glsl/syntax_tree.hpp"
#include "harness/ir/code_builder.hpp"
#include "harness/ir/place.hpp"
#include "harness/ir/subgroup.hpp"
#include "references/builtins.hpp"

namespace glparity::glsl {

/// Walks glslang's tree and records it in a CodeBuilder. A value is its scalars, in the order of `for_each_scalar`.
class Lowerer {
 public:
  Lowerer(const SyntaxTree& tree, const shader::Module& module, const Specialization& specialization);
  ir::Code run() &&;

 private:
  using Node = glslang::TIntermTyped;
  using Operator = glslang::TIntermOperator;
  using Label = ir::CodeBuilder::Label;
  using SymbolId = long long;

  // lower_statements.cpp
  void statement(const TIntermNode* node);
  void branch(references::Term condition, const std::function<void()>& if_true, const std::function<void()>& if_false);
  void loop(const glslang::TIntermLoop& node);
  void switch_statement(const glslang::TIntermSwitch& node);
  void jump(const glslang::TIntermBranch& node);
  references::Terms call(const glslang::TIntermAggregate& node);
  references::Terms inline_body(const glslang::TIntermAggregate& function, const TIntermNode& caller);
  /// Reads a temporary for the last time.
  references::Terms take(const ir::Place& temporary);

  // lower_variables.cpp
  void declare_variables();
  ir::Place variable(const glslang::TIntermSymbol& symbol);
  [[nodiscard]] bool is_global(const glslang::TIntermSymbol& symbol) const;
  ir::Place resource_variable(const glslang::TIntermSymbol& symbol, const ResourcePlace& found);
  ir::Place temporary(const glslang::TType& type, ir::Subject name, bool indexed = false);
  ir::Place constant_table(const glslang::TIntermConstantUnion& node);
  ir::Place place(const Node& node);
  ir::Place selected(const glslang::TIntermBinary& node);
  references::Terms input(const glslang::TIntermSymbol& symbol);
  ir::Place in_new_space(ir::Space::Kind kind, const shader::Type& type, const ir::Subject& name);

  // lower_expressions.cpp
  references::Terms value(const Node& node);
  references::Term scalar(const Node& node) { return value(node).front(); }
  [[noreturn]] void unsupported(const Node& node) const;
  references::Terms sequence(const Operator& node);
  references::Terms operation(const Operator& node);
  references::Terms choice(const glslang::TIntermSelection& node);
  references::Terms logical(const glslang::TIntermBinary& node);
  references::Terms assignment(const Operator& node);
  references::Terms construct(const Operator& node);
  references::Terms builtin_call(const references::Builtin& builtin, const Operator& node);
  references::Terms expand(const references::Builtin& builtin, const Operator& node,
                           std::vector<references::Argument> arguments);

  // lower_resources.cpp: each gives nothing for an operator that is not its own
  std::optional<references::Terms> synchronization(const Operator& node);
  std::optional<references::Terms> atomic(const Operator& node);
  std::optional<references::Terms> image_function(const Operator& node);

  // lower_subgroups.cpp
  std::optional<references::Terms> subgroup_function(const Operator& node);
  references::Terms subgroup_input(const glslang::TIntermSymbol& symbol);
  ir::Subgroup subgroup() { return {builder_, specialization_.subgroup_size}; }

  /// Says where the next instructions come from.
  void locate(const TIntermNode& node, std::string_view subject = "");

  struct Function {
    Label* end;
    const ir::Place* result;
    numeric::Precision precision;  ///< of its return type
  };

  const SyntaxTree& tree_;
  const shader::Module& module_;
  const Specialization& specialization_;
  ir::CodeBuilder builder_;
  Precisions precisions_;
  std::deque<shader::Type> types_;
  std::map<SymbolId, ir::Place> variables_;
  std::set<SymbolId> globals_;
  std::set<SymbolId> indexed_;           ///< arrays with an index that is no constant
  std::set<SymbolId> changing_globals_;  ///< those that some function assigns
  std::map<std::string, const glslang::TIntermAggregate*> functions_;
  std::map<const glslang::TIntermAggregate*, ir::Place> results_;
  std::vector<Function> calls_;
  std::vector<Label*> breaks_;
  std::vector<Label*> continues_;
};

}  // namespace glparity::glsl
