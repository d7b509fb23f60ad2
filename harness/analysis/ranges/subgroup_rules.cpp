#include "harness/analysis/ranges/subgroup_rules.hpp"

#include <vector>

namespace glparity::ranges {

void run_subgroup_rule(const RuleContext& context, const exec::Operation& operation, exec::Chunks lanes) {
  RangeRegisters& ranges = context.ranges;
  const exec::Machine& plain = context.plain;
  if (ranges.has_plain_operands(operation) && !context.paths.any_forked())
    return ranges.evaluate_plain(operation, lanes);

  const bool is_ballot = operation.instruction->is<ir::Ballot>();
  std::vector<bool> is_uncertain(plain.dispatch().batch_lanes);  // by the first lane of a subgroup
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const bool vote_is_open = is_ballot && !ranges.operand(operation, 0, lane).is_point();
    if (vote_is_open || context.paths.is_forked(lane)) is_uncertain[plain.ids().subgroup_of(lane).first_lane] = true;
  });
  references::Range unknown = references::any_value();
  unknown.origin = context.origin_at(operation);
  context.widenings.add(unknown.origin, true, [&] {
    return Widening{"rounding decides which invocations take part in `" +
                    plain.program().site_of(operation).subject.name + "`, or how they vote"};
  });
  ranges.evaluate(operation, lanes, [&](std::uint32_t lane) {
    if (is_uncertain[plain.ids().subgroup_of(lane).first_lane]) return unknown;
    if (is_ballot) return given(plain.result(operation, lane));
    const std::uint32_t source = plain.shuffle_source(operation, lane);
    const bool is_known = ranges.operand(operation, 1, lane).is_point() && contains(lanes, source);
    return is_known ? ranges.operand(operation, 0, source) : unknown;
  });
}

}  // namespace glparity::ranges
