#include "harness/glsl/precisions.hpp"

#include <algorithm>

#include "harness/glsl/operator_names.hpp"

namespace glparity {

using namespace glslang;

std::optional<Precision> Precisions::of(const TIntermTyped& node) {
  if (const auto known = known_.find(&node); known != known_.end()) return known->second;
  const std::optional<Precision> precision = derive(node);
  known_[&node] = precision;
  return precision;
}

std::optional<Precision> Precisions::highest(const TIntermOperator& node) {
  std::vector<const TIntermTyped*> operands = operands_of(node);
  if (const Builtin* builtin = builtin_of(node)) {
    operands.resize(std::min<std::size_t>(operands.size(), builtin->prototype.counted_arguments));
  }
  if (node.getOp() == EOpModf) operands.resize(1);
  std::optional<Precision> precision;
  for (const TIntermTyped* operand : operands) precision = std::max(precision, of(*operand));
  return precision;
}

std::optional<Precision> Precisions::derive(const TIntermTyped& node) {
  const TIntermConstantUnion* const constant = node.getAsConstantUnion();
  if (node.getBasicType() == EbtBool || (constant != nullptr && constant->isLiteral())) return std::nullopt;
  if (const TIntermSelection* choice = node.getAsSelectionNode()) {
    return std::max(of(*choice->getTrueBlock()->getAsTyped()), of(*choice->getFalseBlock()->getAsTyped()));
  }
  if (const TIntermOperator* operation = node.getAsOperator()) {
    const TOperator op = operation->getOp();
    if (op == EOpComma) return of(*operands_of(*operation).back());
    if (op == EOpIndexDirect || op == EOpIndexIndirect || op == EOpVectorSwizzle || operation->modifiesState()) {
      return of(*operands_of(*operation).front());
    }
    const Builtin* const builtin = builtin_of(*operation);
    if (builtin != nullptr && builtin->prototype.result) return builtin->prototype.result;
    if (builtin != nullptr || operation->isConstructor() || is_conversion(op)) return highest(*operation);
  }
  const TPrecisionQualifier declared = node.getQualifier().precision;
  return declared == EpqNone ? std::nullopt : std::optional(precision_of(declared));
}

}  // namespace glparity
