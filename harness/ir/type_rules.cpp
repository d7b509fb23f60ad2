#include "harness/ir/type_rules.hpp"

#include <algorithm>

#include "references/op_table.hpp"

namespace glparity::ir {

using numeric::Scalar;
using references::Op;
using references::OpInfo;

namespace {

/// For each action: whether the operands and the type of an instruction suit it.
class TypeRules {
 public:
  TypeRules(const Code& code, const Instruction& instruction)
      : code_(code), instruction_(instruction), type_(instruction.type) {}

  bool operator()(const Compute& compute) const {
    const OpInfo& info = references::info_of(compute.op);
    if (!has_operands(info.arity())) return false;
    const Scalar t = type_of(info.typed_operand());
    for (std::size_t i = 0; i < info.arity(); ++i) {
      if (!OpInfo::fits(info.operands[i], t, type_of(i))) return false;
    }
    return info.takes(t) && OpInfo::fits(info.result, t, type_);
  }
  bool operator()(const Fused& fused) const {
    if (!has_operands(3)) return false;
    const OpInfo& inner = references::info_of(fused.inner);
    const OpInfo& outer = references::info_of(fused.outer);
    const Scalar t = type_of(0);
    return are({t, t, t}) && inner.takes(t) && inner.arity() == 2 && inner.is_homogeneous() && outer.takes(t) &&
           outer.arity() == 2 && OpInfo::fits(outer.result, t, type_);
  }
  bool operator()(const ReadInput& read) const { return are({}) && type_ == Scalar::u32 && read.axis < 3; }
  bool operator()(const SpaceSize& size) const {
    return are({}) && type_ == Scalar::u32 && size.space < code_.spaces.size();
  }
  bool operator()(const Load&) const { return accesses(0); }
  bool operator()(const Store&) const { return accesses(1); }
  bool operator()(const AtomicUpdate& update) const {
    if (update.atomic != Atomic::combine) return accesses(update.atomic == Atomic::exchange ? 1 : 2);
    constexpr std::array combining{Op::add, Op::subtract, Op::min, Op::max, Op::bit_and, Op::bit_or, Op::bit_xor};
    return accesses(1) && std::ranges::count(combining, update.op) != 0 && references::info_of(update.op).takes(type_);
  }
  bool operator()(const Barrier&) const { return are({}); }
  bool operator()(const SubgroupBarrier&) const { return are({}) && has_subgroups(); }
  bool operator()(const Fence& fence) const { return are({}) && fence.memories != 0; }
  bool operator()(const Ballot&) const { return are({Scalar::boolean}) && type_ == Scalar::u64 && has_subgroups(); }
  bool operator()(const Shuffle&) const {
    return (are({type_, Scalar::u32}) || are({type_, Scalar::i32})) && has_subgroups();
  }
  bool operator()(const InBounds&) const {
    return (are({Scalar::u32, Scalar::u32}) || are({Scalar::i32, Scalar::u32})) && type_ == Scalar::boolean;
  }
  bool operator()(const Require&) const {
    return is(0, type_) && is(1, Scalar::boolean) && (has_operands(2) || has_operands(3) || has_operands(4));
  }
  bool operator()(const Narrow& narrow) const {
    return are({type_}) && type_ != Scalar::boolean && narrow.precision != numeric::Precision::high;
  }
  bool operator()(const Copy&) const { return are({type_}); }
  bool operator()(const Use&) const { return are({type_}); }
  bool operator()(const Pinned&) const { return are({type_}); }
  bool operator()(const Either&) const { return are({type_, type_}); }
  bool operator()(const Assume&) const { return are({type_, type_}); }
  bool operator()(const Cancel&) const { return are({type_, type_, type_, type_}) && is_float(type_); }

  bool operator()(const Rewrite&) const { return are({type_, type_, type_}) && is_float(type_); }
  bool operator()(const Forget& forget) const {
    return are({}) && forget.space < code_.spaces.size() && code_.spaces[forget.space].kind == Space::Kind::local;
  }

 private:
  [[nodiscard]] Scalar type_of(std::size_t i) const { return code_.values[instruction_.operands[i]].type; }
  [[nodiscard]] bool is(std::size_t i, Scalar type) const { return instruction_.has_operand(i) && type_of(i) == type; }
  [[nodiscard]] bool has_subgroups() const { return code_.subgroup_size != 0; }

  [[nodiscard]] bool has_operands(std::size_t count) const {
    for (std::size_t i = 0; i < instruction_.operands.size(); ++i) {
      if (instruction_.has_operand(i) != (i < count)) return false;
    }
    return true;
  }

  [[nodiscard]] bool are(std::initializer_list<Scalar> types) const {
    std::size_t i = 0;
    return has_operands(types.size()) && std::ranges::all_of(types, [&](Scalar type) { return type_of(i++) == type; });
  }

  /// With `values` operands from `data_operand` on.
  [[nodiscard]] bool accesses(std::size_t values) const {
    for (std::size_t i = data_operand; i < instruction_.operands.size(); ++i) {
      if (i < data_operand + values ? !is(i, type_) : instruction_.has_operand(i)) return false;
    }
    return type_ != Scalar::boolean && is(index_operand, Scalar::u32) &&
           (!instruction_.has_operand(enabled_operand) || is(enabled_operand, Scalar::boolean));
  }

  const Code& code_;
  const Instruction& instruction_;
  Scalar type_;
};

}  // namespace

std::string_view broken_type_rule(const Code& code, const Instruction& instruction) {
  const bool has_result = instruction.result != no_value;
  const bool gives_value = !instruction.has_effect() && !instruction.amends();
  if (has_result != gives_value && !instruction.is<AtomicUpdate>()) {
    return has_result ? "this instruction gives no value" : "the result is missing";
  }
  if (has_result && code.values[instruction.result].type != instruction.type) {
    return "the result has another type than the instruction";
  }
  if (const Address* const address = instruction.address()) {
    if (address->space >= code.spaces.size()) return "the space does not exist";
    const std::uint32_t unit = address->small ? size_of(*address->small) : 4;
    if (address->stride % unit != 0 || address->offset % unit != 0)
      return "an access must be aligned to 4 bytes, or to its small type";
    if (address->small && (code.spaces[address->space].kind != Space::Kind::resource ||
                           instruction.is<AtomicUpdate>() || held_as(*address->small) != instruction.type))
      return "only loads and stores of resources have a small type, and then the type that holds it";
    if (instruction.writes_memory() && code.spaces[address->space].kind == Space::Kind::table) {
      return "a table cannot be written";
    }
  }
  return std::visit(TypeRules(code, instruction), instruction.action) ? "" : "the operands do not suit the instruction";
}

}  // namespace glparity::ir
