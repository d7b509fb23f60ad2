#include "harness/front/spirv/formulas.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <unordered_map>

#include "harness/front/spirv/beyond_glsl.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using numeric::Scalar;
using references::Builtin;
using references::builtin_named;
using enum spv::Op;

namespace {

template <class Key>
using BuiltinRows = std::unordered_map<Key, const Builtin*>;

template <class Key>
BuiltinRows<Key> rows(std::initializer_list<std::pair<Key, std::string_view>> names) {
  BuiltinRows<Key> found;
  for (const auto& [key, name] : names) found[key] = &builtin_named(name);
  return found;
}

template <class Key>
const Builtin* row(const BuiltinRows<Key>& table, Key key) {
  const auto found = table.find(key);
  return found == table.end() ? nullptr : found->second;
}

// clang-format off

/// The operators that `precise` holds to their order. It says nothing of the steps inside a function such as `dot`,
/// which only some versions of glslang decorate, nor of the sums in a matrix product, which are such dots.
const BuiltinRows<spv::Op>& arithmetic_rows() {
  static const auto table = rows<spv::Op>({
      {OpFAdd, "+"}, {OpFSub, "-"}, {OpFMul, "*"}, {OpFDiv, "/"}, {OpFNegate, "unary -"}, {OpVectorTimesScalar, "*"},
      {OpMatrixTimesScalar, "*"}});
  return table;
}

const BuiltinRows<spv::Op>& core_rows() {
  static const auto table = rows<spv::Op>({
      {OpIAdd, "+"}, {OpISub, "-"}, {OpIMul, "*"}, {OpUDiv, "/"}, {OpSDiv, "/"}, {OpUMod, "%"}, {OpSMod, "%"},
      {OpSRem, "%"},
      {OpSNegate, "unary -"}, {OpShiftLeftLogical, "<<"}, {OpShiftRightLogical, ">>"}, {OpShiftRightArithmetic, ">>"},
      {OpBitwiseAnd, "&"}, {OpBitwiseOr, "|"}, {OpBitwiseXor, "^"}, {OpNot, "~"}, {OpLogicalAnd, "&"},
      {OpLogicalOr, "|"}, {OpLogicalNot, "!"},
      {OpFOrdLessThan, "<"}, {OpULessThan, "<"}, {OpSLessThan, "<"},
      {OpFOrdLessThanEqual, "<="}, {OpULessThanEqual, "<="}, {OpSLessThanEqual, "<="},
      {OpFOrdGreaterThan, ">"}, {OpUGreaterThan, ">"}, {OpSGreaterThan, ">"},
      {OpFOrdGreaterThanEqual, ">="}, {OpUGreaterThanEqual, ">="}, {OpSGreaterThanEqual, ">="},
      {OpAny, "any"}, {OpAll, "all"}, {OpIsNan, "isnan"}, {OpIsInf, "isinf"}, {OpFMod, "mod"}, {OpDot, "dot"},
      {OpVectorTimesMatrix, "matrix *"}, {OpMatrixTimesVector, "matrix *"}, {OpMatrixTimesMatrix, "matrix *"},
      {OpOuterProduct, "outerProduct"}, {OpTranspose, "transpose"}, {OpIAddCarry, "uaddCarry"},
      {OpISubBorrow, "usubBorrow"}, {OpUMulExtended, "umulExtended"}, {OpSMulExtended, "imulExtended"},
      {OpBitFieldInsert, "bitfieldInsert"}, {OpBitFieldSExtract, "bitfieldExtract"},
      {OpBitFieldUExtract, "bitfieldExtract"}, {OpBitReverse, "bitfieldReverse"}, {OpBitCount, "bitCount"}});
  return table;
}

const BuiltinRows<GLSLstd450>& extended_rows() {
  static const auto table = rows<GLSLstd450>({
      {GLSLstd450Round, "round"}, {GLSLstd450RoundEven, "roundEven"}, {GLSLstd450Trunc, "trunc"},
      {GLSLstd450FAbs, "abs"}, {GLSLstd450SAbs, "abs"}, {GLSLstd450FSign, "sign"}, {GLSLstd450SSign, "sign"},
      {GLSLstd450Floor, "floor"}, {GLSLstd450Ceil, "ceil"}, {GLSLstd450Fract, "fract"}, {GLSLstd450Radians, "radians"},
      {GLSLstd450Degrees, "degrees"}, {GLSLstd450Sin, "sin"}, {GLSLstd450Cos, "cos"}, {GLSLstd450Tan, "tan"},
      {GLSLstd450Asin, "asin"}, {GLSLstd450Acos, "acos"}, {GLSLstd450Atan, "atan"}, {GLSLstd450Atan2, "atan"},
      {GLSLstd450Sinh, "sinh"}, {GLSLstd450Cosh, "cosh"}, {GLSLstd450Tanh, "tanh"}, {GLSLstd450Asinh, "asinh"},
      {GLSLstd450Acosh, "acosh"}, {GLSLstd450Atanh, "atanh"}, {GLSLstd450Pow, "pow"}, {GLSLstd450Exp, "exp"},
      {GLSLstd450Log, "log"}, {GLSLstd450Exp2, "exp2"}, {GLSLstd450Log2, "log2"}, {GLSLstd450Sqrt, "sqrt"},
      {GLSLstd450InverseSqrt, "inversesqrt"}, {GLSLstd450Determinant, "determinant"},
      {GLSLstd450MatrixInverse, "inverse"}, {GLSLstd450Modf, "modf"}, {GLSLstd450ModfStruct, "modf"},
      {GLSLstd450FMin, "min"}, {GLSLstd450UMin, "min"}, {GLSLstd450SMin, "min"}, {GLSLstd450FMax, "max"},
      {GLSLstd450UMax, "max"}, {GLSLstd450SMax, "max"}, {GLSLstd450FClamp, "clamp"}, {GLSLstd450UClamp, "clamp"},
      {GLSLstd450SClamp, "clamp"}, {GLSLstd450FMix, "mix"}, {GLSLstd450Step, "step"},
      {GLSLstd450SmoothStep, "smoothstep"}, {GLSLstd450Fma, "fma"}, {GLSLstd450FrexpStruct, "frexp"},
      {GLSLstd450Frexp, "frexp"},
      {GLSLstd450Ldexp, "ldexp"}, {GLSLstd450PackSnorm4x8, "packSnorm4x8"}, {GLSLstd450PackUnorm4x8, "packUnorm4x8"},
      {GLSLstd450PackSnorm2x16, "packSnorm2x16"}, {GLSLstd450PackUnorm2x16, "packUnorm2x16"},
      {GLSLstd450PackHalf2x16, "packHalf2x16"}, {GLSLstd450PackDouble2x32, "packDouble2x32"},
      {GLSLstd450UnpackSnorm2x16, "unpackSnorm2x16"}, {GLSLstd450UnpackUnorm2x16, "unpackUnorm2x16"},
      {GLSLstd450UnpackHalf2x16, "unpackHalf2x16"}, {GLSLstd450UnpackSnorm4x8, "unpackSnorm4x8"},
      {GLSLstd450UnpackUnorm4x8, "unpackUnorm4x8"}, {GLSLstd450UnpackDouble2x32, "unpackDouble2x32"},
      {GLSLstd450Length, "length"}, {GLSLstd450Distance, "distance"}, {GLSLstd450Cross, "cross"},
      {GLSLstd450Normalize, "normalize"}, {GLSLstd450FaceForward, "faceforward"}, {GLSLstd450Reflect, "reflect"},
      {GLSLstd450Refract, "refract"}, {GLSLstd450FindILsb, "findLSB"}, {GLSLstd450FindSMsb, "findMSB"},
      {GLSLstd450FindUMsb, "findMSB"}});
  return table;
}

// clang-format on

std::optional<GLSLstd450> extended_opcode(const Program& program, const Instruction& instruction) {
  if (instruction.op != OpExtInst || program.traits(instruction.operands[0]).name != "GLSL.std.450")
    return std::nullopt;
  return static_cast<GLSLstd450>(instruction.operands[1]);
}

/// The builtin for an OpBitcast; empty between integers of one shape, which is a conversion.
std::string_view bitcast_name(Scalar from, Scalar to) {
  using enum Scalar;
  if (from == f32) return to == i32 ? "floatBitsToInt" : "floatBitsToUint";
  if (from == f64) return to == i64 ? "doubleBitsToInt64" : "doubleBitsToUint64";
  if (to == f32) return from == i32 ? "intBitsToFloat" : "uintBitsToFloat";
  if (to == f64) return from == i64 ? "int64BitsToDouble" : "uint64BitsToDouble";
  if (size_of(from) < size_of(to)) return to == i64 ? "packInt2x32" : "packUint2x32";
  if (size_of(from) > size_of(to)) return to == i32 ? "unpackInt2x32" : "unpackUint2x32";
  return "";
}

/// glslang writes `matrix / s` as `matrix * (1 / s)`, which rounds twice. The front end hides a 1 of the user's.
std::optional<Id> matrix_divisor(const Program& program, const Instruction& instruction) {
  // A Vulkan driver gets just that.
  if (instruction.op != OpMatrixTimesScalar || program.vulkan) return std::nullopt;
  const Instruction& factor = program[instruction.operands[1]];
  if (factor.op != OpFDiv || !is_constant_of(program, factor.operands[0], 1)) return std::nullopt;
  return factor.operands[1];
}

}  // namespace

std::span<const Id> Formula::counted_arguments() const {
  if (builtin == nullptr) return arguments;
  return std::span(arguments).first(std::min<std::size_t>(arguments.size(), builtin->prototype.counted_arguments));
}

Id output_of(const Program& program, const Instruction& instruction) {
  const std::optional<GLSLstd450> opcode = extended_opcode(program, instruction);
  return opcode == GLSLstd450Modf || opcode == GLSLstd450Frexp ? instruction.operands[3] : 0;
}

std::optional<Formula> formula_of(const Program& program, const Instruction& instruction) {
  std::vector<Id> operands(instruction.operands.begin(), instruction.operands.end());
  const auto named = [&operands](std::string_view name) {
    return Formula{name.empty() ? nullptr : &builtin_named(name), std::move(operands)};
  };
  if (const Builtin* builtin = row(arithmetic_rows(), instruction.op)) {
    const bool precise = program.traits(instruction.result).has(spv::Decoration::NoContraction);
    const std::optional<Id> divisor = matrix_divisor(program, instruction);
    return divisor ? Formula{&builtin_named("/"), {operands[0], *divisor}, precise}
                   : Formula{builtin, operands, precise};
  }
  if (const Builtin* builtin = row(core_rows(), instruction.op)) return Formula{builtin, operands};
  if (const Builtin* builtin = core_beyond_glsl(instruction.op)) return Formula{builtin, operands};
  if (const std::optional<GLSLstd450> opcode = extended_opcode(program, instruction)) {
    const Builtin* builtin = row(extended_rows(), *opcode);
    if (builtin == nullptr) builtin = extended_beyond_glsl(*opcode);
    if (builtin == nullptr) return std::nullopt;
    return Formula{builtin, {operands.begin() + 2, operands.end() - (output_of(program, instruction) != 0 ? 1 : 0)}};
  }
  switch (instruction.op) {
    case OpFOrdEqual:
    case OpIEqual:
    case OpLogicalEqual:
      return named(program[instruction.type].op == OpTypeVector ? "equal" : "==");
    case OpFUnordNotEqual:
    case OpINotEqual:
    case OpLogicalNotEqual:
      return named(program[instruction.type].op == OpTypeVector ? "notEqual" : "!=");
    case OpSelect:
      if (program.is_logical(instruction.type) || is_opaque(program, instruction.type)) return std::nullopt;
      if (!program.is_foreign && is_constant_of(program, operands[1], 1) && is_constant_of(program, operands[2], 0)) {
        return Formula{nullptr, {operands[0]}};
      }
      std::ranges::reverse(operands);
      return named("mix");
    case OpBitcast: {
      const Scalar from = component_type(program, program[operands[0]].type);
      const Scalar to = component_type(program, instruction.type);
      const bool is_pair = !is_float(from) && is_signed_integer(from) == is_signed_integer(to) && !is_float(to) &&
                           part_count(program, instruction.type) + part_count(program, program[operands[0]].type) == 2;
      const bool has_name = !is_small(from) && !is_small(to) &&
                            (is_pair || (size_of(from) == size_of(to) && !(is_float(from) && is_float(to))));
      return has_name ? std::optional(named(bitcast_name(from, to))) : std::nullopt;
    }
    case OpConvertUToPtr:
    case OpConvertPtrToU:
    case OpConvertFToU:
    case OpConvertFToS:
    case OpConvertSToF:
    case OpConvertUToF:
    case OpUConvert:
    case OpSConvert:
    case OpFConvert:
      return named("");
    default:
      return std::nullopt;
  }
}

}  // namespace glparity::spirv
