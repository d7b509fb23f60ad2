#include "harness/front/glsl/operator_names.hpp"

#include <unordered_map>

namespace glparity::glsl {
namespace {

using namespace glslang;

// clang-format off
constexpr auto names = std::to_array<std::pair<TOperator, std::string_view>>({
    {EOpAdd, "+"}, {EOpAddAssign, "+"}, {EOpPreIncrement, "+"}, {EOpPostIncrement, "+"}, {EOpSub, "-"},
    {EOpSubAssign, "-"}, {EOpPreDecrement, "-"}, {EOpPostDecrement, "-"}, {EOpMul, "*"}, {EOpMulAssign, "*"},
    {EOpVectorTimesScalar, "*"}, {EOpVectorTimesScalarAssign, "*"}, {EOpMatrixTimesScalar, "*"},
    {EOpMatrixTimesScalarAssign, "*"}, {EOpDiv, "/"}, {EOpDivAssign, "/"}, {EOpMod, "%"}, {EOpModAssign, "%"},
    {EOpNegative, "unary -"}, {EOpVectorTimesMatrix, "matrix *"}, {EOpVectorTimesMatrixAssign, "matrix *"},
    {EOpMatrixTimesVector, "matrix *"}, {EOpMatrixTimesMatrix, "matrix *"}, {EOpMatrixTimesMatrixAssign, "matrix *"},
    {EOpLeftShift, "<<"}, {EOpLeftShiftAssign, "<<"}, {EOpRightShift, ">>"}, {EOpRightShiftAssign, ">>"},
    {EOpAnd, "&"}, {EOpAndAssign, "&"}, {EOpLogicalAnd, "&"}, {EOpInclusiveOr, "|"}, {EOpInclusiveOrAssign, "|"},
    {EOpLogicalOr, "|"}, {EOpExclusiveOr, "^"}, {EOpExclusiveOrAssign, "^"}, {EOpLogicalXor, "^"},
    {EOpBitwiseNot, "~"}, {EOpLogicalNot, "!"}, {EOpLessThan, "<"}, {EOpLessThanEqual, "<="}, {EOpGreaterThan, ">"},
    {EOpGreaterThanEqual, ">="}, {EOpEqual, "=="}, {EOpNotEqual, "!="}, {EOpVectorEqual, "equal"},
    {EOpVectorNotEqual, "notEqual"}, {EOpVectorLogicalNot, "not"}, {EOpInverseSqrt, "inversesqrt"},
    {EOpSmoothStep, "smoothstep"}, {EOpIsNan, "isnan"}, {EOpIsInf, "isinf"}, {EOpFaceForward, "faceforward"},
    {EOpMatrixInverse, "inverse"}, {EOpAddCarry, "uaddCarry"}, {EOpSubBorrow, "usubBorrow"},
    {EOpUMulExtended, "umulExtended"}, {EOpIMulExtended, "imulExtended"}, {EOpBitFieldReverse, "bitfieldReverse"},
    {EOpAny, "any"}, {EOpAll, "all"}, {EOpRadians, "radians"}, {EOpDegrees, "degrees"}, {EOpSin, "sin"},
    {EOpCos, "cos"}, {EOpTan, "tan"}, {EOpAsin, "asin"}, {EOpAcos, "acos"}, {EOpAtan, "atan"}, {EOpSinh, "sinh"},
    {EOpCosh, "cosh"}, {EOpTanh, "tanh"}, {EOpAsinh, "asinh"}, {EOpAcosh, "acosh"}, {EOpAtanh, "atanh"},
    {EOpPow, "pow"}, {EOpExp, "exp"}, {EOpLog, "log"}, {EOpExp2, "exp2"}, {EOpLog2, "log2"}, {EOpSqrt, "sqrt"},
    {EOpAbs, "abs"}, {EOpSign, "sign"}, {EOpFloor, "floor"}, {EOpTrunc, "trunc"}, {EOpRound, "round"},
    {EOpRoundEven, "roundEven"}, {EOpCeil, "ceil"}, {EOpFract, "fract"}, {EOpModf, "modf"}, {EOpMin, "min"},
    {EOpMax, "max"}, {EOpClamp, "clamp"}, {EOpMix, "mix"}, {EOpStep, "step"}, {EOpFma, "fma"}, {EOpFrexp, "frexp"},
    {EOpLdexp, "ldexp"}, {EOpLength, "length"}, {EOpDistance, "distance"}, {EOpDot, "dot"}, {EOpCross, "cross"},
    {EOpNormalize, "normalize"}, {EOpReflect, "reflect"}, {EOpRefract, "refract"}, {EOpOuterProduct, "outerProduct"},
    {EOpTranspose, "transpose"}, {EOpDeterminant, "determinant"}, {EOpFloatBitsToInt, "floatBitsToInt"},
    {EOpFloatBitsToUint, "floatBitsToUint"}, {EOpIntBitsToFloat, "intBitsToFloat"},
    {EOpUintBitsToFloat, "uintBitsToFloat"}, {EOpDoubleBitsToInt64, "doubleBitsToInt64"},
    {EOpDoubleBitsToUint64, "doubleBitsToUint64"}, {EOpInt64BitsToDouble, "int64BitsToDouble"},
    {EOpUint64BitsToDouble, "uint64BitsToDouble"}, {EOpPackUnorm2x16, "packUnorm2x16"},
    {EOpPackSnorm2x16, "packSnorm2x16"}, {EOpPackUnorm4x8, "packUnorm4x8"}, {EOpPackSnorm4x8, "packSnorm4x8"},
    {EOpUnpackUnorm2x16, "unpackUnorm2x16"}, {EOpUnpackSnorm2x16, "unpackSnorm2x16"},
    {EOpUnpackUnorm4x8, "unpackUnorm4x8"}, {EOpUnpackSnorm4x8, "unpackSnorm4x8"}, {EOpPackHalf2x16, "packHalf2x16"},
    {EOpUnpackHalf2x16, "unpackHalf2x16"}, {EOpPackDouble2x32, "packDouble2x32"},
    {EOpUnpackDouble2x32, "unpackDouble2x32"}, {EOpPackInt2x32, "packInt2x32"}, {EOpUnpackInt2x32, "unpackInt2x32"},
    {EOpPackUint2x32, "packUint2x32"}, {EOpUnpackUint2x32, "unpackUint2x32"}, {EOpBitfieldExtract, "bitfieldExtract"},
    {EOpBitfieldInsert, "bitfieldInsert"}, {EOpBitCount, "bitCount"}, {EOpFindLSB, "findLSB"},
    {EOpFindMSB, "findMSB"},
});
// clang-format on

}  // namespace

const references::Builtin* builtin_of(const TIntermOperator& node) {
  static const auto rows = [] {
    std::unordered_map<TOperator, const references::Builtin*> found;
    for (const auto& [op, name] : names) found[op] = &references::builtin_named(name);
    return found;
  }();
  // glslang gives `%` and `mod` one operator.
  if (node.getOp() == EOpMod && node.isFloatingDomain()) return &references::builtin_named("mod");
  const auto row = rows.find(node.getOp());
  return row == rows.end() ? nullptr : row->second;
}

std::vector<const TIntermTyped*> operands_of(const TIntermOperator& node) {
  if (const TIntermUnary* unary = node.getAsUnaryNode()) return {unary->getOperand()};
  if (const TIntermBinary* binary = node.getAsBinaryNode()) return {binary->getLeft(), binary->getRight()};
  std::vector<const TIntermTyped*> operands;
  for (const TIntermNode* child : node.getAsAggregate()->getSequence()) operands.push_back(child->getAsTyped());
  return operands;
}

}  // namespace glparity::glsl
