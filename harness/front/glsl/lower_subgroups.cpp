#include "harness/front/glsl/lowerer.hpp"
#include "harness/front/glsl/operator_names.hpp"

namespace glparity::glsl {

using namespace glslang;

namespace {

/// glslang lists the arithmetic functions as four runs (plain, inclusive, exclusive, clustered) of these seven.
constexpr std::array combining{references::Op::add,    references::Op::multiply, references::Op::min,
                               references::Op::max,    references::Op::bit_and,  references::Op::bit_or,
                               references::Op::bit_xor};
static_assert(EOpSubgroupClusteredXor - EOpSubgroupAdd + 1 == 4 * combining.size());

references::Term counted(references::Op op, references::Term set) {
  return convert(numeric::Scalar::u32, apply(op, numeric::Scalar::i32, set));
}

std::optional<references::Terms> set_function(TOperator op, const ir::Subgroup& group,
                                              const std::vector<references::Terms>& a) {
  switch (op) {
      // clang-format off
    case EOpBallot: return references::Terms{group.ballot(a[0][0])};
    case EOpSubgroupBallot: return group.to_words(group.ballot(a[0][0]));
    case EOpSubgroupElect: return references::Terms{equals(group.lane(), group.first_active())};
    case EOpAnyInvocation:
    case EOpSubgroupAny: return references::Terms{group.any(a[0][0])};
    case EOpAllInvocations:
    case EOpSubgroupAll: return references::Terms{group.all(a[0][0])};
    case EOpAllInvocationsEqual:
    case EOpSubgroupAllEqual: return references::Terms{group.all_equal(a[0])};
    case EOpSubgroupInverseBallot: return references::Terms{ir::Subgroup::contains(group.from_words(a[0]), group.lane())};
    case EOpSubgroupBallotBitExtract: return references::Terms{ir::Subgroup::contains(group.from_words(a[0]), a[1][0])};
    case EOpSubgroupBallotBitCount: return references::Terms{counted(references::Op::bit_count, group.from_words(a[0]))};
    case EOpSubgroupBallotInclusiveBitCount:
      return references::Terms{counted(references::Op::bit_count, group.from_words(a[0]) & group.mask(ir::Relation::less_equal))};
    case EOpSubgroupBallotExclusiveBitCount:
      return references::Terms{counted(references::Op::bit_count, group.from_words(a[0]) & group.mask(ir::Relation::less))};
    case EOpSubgroupBallotFindLSB: return references::Terms{counted(references::Op::find_lsb, group.from_words(a[0]))};
    case EOpSubgroupBallotFindMSB: return references::Terms{counted(references::Op::find_msb, group.from_words(a[0]))};
    default: return std::nullopt;
      // clang-format on
  }
}

/// The invocation that a function reads from, if it is one of those that move values.
std::optional<references::Term> source_lane(TOperator op, const ir::Subgroup& group,
                                            const std::vector<references::Terms>& a) {
  switch (op) {
      // clang-format off
    case EOpReadFirstInvocation:
    case EOpSubgroupBroadcastFirst: return group.first_active();
    case EOpReadInvocation:
    case EOpSubgroupBroadcast:
    case EOpSubgroupShuffle: return a[1][0];
    case EOpSubgroupShuffleXor: return group.lane() ^ a[1][0];
    case EOpSubgroupShuffleUp: return group.lane() - a[1][0];
    case EOpSubgroupShuffleDown: return group.lane() + a[1][0];
    case EOpSubgroupQuadBroadcast: return (group.lane() / 4 * 4) + a[1][0];
    case EOpSubgroupQuadSwapHorizontal: return group.lane() ^ 1;
    case EOpSubgroupQuadSwapVertical: return group.lane() ^ 2;
    case EOpSubgroupQuadSwapDiagonal: return group.lane() ^ 3;
    default: return std::nullopt;
      // clang-format on
  }
}

}  // namespace

std::optional<references::Terms> Lowerer::subgroup_function(const Operator& node) {
  const TOperator op = node.getOp();
  if (op < EOpBallot || op > EOpSubgroupQuadSwapDiagonal) return std::nullopt;
  std::vector<references::Terms> arguments;
  for (const Node* operand : operands_of(node)) arguments.push_back(value(*operand));
  locate(node, "a subgroup function");
  const ir::Subgroup group = subgroup();
  if (const std::optional<references::Term> lane = source_lane(op, group, arguments))
    return group.shuffle(arguments[0], *lane);
  if (op < EOpSubgroupAdd) return set_function(op, group, arguments);

  const std::size_t run = (op - EOpSubgroupAdd) / combining.size();
  const bool is_clustered = run == 3;
  const references::Term cluster = is_clustered ? arguments[1][0] : group.size();
  return group.combine(arguments[0], combining[(op - EOpSubgroupAdd) % combining.size()],
                       is_clustered ? ir::Subgroup::Scan::reduce : static_cast<ir::Subgroup::Scan>(run),
                       builder_.constant_value(cluster).value().as<std::uint32_t>(),
                       precision_of(operands_of(node)[0]->getQualifier().precision));
}

references::Terms Lowerer::subgroup_input(const TIntermSymbol& symbol) {
  locate(symbol, "a subgroup function");
  const ir::Subgroup group = subgroup();
  const auto mask = [&](ir::Relation relation) {
    return symbol.isVector() ? group.to_words(group.mask(relation)) : references::Terms{group.mask(relation)};
  };
  switch (symbol.getQualifier().builtIn) {
      // clang-format off
    case EbvSubGroupSize: case EbvSubgroupSize2: return {group.size()};
    case EbvSubGroupInvocation: case EbvSubgroupInvocation2: return {group.lane()};
    case EbvSubgroupID: return {group.id()};
    case EbvNumSubgroups: return {group.count()};
    case EbvSubGroupEqMask: case EbvSubgroupEqMask2: return mask(ir::Relation::equal);
    case EbvSubGroupGeMask: case EbvSubgroupGeMask2: return mask(ir::Relation::greater_equal);
    case EbvSubGroupGtMask: case EbvSubgroupGtMask2: return mask(ir::Relation::greater);
    case EbvSubGroupLeMask: case EbvSubgroupLeMask2: return mask(ir::Relation::less_equal);
    case EbvSubGroupLtMask: case EbvSubgroupLtMask2: return mask(ir::Relation::less);
    default: unsupported(symbol);
      // clang-format on
  }
}

}  // namespace glparity::glsl
