#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/access.hpp"
#include "harness/front/glsl/front_end_text.hpp"
#include "harness/front/glsl/lowerer.hpp"
#include "harness/front/glsl/operator_names.hpp"

namespace glparity::glsl {

using namespace glslang;

namespace {

references::Argument as_argument(references::Terms terms, const TType& type) {
  return {std::move(terms), type.isMatrix() && !type.isArray() ? std::size_t(type.getMatrixCols()) : 1};
}

bool is_output(const TIntermOperator& node, std::size_t argument) {
  const TIntermAggregate* const call = node.getAsAggregate();
  return call != nullptr && argument < call->getQualifierList().size() && call->getQualifierList()[argument] == EvqOut;
}

/// True if evaluating `node` where it is not needed can have no effect and touch no memory.
bool is_harmless(const TIntermTyped& node) {
  const TIntermOperator* const operation = node.getAsOperator();
  if (operation == nullptr) {
    const TStorageQualifier storage = node.getQualifier().storage;
    return node.getAsSelectionNode() == nullptr && storage != EvqBuffer && storage != EvqShared;
  }
  const TOperator op = operation->getOp();
  if (op == EOpVectorSwizzle) return is_harmless(*operation->getAsBinaryNode()->getLeft());
  const bool is_formula = builtin_of(*operation) != nullptr || operation->isConstructor() || is_conversion(op) ||
                          op == EOpComma || op == EOpIndexDirect || op == EOpIndexDirectStruct;
  return is_formula && !operation->modifiesState() && op != EOpModf && op != EOpFrexp && op != EOpAddCarry &&
         op != EOpSubBorrow && std::ranges::all_of(operands_of(*operation), [](const TIntermTyped* operand) {
           return is_harmless(*operand);
         });
}

/// The identity matrix fills what a smaller matrix lacks, and a scalar goes on the diagonal.
references::Terms resized_matrix(const references::Argument& from, const TType& type) {
  references::Terms result;
  for (std::size_t column = 0; column < std::size_t(type.getMatrixCols()); ++column) {
    for (std::size_t row = 0; row < std::size_t(type.getMatrixRows()); ++row) {
      const references::Term diagonal = from.terms.size() == 1 ? from[0] : from[0].constant(1);
      const bool is_given = column < from.columns && row < from.rows();
      result.push_back(is_given ? from.at(column, row) : column == row ? diagonal : diagonal.constant(0));
    }
  }
  return result;
}

}  // namespace

references::Terms Lowerer::value(const Node& node) {
  if (const TIntermConstantUnion* constant = node.getAsConstantUnion()) {
    references::Terms terms;
    shader::for_each_scalar(
        laid_out(node.getType(), shader::Layout::std430), 0, 0,
        [&](const shader::Type& scalar, std::uint64_t /*offset*/) {
          terms.push_back(builder_.constant(number_of(constant->getConstArray()[terms.size()], scalar.scalar)));
        });
    return terms;
  }
  if (const TIntermSymbol* symbol = node.getAsSymbolNode()) {
    return symbol->getQualifier().builtIn == EbvNone ? place(node).read() : input(*symbol);
  }
  if (node.getAsSelectionNode() != nullptr) return choice(*node.getAsSelectionNode());
  return operation(*node.getAsOperator());
}

references::Terms Lowerer::operation(const Operator& node) {
  const TOperator op = node.getOp();
  if (is_selection(op)) {
    const ir::Place part = place(node);
    locate(node);
    return part.read();
  }
  if (op == EOpComma) return sequence(node);
  if (op == EOpFunctionCall) return call(*node.getAsAggregate());
  if (op == EOpLogicalAnd || op == EOpLogicalOr) return logical(*node.getAsBinaryNode());
  if (op == EOpArrayLength) return {convert(numeric::Scalar::i32, place(*operands_of(node)[0]).length())};
  if (node.modifiesState()) return assignment(node);
  if (node.isConstructor() || is_conversion(op)) return construct(node);
  if (const references::Builtin* builtin = builtin_of(node)) return builtin_call(*builtin, node);
  for (const auto family :
       {&Lowerer::synchronization, &Lowerer::image_function, &Lowerer::atomic, &Lowerer::subgroup_function}) {
    if (std::optional<references::Terms> result = (this->*family)(node)) return *std::move(result);
  }
  unsupported(node);
}

void Lowerer::unsupported(const Node& node) const {
  const shader::PreparedSource::Origin at = tree_.origin(node.getLoc());
  const std::string text = module_.source.line_text(at);
  throw Unsupported("cpu cannot run a builtin in " + module_.source.files[at.file].path.string() + ":" +
                    std::to_string(at.line) + ": " + text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
}

references::Terms Lowerer::sequence(const Operator& node) {
  references::Terms last;
  for (const Node* operand : operands_of(node)) {
    if (last.size() == 1 && builder_.constant_value(last[0]) == numeric::Number::of(variable_local_size_marker)) {
      return {builder_.input(ir::Input::local_size, 0), builder_.input(ir::Input::local_size, 1),
              builder_.input(ir::Input::local_size, 2)};
    }
    last = value(*operand);
  }
  return last;
}

references::Terms Lowerer::choice(const TIntermSelection& node) {
  if (node.getBasicType() == EbtVoid) {
    statement(&node);
    return {};
  }
  const references::Term condition = scalar(*node.getCondition());
  const ir::Place result = temporary(node.getType(), "a value");
  const bool is_aggregate = node.isArray() || node.isStruct();
  const numeric::Precision precision = is_aggregate ? numeric::Precision::high : precisions_.of_operation(node);
  const auto choose = [&](const TIntermNode* side) {
    references::Terms terms = value(*side->getAsTyped());
    for (references::Term& term : terms) term = builder_.narrow(term, precision);
    result.write(terms, false);
  };
  locate(*node.getCondition());
  branch(condition, [&] { choose(node.getTrueBlock()); }, [&] { choose(node.getFalseBlock()); });
  return take(result);
}

references::Terms Lowerer::logical(const TIntermBinary& node) {
  if (is_harmless(*node.getRight())) return builtin_call(*builtin_of(node), node);
  const references::Term left = scalar(*node.getLeft());
  const ir::Place result = temporary(node.getType(), "a value");
  const bool is_and = node.getOp() == EOpLogicalAnd;
  locate(node);
  branch(
      is_and ? left : !left, [&] { result.write(value(*node.getRight())); },
      [&] { result.write({builder_.truth(!is_and)}); });
  return take(result);
}

references::Terms Lowerer::assignment(const Operator& node) {
  const std::vector<const Node*> operands = operands_of(node);
  const ir::Place target = place(*operands[0]);
  if (operands.size() == 2) precisions_.flow(*operands[1], *operands[0]);
  references::Terms result = operands.size() == 2 ? value(*operands[1]) : references::Terms{};
  locate(node);
  references::Terms before;
  if (node.getOp() != EOpAssign) {
    before = target.read();
    const references::Argument right =
        result.empty() ? references::Argument{{before[0].constant(1)}} : as_argument(result, operands[1]->getType());
    result = expand(*builtin_of(node), node, {as_argument(before, operands[0]->getType()), right});
  }
  result = target.write(result);
  return node.getOp() == EOpPostIncrement || node.getOp() == EOpPostDecrement ? before : result;
}

references::Terms Lowerer::construct(const Operator& node) {
  const TType& type = node.getType();
  const std::vector<const Node*> operands = operands_of(node);
  for (std::size_t i = 0; !type.isArray() && type.isStruct() && i < operands.size(); ++i) {
    precisions_.flow(*operands[i], precision_of((*type.getStruct())[i].type->getQualifier().precision));
  }
  const numeric::Precision precision = type.isStruct() ? numeric::Precision::high : precisions_.of_operation(node);
  references::Terms terms;
  for (const Node* operand : operands) std::ranges::copy(value(*operand), std::back_inserter(terms));
  if (type.isArray() || type.isStruct()) return terms;

  const numeric::Scalar scalar = scalar_of_type(type);
  locate(node, numeric::glsl_name(scalar));
  for (references::Term& term : terms) {
    if (term.type != scalar)
      term = builder_.narrow(references::checked_conversion(scalar, builder_.narrow(term, precision)), precision);
  }
  if (type.isMatrix() && (terms.size() == 1 || operands[0]->isMatrix())) {
    return resized_matrix(as_argument(terms, operands[0]->getType()), type);
  }
  terms.resize(type.computeNumComponents(), references::Term(terms.front()));
  return terms;
}

references::Terms Lowerer::builtin_call(const references::Builtin& builtin, const Operator& node) {
  const std::vector<const Node*> operands = operands_of(node);
  std::vector<references::Argument> arguments;
  std::vector<ir::Place> outputs;
  if (!builtin.prototype.result) precisions_.of_operation(node);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (is_output(node, i)) {
      outputs.push_back(place(*operands[i]));
    } else {
      arguments.push_back(as_argument(value(*operands[i]), operands[i]->getType()));
    }
  }
  references::Terms result = expand(builtin, node, std::move(arguments));
  for (; !outputs.empty(); outputs.pop_back()) {
    const auto first = result.end() - operands[0]->getVectorSize();
    outputs.back().write({first, result.end()});
    result.erase(first, result.end());
  }
  return result;
}

references::Terms Lowerer::expand(const references::Builtin& builtin, const Operator& node,
                                  std::vector<references::Argument> arguments) {
  locate(node);
  ir::CodeBuilder::Context& context = builder_.context();
  context.site.subject = ir::Subject::of(builtin);
  context.site.authority = builtin.authority;
  const numeric::Precision of_arguments =
      builtin.prototype.result ? numeric::Precision::high : precisions_.of_operation(node);
  for (std::size_t i = 0; i < std::min<std::size_t>(arguments.size(), builtin.prototype.counted_arguments); ++i) {
    for (references::Term& term : arguments[i].terms) term = builder_.narrow(term, of_arguments);
  }
  context.precision = builtin.prototype.operation.value_or(of_arguments);
  context.precise = node.getQualifier().isNoContraction();
  references::Terms result = builtin.expand(arguments);
  context.precision = numeric::Precision::high;
  context.precise = false;
  for (references::Term& term : result) term = builder_.narrow(term, of_arguments);
  return result;
}

}  // namespace glparity::glsl
