#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity::references {

/// What is true of one operation, wherever it is computed. Code asks this, and never the order of Op.
struct OpInfo {
  /// A set of scalar types.
  using Types = std::uint32_t;
  static constexpr Types bit_of(numeric::Scalar type) { return Types{1} << static_cast<unsigned>(type); }

  /// The type of an operand or of the result.
  enum class Slot : std::uint8_t {
    none,
    t,  ///< the type that the operation is on: one of `types`
    boolean,
    i32,
    u32,
    f32,
    same_size,  ///< any type as large as `t`
    any,
  };

  enum Property : std::uint8_t {
    regroupable = 1,    ///< a sum or product, which a compiler may reassociate and contract
    rounds = 2,         ///< on floats, it may have an error of its own, in the precision of the operation
    comparison = 4,     ///< of two values, to a bool
    elementary = 8,     ///< no short formula gives its exact result, so `semantics.hpp` leaves it to a library
    stepwise = 16,      ///< it jumps at each whole number, or between each two
    reproducible = 32,  ///< every driver gives the same result for floats that are not subnormal
    real = 64,          ///< it has a meaning on real numbers, which `exact` computes
  };

  std::string_view name;
  Types types = 0;
  Slot result = Slot::none;
  std::array<Slot, 3> operands{};
  unsigned properties = 0;

  [[nodiscard]] constexpr bool is(Property property) const { return (properties & property) != 0; }
  [[nodiscard]] constexpr bool takes(numeric::Scalar type) const { return (types & bit_of(type)) != 0; }

  [[nodiscard]] constexpr std::size_t arity() const {
    std::size_t count = 0;
    while (count < operands.size() && operands[count] != Slot::none) ++count;
    return count;
  }

  /// The first operand that has the type `t`.
  [[nodiscard]] constexpr std::size_t typed_operand() const {
    std::size_t index = 0;
    while (operands.at(index) != Slot::t) ++index;
    return index;
  }

  /// Whether the result and all operands have the type `t`.
  [[nodiscard]] constexpr bool is_homogeneous() const {
    for (const Slot slot : operands) {
      if (slot != Slot::t && slot != Slot::none) return false;
    }
    return result == Slot::t;
  }

  /// Whether a value of type `actual` may stand in `slot`, when the operation is on `t`.
  static constexpr bool fits(Slot slot, numeric::Scalar t, numeric::Scalar actual) {
    switch (slot) {
        // clang-format off
      case Slot::none: return false;
      case Slot::t: return actual == t;
      case Slot::boolean: return actual == numeric::Scalar::boolean;
      case Slot::i32: return actual == numeric::Scalar::i32;
      case Slot::u32: return actual == numeric::Scalar::u32;
      case Slot::f32: return actual == numeric::Scalar::f32;
      case Slot::same_size: return size_of(actual) == size_of(t);
      case Slot::any: return true;
        // clang-format on
    }
    return false;
  }
};

namespace op_table {

inline constexpr OpInfo::Types only_uint = OpInfo::bit_of(numeric::Scalar::u32);
inline constexpr OpInfo::Types only_float = OpInfo::bit_of(numeric::Scalar::f32);
inline constexpr OpInfo::Types floats = only_float | OpInfo::bit_of(numeric::Scalar::f64);
inline constexpr OpInfo::Types words = only_uint | OpInfo::bit_of(numeric::Scalar::i32);
inline constexpr OpInfo::Types signed_integers =
    OpInfo::bit_of(numeric::Scalar::i32) | OpInfo::bit_of(numeric::Scalar::i64);
inline constexpr OpInfo::Types integers = words | signed_integers | OpInfo::bit_of(numeric::Scalar::u64);
inline constexpr OpInfo::Types numbers = integers | floats;
inline constexpr OpInfo::Types bits = integers | OpInfo::bit_of(numeric::Scalar::boolean);
inline constexpr OpInfo::Types scalars = numbers | bits;

// The table is a switch so that no row can be misplaced, and an operation without one stops every build.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
constexpr OpInfo row(Op op) {
  using enum OpInfo::Slot;
  using enum OpInfo::Property;
  // clang-format off
  switch (op) {
    case Op::add:           return {"add",           numbers,    t,         {t, t},          real | rounds | regroupable};
    case Op::subtract:      return {"subtract",      numbers,    t,         {t, t},          real | rounds | regroupable};
    case Op::multiply:      return {"multiply",      numbers,    t,         {t, t},          real | rounds | regroupable};
    case Op::divide:        return {"divide",        numbers,    t,         {t, t},          real | rounds};
    case Op::remainder:     return {"remainder",     integers,   t,         {t, t}};
    case Op::negate:        return {"negate",        numbers,    t,         {t},             real | reproducible};
    case Op::abs:           return {"abs", floats | signed_integers, t,     {t},             real | reproducible};
    case Op::min:           return {"min",           numbers,    t,         {t, t},          real};
    case Op::max:           return {"max",           numbers,    t,         {t, t},          real};
    case Op::floor:         return {"floor",         floats,     t,         {t},             real | stepwise};
    case Op::ceil:          return {"ceil",          floats,     t,         {t},             real | stepwise};
    case Op::trunc:         return {"trunc",         floats,     t,         {t},             real | stepwise};
    case Op::round:         return {"round",         floats,     t,         {t},             real | stepwise};
    case Op::round_even:    return {"round_even",    floats,     t,         {t},             real | stepwise};
    case Op::fract:         return {"fract",         floats,     t,         {t},             real | stepwise};
    case Op::fma:           return {"fma",           floats,     t,         {t, t, t},       real | rounds};
    case Op::sqrt:          return {"sqrt",          floats,     t,         {t},             real | rounds};
    case Op::inverse_sqrt:  return {"inverse_sqrt",  floats,     t,         {t},             real | rounds};
    case Op::exp:           return {"exp",           only_float, t,         {t},             real | rounds | elementary};
    case Op::exp2:          return {"exp2",          only_float, t,         {t},             real | rounds | elementary};
    case Op::log:           return {"log",           only_float, t,         {t},             real | rounds | elementary};
    case Op::log2:          return {"log2",          only_float, t,         {t},             real | rounds | elementary};
    case Op::pow:           return {"pow",           only_float, t,         {t, t},          real | rounds | elementary};
    case Op::sin:           return {"sin",           only_float, t,         {t},             real | rounds | elementary};
    case Op::cos:           return {"cos",           only_float, t,         {t},             real | rounds | elementary};
    case Op::tan:           return {"tan",           only_float, t,         {t},             real | rounds | elementary};
    case Op::asin:          return {"asin",          only_float, t,         {t},             real | rounds | elementary};
    case Op::acos:          return {"acos",          only_float, t,         {t},             real | rounds | elementary};
    case Op::atan:          return {"atan",          only_float, t,         {t},             real | rounds | elementary};
    case Op::atan2:         return {"atan2",         only_float, t,         {t, t},          real | rounds | elementary};
    case Op::sinh:          return {"sinh",          only_float, t,         {t},             real | rounds | elementary};
    case Op::cosh:          return {"cosh",          only_float, t,         {t},             real | rounds | elementary};
    case Op::tanh:          return {"tanh",          only_float, t,         {t},             real | rounds | elementary};
    case Op::asinh:         return {"asinh",         only_float, t,         {t},             real | rounds | elementary};
    case Op::acosh:         return {"acosh",         only_float, t,         {t},             real | rounds | elementary};
    case Op::atanh:         return {"atanh",         only_float, t,         {t},             real | rounds | elementary};
    case Op::ldexp:         return {"ldexp",         floats,     t,         {t, i32},        real};
    case Op::significand:   return {"significand",   floats,     t,         {t},             real};
    case Op::exponent:      return {"exponent",      floats,     i32,       {t},             real};
    case Op::is_nan:        return {"is_nan",        floats,     boolean,   {t},             real | reproducible};
    case Op::is_inf:        return {"is_inf",        floats,     boolean,   {t},             real | reproducible};
    case Op::less:          return {"less",          numbers,    boolean,   {t, t},          real | reproducible | comparison};
    case Op::less_equal:    return {"less_equal",    numbers,    boolean,   {t, t},          real | reproducible | comparison};
    case Op::equal:         return {"equal",         scalars,    boolean,   {t, t},          real | reproducible | comparison};
    case Op::not_equal:     return {"not_equal",     scalars,    boolean,   {t, t},          real | reproducible | comparison};
    case Op::select:        return {"select",        scalars,    t,         {boolean, t, t}};
    case Op::bit_and:       return {"bit_and",       bits,       t,         {t, t}};
    case Op::bit_or:        return {"bit_or",        bits,       t,         {t, t}};
    case Op::bit_xor:       return {"bit_xor",       bits,       t,         {t, t}};
    case Op::shift_left:    return {"shift_left",    integers,   t,         {t, t}};
    case Op::shift_right:   return {"shift_right",   integers,   t,         {t, t}};
    case Op::multiply_high: return {"multiply_high", words,      t,         {t, t}};
    case Op::bit_reverse:   return {"bit_reverse",   words,      t,         {t}};
    case Op::bit_count:     return {"bit_count",     integers,   i32,       {t}};
    case Op::find_lsb:      return {"find_lsb",      integers,   i32,       {t}};
    case Op::find_msb:      return {"find_msb",      integers,   i32,       {t}};
    case Op::convert:       return {"convert",       scalars,    any,       {t}};
    case Op::bitcast:       return {"bitcast",       numbers,    same_size, {t},             reproducible};
    case Op::to_half:       return {"to_half",       only_float, u32,       {t}};
    case Op::from_half:     return {"from_half",     only_uint,  f32,       {t}};
  }
  // clang-format on
  return {};
}
#pragma GCC diagnostic pop

}  // namespace op_table

inline constexpr std::size_t op_count = [] {
  std::size_t count = 0;
  while (!op_table::row(static_cast<Op>(count)).name.empty()) ++count;
  return count;
}();

inline constexpr std::array<Op, op_count> all_ops = [] {
  std::array<Op, op_count> ops{};
  for (std::size_t i = 0; i < op_count; ++i) ops[i] = static_cast<Op>(i);
  return ops;
}();

namespace op_table {

inline constexpr std::array<OpInfo, op_count> rows = [] {
  std::array<OpInfo, op_count> infos{};
  for (const Op op : all_ops) infos[static_cast<std::size_t>(op)] = row(op);
  return infos;
}();

}  // namespace op_table

constexpr const OpInfo& info_of(Op op) { return op_table::rows[static_cast<std::size_t>(op)]; }

}  // namespace glparity::references
