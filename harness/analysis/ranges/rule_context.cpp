#include "harness/analysis/ranges/rule_context.hpp"

#include <cmath>
#include <limits>

#include "harness/analysis/ranges/diagnosis.hpp"
#include "harness/ir/rewrites.hpp"
#include "references/op_table.hpp"

namespace glparity::ranges {

bool RuleContext::reads_sign_of_zero(const exec::Operation& operation, std::uint32_t lane) const {
  const ir::Instruction& instruction = *operation.instruction;
  if (!instruction.computes(references::Op::atan2) && !instruction.computes(references::Op::bitcast)) return false;
  const numeric::Number first = plain.operand(operation, 0, lane);
  return (instruction.computes(references::Op::atan2) || first.type == numeric::Scalar::f64) &&
         std::fabs(first.to_double()) < std::numeric_limits<float>::min();
}

ColumnCall RuleContext::column_call(const exec::Operation& operation, std::size_t count, exec::Chunks lanes,
                                    const references::Arithmetic& arithmetic, bool drops_origins) const {
  ColumnCall call{.arithmetic = arithmetic};
  for (std::size_t i = 0; i < count; ++i) call.operands[i] = ranges.operand_column(operation, i, lanes).blocks();
  const std::uint32_t here = origin_at(operation);
  const bool may_open = drops_origins && widenings.any_open() && !widenings.is_open(here);
  if (widenings.find(here, false) != nullptr && !may_open) call.origin = here;
  return call;
}

bool RuleContext::is_left_open(const references::Range& result, const exec::Operation& operation, std::size_t operands,
                               std::uint32_t lane) const {
  if (paths.is_speculative(lane)) return false;
  // Vulkan has no bound beyond π, but a sample of drivers that keep dEQP's says something.
  const ir::Instruction& instruction = *operation.instruction;
  if (plain.program().code.rules == references::Rules::vulkan &&
      (instruction.computes(references::Op::sin) || instruction.computes(references::Op::cos) ||
       instruction.computes(references::Op::tan)) &&
      std::fabs(plain.operand(operation, 0, lane).to_double()) < 0x1p12)
    return widenings.is_open(ranges.operand(operation, 0, lane).origin);
  // No simulated driver moves more than one term across a comparison, or flushes a subnormal half that it unpacks.
  if (ir::moves_constant(plain.program().code, *operation.instruction) ||
      (operation.instruction->computes(references::Op::from_half) && result.magnitude() < 0x1p-14))
    return true;
  if (reads_sign_of_zero(operation, lane)) return true;
  // The bounds on regrouped sums and products grow without end in a recurrence, even while its range is narrow.
  constexpr double everyday = 0x1p40;
  const double near_overflow = numeric::format_of(operation.instruction->type).max() / 4;
  const auto* const compute = operation.instruction->get_if<ir::Compute>();
  bool has_grown = operation.instruction->amends() ||
                   (compute != nullptr && (info_of(compute->op).is(references::OpInfo::regroupable) ||
                                           (compute->op == references::Op::divide &&
                                            std::fabs(plain.operand(operation, 1, lane).to_double()) > 1 / everyday)));
  bool is_in_doubt = false;
  for (std::size_t i = 0; i < operands; ++i) {
    const double value = plain.operand(operation, i, lane).to_double();
    if (!(std::fabs(value) < near_overflow)) return true;
    has_grown = has_grown && std::fabs(value) < everyday;
    const references::Range x = ranges.operand(operation, i, lane);
    // No simulated driver changes the sign of a zero, which shows in its bits.
    const bool is_zero =
        x.fields == references::Fields::float_bits && (plain.operand(operation, i, lane).bits & 0x7fffffff) == 0;
    if (widenings.is_open(x.origin) || is_zero) return true;
    is_in_doubt = is_in_doubt || x.origin != 0;
  }
  // Two floats that are nearly equal meet by chance.
  const bool tests_equality = operation.instruction->computes(references::Op::equal) ||
                              operation.instruction->computes(references::Op::not_equal);
  return !is_in_doubt && (tests_equality || (result.anything && !has_grown));
}

[[gnu::noinline]] std::uint32_t RuleContext::origin_of_jump(const references::Range& result, std::uint32_t inherited,
                                                            const exec::Operation& operation,
                                                            std::uint32_t lane) const {
  const ir::Instruction& instruction = *operation.instruction;
  std::size_t count = 0;
  for (; count < instruction.operands.size() && instruction.has_operand(count); ++count) {
    if (!result.anything) continue;
    const references::Range x = ranges.operand(operation, count, lane);
    // The other operands of a note that amends are no values of the kernel's.
    if (x.anything && x.origin != 0 && (count == 0 || !instruction.amends())) return x.origin;
  }
  if (inherited != 0 && !numeric::is_float(instruction.type) && !reads_sign_of_zero(operation, lane)) return inherited;
  const std::uint32_t here = origin_at(operation);
  if (!widenings.is_open(here) && is_left_open(result, operation, count, lane)) widenings.mark_open(here);
  widenings.add(here, result.anything, [&] {
    std::vector<OperandState> operands(count);
    for (std::size_t i = 0; i < count; ++i)
      operands[i] = {ranges.operand(operation, i, lane), plain.operand(operation, i, lane)};

    return diagnose(plain.program().code, instruction, operands, result);
  });
  return here;
}

}  // namespace glparity::ranges
