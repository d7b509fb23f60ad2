#include "harness/front/spirv/subgroups.hpp"

#include <algorithm>

#include "harness/front/spirv/integers.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/front/spirv/values.hpp"

namespace glparity::spirv {

using ir::Relation;
using ir::Subgroup;
using references::Op;
using references::Term;
using references::Terms;
using spv::GroupOperation;
using enum spv::Op;

namespace {

// clang-format off
constexpr auto combining = std::to_array<std::pair<spv::Op, Op>>({
    {OpGroupNonUniformIAdd, Op::add}, {OpGroupNonUniformFAdd, Op::add},
    {OpGroupNonUniformIMul, Op::multiply}, {OpGroupNonUniformFMul, Op::multiply},
    {OpGroupNonUniformSMin, Op::min}, {OpGroupNonUniformUMin, Op::min}, {OpGroupNonUniformFMin, Op::min},
    {OpGroupNonUniformSMax, Op::max}, {OpGroupNonUniformUMax, Op::max}, {OpGroupNonUniformFMax, Op::max},
    {OpGroupNonUniformBitwiseAnd, Op::bit_and}, {OpGroupNonUniformLogicalAnd, Op::bit_and},
    {OpGroupNonUniformBitwiseOr, Op::bit_or}, {OpGroupNonUniformLogicalOr, Op::bit_or},
    {OpGroupNonUniformBitwiseXor, Op::bit_xor}, {OpGroupNonUniformLogicalXor, Op::bit_xor}});
// clang-format on

std::optional<Op> combining_op(spv::Op opcode) {
  const auto* const row = std::ranges::find(combining, opcode, &std::pair<spv::Op, Op>::first);
  return row == combining.end() ? std::nullopt : std::optional(row->second);
}

/// Those of GL_KHR_shader_subgroup, whose first operand is a scope.
bool is_group_function(spv::Op op) { return op >= OpGroupNonUniformElect && op <= OpGroupNonUniformQuadSwap; }

/// Those of ARB_shader_ballot and ARB_shader_group_vote.
bool is_invocation_function(spv::Op op) {
  return op == OpSubgroupBallotKHR || op == OpSubgroupFirstInvocationKHR || op == OpSubgroupReadInvocationKHR ||
         op == OpSubgroupAllKHR || op == OpSubgroupAnyKHR || op == OpSubgroupAllEqualKHR;
}

Term counted(Op op, Term set) { return convert(numeric::Scalar::u32, apply(op, numeric::Scalar::i32, set)); }

/// The invocation that a function reads from, if it is one of those that move values.
std::optional<Term> source_lane(spv::Op op, const Subgroup& group, const std::vector<Terms>& a) {
  switch (op) {
      // clang-format off
    case OpSubgroupFirstInvocationKHR:
    case OpGroupNonUniformBroadcastFirst: return group.first_active();
    case OpSubgroupReadInvocationKHR:
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformShuffle: return a[1][0];
    case OpGroupNonUniformShuffleXor: return group.lane() ^ a[1][0];
    case OpGroupNonUniformShuffleUp: return group.lane() - a[1][0];
    case OpGroupNonUniformShuffleDown: return group.lane() + a[1][0];
    case OpGroupNonUniformQuadBroadcast: return (group.lane() / 4 * 4) + a[1][0];
    case OpGroupNonUniformQuadSwap: return group.lane() ^ (a[1][0] + 1);  // horizontal, vertical, diagonal
    default: return std::nullopt;
      // clang-format on
  }
}

Term bit_count(const Subgroup& group, GroupOperation operation, Term set) {
  if (operation == GroupOperation::InclusiveScan) set = set & group.mask(Relation::less_equal);
  if (operation == GroupOperation::ExclusiveScan) set = set & group.mask(Relation::less);
  return counted(Op::bit_count, set);
}

Terms set_function(const Values& values, const Instruction& instruction, const Subgroup& group,
                   const std::vector<Terms>& a) {
  switch (instruction.op) {
      // clang-format off
    case OpSubgroupBallotKHR:
    case OpGroupNonUniformBallot: return group.to_words(group.ballot(a[0][0]));
    case OpGroupNonUniformElect: return {equals(group.lane(), group.first_active())};
    case OpSubgroupAnyKHR:
    case OpGroupNonUniformAny: return {group.any(a[0][0])};
    case OpSubgroupAllKHR:
    case OpGroupNonUniformAll: return {group.all(a[0][0])};
    case OpSubgroupAllEqualKHR:
    case OpGroupNonUniformAllEqual: return {group.all_equal(a[0])};
    case OpGroupNonUniformInverseBallot: return {Subgroup::contains(group.from_words(a[0]), group.lane())};
    case OpGroupNonUniformBallotBitExtract: return {Subgroup::contains(group.from_words(a[0]), a[1][0])};
    case OpGroupNonUniformBallotBitCount:
      return {bit_count(group, GroupOperation{instruction.operands[1]}, group.from_words(a[0]))};
    case OpGroupNonUniformBallotFindLSB: return {counted(Op::find_lsb, group.from_words(a[0]))};
    case OpGroupNonUniformBallotFindMSB: return {counted(Op::find_msb, group.from_words(a[0]))};
    default: values.refuse(instruction);
      // clang-format on
  }
}

Terms combined(Values& values, const Instruction& instruction, const Subgroup& group, const std::vector<Terms>& a) {
  const GroupOperation operation{instruction.operands[1]};
  Subgroup::Scan scan = Subgroup::Scan::reduce;
  Term cluster = group.size();
  if (operation == GroupOperation::InclusiveScan) {
    scan = Subgroup::Scan::inclusive;
  } else if (operation == GroupOperation::ExclusiveScan) {
    scan = Subgroup::Scan::exclusive;
  } else if (operation == GroupOperation::ClusteredReduce) {
    cluster = a[1][0];
  } else if (operation != GroupOperation::Reduce) {
    values.refuse(instruction);
  }
  const Op op = *combining_op(instruction.op);
  const numeric::Scalar type = component_type(values.program, instruction.type);
  const numeric::Scalar meant = with_sign_for(instruction.op, type);
  Terms terms = a[0];
  for (Term& term : terms) term = reinterpreted(term, type, meant);
  terms = group.combine(terms, op, scan, values.builder.constant_value(cluster).value().as<std::uint32_t>(),
                        values.precisions[instruction.result]);
  for (Term& term : terms) {
    // The identity of a small type is not that of the type that holds it.
    if (is_small(meant) && !is_float(meant) && (op == Op::min || op == Op::max))
      term = clamp(term, numeric::Number::from_double(meant, -1e9).to_double(),
                   numeric::Number::from_double(meant, 1e9).to_double());
    term = wrapped_to(type, term);
  }
  return terms;
}

}  // namespace

std::span<const Id> subgroup_arguments(const Instruction& instruction) {
  if (is_invocation_function(instruction.op)) return instruction.operands;
  if (!is_group_function(instruction.op)) return {};
  const bool has_operation = combining_op(instruction.op) || instruction.op == OpGroupNonUniformBallotBitCount;
  return instruction.operands.subspan(has_operation ? 2 : 1);
}

Subgroup subgroup_of(Values& values) { return {values.builder, values.specialization.subgroup_size}; }

Terms subgroup_input(Values& values, const Instruction& use, spv::BuiltIn which) {
  values.locate(use, "", "a subgroup function");
  const Subgroup group = subgroup_of(values);
  switch (which) {
      // clang-format off
    case spv::BuiltIn::SubgroupSize: return {group.size()};
    case spv::BuiltIn::SubgroupLocalInvocationId: return {group.lane()};
    case spv::BuiltIn::SubgroupId: return {group.id()};
    case spv::BuiltIn::NumSubgroups: return {group.count()};
    case spv::BuiltIn::SubgroupEqMask: return group.to_words(group.mask(Relation::equal));
    case spv::BuiltIn::SubgroupGeMask: return group.to_words(group.mask(Relation::greater_equal));
    case spv::BuiltIn::SubgroupGtMask: return group.to_words(group.mask(Relation::greater));
    case spv::BuiltIn::SubgroupLeMask: return group.to_words(group.mask(Relation::less_equal));
    case spv::BuiltIn::SubgroupLtMask: return group.to_words(group.mask(Relation::less));
    default: values.refuse(use);
      // clang-format on
  }
}

bool lower_subgroup(Values& values, const Instruction& instruction) {
  if (!is_group_function(instruction.op) && !is_invocation_function(instruction.op)) return false;
  std::vector<Terms> arguments;
  for (const Id argument : subgroup_arguments(instruction)) arguments.push_back(values.terms(argument));
  values.locate(instruction, "", "a subgroup function");
  const Subgroup group = subgroup_of(values);
  if (arguments.size() > 1) arguments[1][0] = convert(numeric::Scalar::u32, arguments[1][0]);
  if (const std::optional<Term> lane = source_lane(instruction.op, group, arguments)) {
    values.set(instruction.result, group.shuffle(arguments[0], *lane));
  } else if (combining_op(instruction.op)) {
    values.set(instruction.result, combined(values, instruction, group, arguments));
  } else {
    values.set(instruction.result, set_function(values, instruction, group, arguments));
  }
  return true;
}

}  // namespace glparity::spirv
