#include "harness/front/spirv/integers.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "harness/front/spirv/types.hpp"

namespace glparity::spirv {

using numeric::integer_type;
using numeric::Scalar;
using references::Op;
using references::Term;
using references::Terms;
using enum spv::Op;

namespace {

bool is_integer(Scalar type) { return !is_float(type) && type != Scalar::boolean; }

/// Nothing if either will do.
std::optional<bool> wants_sign(spv::Op op) {
  constexpr std::array with{OpSDiv,
                            OpSMod,
                            OpSRem,
                            OpShiftRightArithmetic,
                            OpSLessThan,
                            OpSLessThanEqual,
                            OpSGreaterThan,
                            OpSGreaterThanEqual,
                            OpBitFieldSExtract,
                            OpSMulExtended,
                            OpConvertSToF,
                            OpConvertFToS,
                            OpSConvert,
                            OpGroupNonUniformSMin,
                            OpGroupNonUniformSMax};
  constexpr std::array without{OpUDiv,           OpUMod,         OpShiftRightLogical,   OpULessThan,
                               OpULessThanEqual, OpUGreaterThan, OpUGreaterThanEqual,   OpBitFieldUExtract,
                               OpUMulExtended,   OpIAddCarry,    OpISubBorrow,          OpConvertUToF,
                               OpConvertFToU,    OpUConvert,     OpGroupNonUniformUMin, OpGroupNonUniformUMax};
  if (std::ranges::count(with, op) > 0) return true;
  return std::ranges::count(without, op) > 0 ? std::optional(false) : std::nullopt;
}

std::optional<bool> wants_sign(const Instruction& instruction) {
  if (instruction.op != OpExtInst) return wants_sign(instruction.op);
  constexpr auto with = std::to_array<std::uint32_t>({GLSLstd450SAbs, GLSLstd450SSign, GLSLstd450SMin, GLSLstd450SMax,
                                                      GLSLstd450SClamp, GLSLstd450FindSMsb, GLSLstd450Ldexp});
  constexpr auto without =
      std::to_array<std::uint32_t>({GLSLstd450UMin, GLSLstd450UMax, GLSLstd450UClamp, GLSLstd450FindUMsb,
                                    GLSLstd450UnpackSnorm2x16, GLSLstd450UnpackUnorm2x16, GLSLstd450UnpackHalf2x16,
                                    GLSLstd450UnpackSnorm4x8, GLSLstd450UnpackUnorm4x8, GLSLstd450PackDouble2x32});
  if (std::ranges::count(with, instruction.operands[1]) > 0) return true;
  return std::ranges::count(without, instruction.operands[1]) > 0 ? std::optional(false) : std::nullopt;
}

Scalar with_sign(std::optional<bool> sign, Scalar type) {
  return sign && is_integer(type) ? integer_type(size_of(type), *sign) : type;
}

/// As an unsigned integer.
Term bits_of(Term x, Scalar type) {
  const Scalar code = integer_type(size_of(type), false);
  if (type == Scalar::f16) return apply(Op::to_half, Scalar::u32, x);
  return is_float(type) ? apply(Op::bitcast, code, x) : reinterpreted(x, type, code);
}

Term from_bits(Term code, Scalar type) {
  if (type == Scalar::f16) return apply(Op::from_half, Scalar::f32, code);
  return is_float(type) ? apply(Op::bitcast, type, code)
                        : reinterpreted(code, integer_type(size_of(type), false), type);
}

}  // namespace

Scalar with_sign_for(spv::Op op, Scalar type) { return with_sign(wants_sign(op), type); }
Scalar with_sign_for(const Instruction& instruction, Scalar type) { return with_sign(wants_sign(instruction), type); }
bool cares_for_sign(const Instruction& instruction) { return wants_sign(instruction).has_value(); }

Term wrapped_to(Scalar type, Term x) {
  if (!is_integer(type) || !is_integer(x.type)) return x;
  x = convert(held_as(type), x);
  if (!is_small(type)) return x;
  const auto mask = static_cast<double>(mask_of(type));
  const double lowest = is_signed_integer(type) ? (mask + 1) / 2 : 0;
  return ((x + lowest) & mask) - lowest;
}

Term reinterpreted(Term x, Scalar from, Scalar to) { return from == to ? x : wrapped_to(to, x); }

Terms recut(const Terms& terms, Scalar from, Scalar to) {
  const std::uint32_t from_bits_each = 8 * size_of(from);
  const std::uint32_t to_bits_each = 8 * size_of(to);
  const Scalar code = integer_type(size_of(to), false);
  Terms result;
  for (std::size_t first = 0; first < terms.size() * from_bits_each; first += to_bits_each) {
    Term bits = bits_of(terms[first / from_bits_each], from);
    if (to_bits_each < from_bits_each) bits = wrapped_to(code, bits >> static_cast<double>(first % from_bits_each));
    for (std::uint32_t shift = from_bits_each; shift < to_bits_each; shift += from_bits_each) {
      const Term part = bits_of(terms[(first + shift) / from_bits_each], from);
      bits = convert(held_as(code), bits) | (convert(held_as(code), part) << shift);
    }
    result.push_back(from_bits(bits, to));
  }
  return result;
}

std::optional<Terms> integer_dot(const Program& program, const Instruction& instruction,
                                 const std::function<Terms(Id)>& terms_of) {
  const spv::Op op = instruction.op;
  if (op < OpSDot || op > OpSUDotAccSat) return std::nullopt;
  const bool saturates = op >= OpSDotAccSat;
  const bool first_has_sign = op != OpUDot && op != OpUDotAccSat;
  const auto vector = [&](std::size_t i, bool has_sign) {
    const Id type = program[instruction.operands[i]].type;
    const Scalar declared = component_type(program, type);
    // A scalar holds four bytes.
    return recut(terms_of(instruction.operands[i]), declared,
                 integer_type(part_count(program, type) == 0 ? 1 : size_of(declared), has_sign));
  };
  const Terms a = vector(0, first_has_sign);
  const Terms b = vector(1, op == OpSDot || op == OpSDotAccSat);
  const Scalar declared = component_type(program, instruction.type);
  const Scalar type = integer_type(size_of(declared), first_has_sign);
  Term sum = a[0].algebra->constant({held_as(type), 0});
  for (std::size_t i = 0; i < a.size(); ++i) sum = sum + (convert(sum.type, a[i]) * convert(sum.type, b[i]));
  sum = wrapped_to(type, sum);
  if (saturates) {
    const Term start = reinterpreted(terms_of(instruction.operands[2]).front(), declared, type);
    const auto limit = [&](double far) {
      return sum.algebra->constant(numeric::Number::from_double(type, far).held());
    };
    // The sum is cut to the room that is left, so that nothing overflows.
    const Term most = limit(1e30) - max(start, 0);
    sum = start + (first_has_sign ? clamp(sum, limit(-1e30) - min(start, 0), most) : min(sum, most));
  }
  return Terms{reinterpreted(sum, type, declared)};
}

}  // namespace glparity::spirv
