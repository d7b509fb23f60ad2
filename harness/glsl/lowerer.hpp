#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "harness/glsl/code_builder.hpp"
#include "harness/glsl/lower.hpp"
#include "harness/glsl/place.hpp"
#include "harness/glsl/precisions.hpp"
#include "harness/glsl/reflect.hpp"
#include "harness/glsl/subgroup.hpp"
#include "harness/glsl/syntax_tree.hpp"
#include "references/builtins.hpp"

namespace glparity {

/// Walks glslang's tree and records it in a CodeBuilder. A value is its scalars, in the order of `for_each_scalar`.
class Lowerer {
 public:
  Lowerer(const SyntaxTree& tree, const Module& module, const Specialization& specialization);
  Code run() &&;

 private:
  using Node = glslang::TIntermTyped;
  using Operator = glslang::TIntermOperator;
  using Label = CodeBuilder::Label;
  using SymbolId = long long;

  // lower_statements.cpp
  void statement(const TIntermNode* node);
  void branch(Term condition, const std::function<void()>& if_true, const std::function<void()>& if_false);
  void loop(const glslang::TIntermLoop& node);
  void switch_statement(const glslang::TIntermSwitch& node);
  void jump(const glslang::TIntermBranch& node);
  Terms call(const glslang::TIntermAggregate& node);
  Terms inline_body(const glslang::TIntermAggregate& function, const TIntermNode& caller);
  /// Reads a temporary for the last time.
  Terms take(const Place& temporary);

  // lower_variables.cpp
  void declare_variables();
  Place variable(const glslang::TIntermSymbol& symbol);
  [[nodiscard]] bool is_global(const glslang::TIntermSymbol& symbol) const;
  Place resource_variable(const glslang::TIntermSymbol& symbol, const ResourcePlace& found);
  Place temporary(const glslang::TType& type, std::string name, bool indexed = false);
  Place constant_table(const glslang::TIntermConstantUnion& node);
  Place place(const Node& node);
  Place selected(const glslang::TIntermBinary& node);
  Terms input(const glslang::TIntermSymbol& symbol);
  Place in_new_space(Space::Kind kind, const Type& type, const std::string& name);

  // lower_expressions.cpp
  Terms value(const Node& node);
  Term scalar(const Node& node) { return value(node).front(); }
  [[noreturn]] void unsupported(const Node& node) const;
  Terms sequence(const Operator& node);
  Terms operation(const Operator& node);
  Terms choice(const glslang::TIntermSelection& node);
  Terms logical(const glslang::TIntermBinary& node);
  Terms assignment(const Operator& node);
  Terms construct(const Operator& node);
  Terms builtin_call(const Builtin& builtin, const Operator& node);
  Terms expand(const Builtin& builtin, const Operator& node, std::vector<Argument> arguments);

  // lower_resources.cpp: each gives nothing for an operator that is not its own
  std::optional<Terms> synchronization(const Operator& node);
  std::optional<Terms> atomic(const Operator& node);
  std::optional<Terms> image_function(const Operator& node);

  // lower_subgroups.cpp
  std::optional<Terms> subgroup_function(const Operator& node);
  Terms subgroup_input(const glslang::TIntermSymbol& symbol);
  Subgroup subgroup() { return {builder_, specialization_.subgroup_size}; }

  /// Says where the next instructions come from.
  void locate(const TIntermNode& node, std::string_view subject = "");

  struct Function {
    Label* end;
    const Place* result;
    Precision precision;  ///< of its return type
  };

  const SyntaxTree& tree_;
  const Module& module_;
  const Specialization& specialization_;
  CodeBuilder builder_;
  Precisions precisions_;
  std::deque<Type> types_;
  std::map<SymbolId, Place> variables_;
  std::set<SymbolId> globals_;
  std::set<SymbolId> indexed_;           ///< arrays with an index that is no constant
  std::set<SymbolId> changing_globals_;  ///< those that some function assigns
  std::map<std::string, const glslang::TIntermAggregate*> functions_;
  std::map<const glslang::TIntermAggregate*, Place> results_;
  std::vector<Function> calls_;
  std::vector<Label*> breaks_;
  std::vector<Label*> continues_;
};

}  // namespace glparity
