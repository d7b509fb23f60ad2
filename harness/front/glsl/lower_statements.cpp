#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/access.hpp"
#include "harness/front/glsl/lowerer.hpp"

namespace glparity::glsl {

using namespace glslang;

void Lowerer::statement(const TIntermNode* node) {
  if (node == nullptr) return;
  const TIntermAggregate* const aggregate = node->getAsAggregate();
  const TIntermSelection* const selection = node->getAsSelectionNode();
  if (aggregate != nullptr && (aggregate->getOp() == EOpFunction || aggregate->getOp() == EOpLinkerObjects)) return;
  if (aggregate != nullptr &&
      (aggregate->getOp() == EOpSequence || aggregate->getOp() == EOpScope || aggregate->getOp() == EOpNull)) {
    for (const TIntermNode* child : aggregate->getSequence()) statement(child);
  } else if (selection != nullptr) {
    const references::Term condition = scalar(*selection->getCondition());
    locate(*selection->getCondition());
    branch(condition, [&] { statement(selection->getTrueBlock()); }, [&] { statement(selection->getFalseBlock()); });
  } else if (node->getAsLoopNode() != nullptr) {
    loop(*node->getAsLoopNode());
  } else if (node->getAsSwitchNode() != nullptr) {
    switch_statement(*node->getAsSwitchNode());
  } else if (node->getAsBranchNode() != nullptr) {
    jump(*node->getAsBranchNode());
  } else if (node->getAsOperator() != nullptr) {
    value(*node->getAsTyped());
  }
}

void Lowerer::branch(references::Term condition, const std::function<void()>& if_true,
                     const std::function<void()>& if_false) {
  Label otherwise;
  Label end;
  builder_.continue_if(condition, true, otherwise);
  if_true();
  builder_.jump(end);
  builder_.enter(otherwise);
  builder_.assume(condition, false);
  if_false();
  builder_.enter(end);
}

void Lowerer::loop(const TIntermLoop& node) {
  std::set<SymbolId> changed = changing_globals_;
  for_each_access(node, [&](const Access& access) {
    if (!access.written) return;
    variable(*access.symbol);
    changed.insert(access.symbol->getId());
  });
  std::vector<std::pair<ir::CodeBuilder::Slot, numeric::Scalar>> slots;
  for (const SymbolId id : changed) std::ranges::copy(variables_.at(id).slots(), std::back_inserter(slots));

  Label end;
  Label next;
  const auto test = [&] {
    if (node.getTest() == nullptr) return;
    const references::Term condition = scalar(*node.getTest());
    locate(*node.getTest());
    builder_.continue_if(condition, true, end);
  };
  locate(node);
  builder_.begin_loop(slots);
  if (node.testFirst()) test();
  breaks_.push_back(&end);
  continues_.push_back(&next);
  statement(node.getBody());
  continues_.pop_back();
  breaks_.pop_back();
  builder_.enter(next);
  statement(node.getTerminal());
  if (!node.testFirst()) test();
  builder_.end_loop();
  builder_.enter(end);
}

void Lowerer::switch_statement(const TIntermSwitch& node) {
  const references::Term selector = scalar(*node.getCondition()->getAsTyped());
  locate(*node.getCondition());
  Label end;
  Label* fallback = &end;
  std::map<const TIntermNode*, Label> cases;
  for (const TIntermNode* child : node.getBody()->getSequence()) {
    const TIntermBranch* const label = child->getAsBranchNode();
    if (label != nullptr && label->getFlowOp() == EOpDefault) fallback = &cases[child];
    if (label != nullptr && label->getFlowOp() == EOpCase) {
      builder_.continue_if(equals(selector, convert(selector.type, scalar(*label->getExpression()))), false,
                           cases[child]);
    }
  }
  builder_.jump(*fallback);
  breaks_.push_back(&end);
  for (const TIntermNode* child : node.getBody()->getSequence()) {
    if (cases.contains(child)) {
      builder_.enter(cases[child]);
    } else {
      statement(child);
    }
  }
  breaks_.pop_back();
  builder_.enter(end);
}

void Lowerer::jump(const TIntermBranch& node) {
  if (node.getFlowOp() == EOpBreak || node.getFlowOp() == EOpContinue) {
    builder_.jump(*(node.getFlowOp() == EOpBreak ? breaks_ : continues_).back());
    return;
  }
  if (node.getFlowOp() != EOpReturn) throw Unsupported("cpu cannot run discard in a compute shader");
  if (node.getExpression() != nullptr) {
    precisions_.flow(*node.getExpression(), calls_.back().precision);
    const references::Terms result = value(*node.getExpression());
    locate(node);
    if (calls_.back().result != nullptr) calls_.back().result->write(result);
  }
  builder_.jump(*calls_.back().end);
}

references::Terms Lowerer::call(const TIntermAggregate& node) {
  const TIntermAggregate& function = *functions_.at(text_of(node.getName()));
  const TIntermSequence& parameters = function.getSequence()[0]->getAsAggregate()->getSequence();
  // All arguments come first: one of them may call this same function.
  std::vector<std::optional<ir::Place>> places(parameters.size());
  std::vector<references::Terms> values(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Node& argument = *node.getSequence()[i]->getAsTyped();
    const TQualifier& qualifier = parameters[i]->getAsTyped()->getQualifier();
    const bool is_opaque = argument.getType().containsOpaque();
    precisions_.flow(argument, precision_of(qualifier.precision));
    if (is_opaque || qualifier.isParamOutput()) places[i] = place(argument);
    if (!is_opaque && qualifier.storage != EvqOut) values[i] = places[i] ? places[i]->read() : value(argument);
  }
  locate(node);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const TIntermSymbol& parameter = *parameters[i]->getAsSymbolNode();
    if (parameter.getType().containsOpaque()) {
      variables_.insert_or_assign(parameter.getId(), *places[i]);
      places[i].reset();
    } else if (!values[i].empty()) {
      variable(parameter).write(values[i]);
    }
  }
  references::Terms result = inline_body(function, node);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (places[i]) values[i] = variable(*parameters[i]->getAsSymbolNode()).read();
  }
  // The locals start unset at the next call, and until then need no moves.
  const auto forget = [this](const TIntermSymbol& symbol) {
    if (is_global(symbol) || !variables_.contains(symbol.getId())) return;
    for (const auto& [slot, type] : variables_.at(symbol.getId()).slots()) builder_.unset(slot);
  };
  for_each_access(function, [&](const Access& access) { forget(*access.symbol); });
  for (const TIntermNode* parameter : parameters) forget(*parameter->getAsSymbolNode());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (places[i]) places[i]->write(values[i]);
  }
  return result;
}

references::Terms Lowerer::inline_body(const TIntermAggregate& function, const TIntermNode& caller) {
  const std::string name = text_of(function.getName());
  if (function.getBasicType() != EbtVoid && !results_.contains(&function)) {
    results_.emplace(&function, temporary(function.getType(), ir::Subject::result_of(name.substr(0, name.find('(')))));
  }
  const ir::Place* const result = results_.contains(&function) ? &results_.at(&function) : nullptr;
  Label end;
  calls_.push_back({&end, result, precision_of(function.getQualifier().precision)});
  if (function.getSequence().size() > 1) statement(function.getSequence()[1]);
  calls_.pop_back();
  builder_.enter(end);
  locate(caller);
  return result == nullptr ? references::Terms{} : take(*result);
}

references::Terms Lowerer::take(const ir::Place& temporary) {
  references::Terms terms = temporary.read();
  for (const auto& [slot, type] : temporary.slots()) builder_.unset(slot);
  return terms;
}

}  // namespace glparity::glsl
