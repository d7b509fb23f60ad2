#include "harness/front/glsl/precisions.hpp"

#include <algorithm>

#include "harness/front/glsl/operator_names.hpp"

namespace glparity::glsl {

using numeric::Precision;

using namespace glslang;

namespace {

/// The operands whose precision becomes that of the node.
std::vector<const TIntermTyped*> counted_operands(const TIntermTyped& node) {
  if (const TIntermSelection* choice = node.getAsSelectionNode()) {
    return {choice->getTrueBlock()->getAsTyped(), choice->getFalseBlock()->getAsTyped()};
  }
  const TIntermOperator* const operation = node.getAsOperator();
  if (operation == nullptr) return {};
  const TOperator op = operation->getOp();
  std::vector<const TIntermTyped*> operands = operands_of(*operation);
  if (op == EOpComma) return {operands.back()};
  if (op == EOpIndexDirect || op == EOpIndexIndirect || op == EOpVectorSwizzle || op == EOpModf)
    return {operands.front()};
  if (const references::Builtin* builtin = builtin_of(*operation)) {
    operands.resize(std::min<std::size_t>(operands.size(), builtin->prototype.counted_arguments));
    return operands;
  }
  return operation->isConstructor() || is_conversion(op) ? operands : std::vector<const TIntermTyped*>{};
}

}  // namespace

Precision Precisions::of_operation(const TIntermTyped& node) {
  std::optional<Precision> precision = highest(node);
  if (!precision) {
    precision = consumers_.contains(&node) ? consumers_.at(&node) : Precision::high;
    // The whole part of `modf` is a second consumer.
    const TIntermOperator* const operation = node.getAsOperator();
    if (operation != nullptr && operation->getOp() == EOpModf) {
      precision = std::min(*precision, of(*operands_of(*operation).back()).value_or(Precision::high));
    }
  }
  for (const TIntermTyped* operand : counted_operands(node)) flow(*operand, *precision);
  return *precision;
}

void Precisions::flow(const TIntermTyped& node, const TIntermTyped& consumer) {
  flow(node, of(consumer).value_or(Precision::high));
}

void Precisions::flow(const TIntermTyped& node, Precision consumer) {
  if (of(node) || node.getBasicType() == EbtBool) return;
  if (const auto [entry, is_new] = consumers_.try_emplace(&node, consumer); !is_new) {
    if (entry->second <= consumer) return;
    entry->second = consumer;
  }
  for (const TIntermTyped* operand : counted_operands(node)) flow(*operand, consumer);
}

std::optional<Precision> Precisions::of(const TIntermTyped& node) {
  if (const auto known = known_.find(&node); known != known_.end()) return known->second;
  const std::optional<Precision> precision = derive(node);
  known_[&node] = precision;
  return precision;
}

std::optional<Precision> Precisions::highest(const TIntermTyped& node) {
  std::optional<Precision> precision;
  for (const TIntermTyped* operand : counted_operands(node)) precision = std::max(precision, of(*operand));
  return precision;
}

std::optional<Precision> Precisions::derive(const TIntermTyped& node) {
  const TIntermConstantUnion* const constant = node.getAsConstantUnion();
  if (node.getBasicType() == EbtBool || (constant != nullptr && constant->isLiteral())) return std::nullopt;
  if (const TIntermOperator* operation = node.getAsOperator()) {
    if (operation->modifiesState()) return of(*operands_of(*operation).front());
    const references::Builtin* const builtin = builtin_of(*operation);
    if (builtin != nullptr && builtin->prototype.result) return builtin->prototype.result;
  }
  if (!counted_operands(node).empty()) return highest(node);
  const TPrecisionQualifier declared = node.getQualifier().precision;
  return declared == EpqNone ? std::nullopt : std::optional(precision_of(declared));
}

}  // namespace glparity::glsl
