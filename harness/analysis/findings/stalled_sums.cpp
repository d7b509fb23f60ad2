#include "harness/analysis/findings/stalled_sums.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "harness/ir/dependence.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::findings {

StalledSums::StalledSums(const exec::CpuDispatch& dispatch, const exec::Machine& plain, analysis::FindingLog& log)
    : dispatch_(dispatch), plain_(plain), log_(log) {
  const ir::Code& code = dispatch.program->code;
  if (!dispatch.program->has_loop()) return;
  std::optional<ir::Dependence> dependence;
  for (const ir::Block& block : code.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (!instruction.computes(references::Op::add) ||
          instruction.get_if<ir::Compute>()->precision != numeric::Precision::half)
        continue;
      if (!dependence) dependence.emplace(code, ir::Dependence::Through::local_memory);
      const std::vector<bool> is_effect = dependence->effects({instruction.result});
      const bool first = is_effect[instruction.operands[0]];
      if (first != is_effect[instruction.operands[1]]) sums_[&instruction].total_operand = first ? 0 : 1;
    }
  }
}

void StalledSums::begin_batch() {
  for (auto& [instruction, sum] : sums_) sum.lanes.assign(dispatch_.batch_lanes, {});
}

void StalledSums::follow_sum(const exec::Operation& operation, exec::Chunks lanes) {
  const auto found = sums_.find(operation.instruction);
  if (found == sums_.end()) return;
  Sum& sum = found->second;
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const auto total = plain_.operand(operation, sum.total_operand, lane).as<float>();
    const auto term = plain_.operand(operation, 1 - sum.total_operand, lane).as<float>();
    Lane& state = sum.lanes[lane];
    if (total != state.total) state = {total};
    if (numeric::nearest_half(total + term) != total) return;
    // The tail of a series is lost too, but amounts to little.
    state.lost += term;
    if (!(std::fabs(state.lost) > std::fabs(total) / 16)) return;
    const std::uint64_t invocation = plain_.batch().invocation(lane);
    log_.add(analysis::FindingKind::unstable, dispatch_, operation.instruction->site, invocation, [&] {
      return fmt::format(
          "this sum stalls at {} in {}: a float16_t has 11 bits, so adding {} leaves it as it is; sum in a float",
          total, log_.name_of(dispatch_, invocation), term);
    });
    state.lost = NAN;  // once is enough
  });
}

}  // namespace glparity::findings
