#include "references/evaluate.hpp"

#include "references/op_table.hpp"
#include "references/semantics.hpp"

namespace glparity::references {

using numeric::Number;

namespace {

template <class Function, class Result, class... Operands>
std::uint64_t call(Result (Function::* /*signature*/)(Operands...) const, std::span<const Number> operands) {
  return [operands]<std::size_t... index>(std::index_sequence<index...>) {
    return Number::of(Function{}(operands[index].template as<Operands>()...)).bits;
  }(std::index_sequence_for<Operands...>{});
}

}  // namespace

Number evaluate(Op op, numeric::Scalar result, std::span<const Number> operands) {
  const numeric::Scalar type = operands[info_of(op).typed_operand()].type;
  return {result, semantics::visit_operation(op, type, result, [operands]<class Function>(Function) {
            return call(&Function::operator(), operands);
          })};
}

}  // namespace glparity::references
