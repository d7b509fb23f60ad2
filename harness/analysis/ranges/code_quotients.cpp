#include "harness/analysis/ranges/code_quotients.hpp"
#include "harness/ir/simplify.hpp"

namespace glparity::ranges {

using exec::Chunks;
using exec::Operation;
using numeric::Scalar;
using references::Op;

CodeQuotients::CodeQuotients(const RuleContext& context)
    : context_(context), parts_(context.plain.program().code.values.size()) {
  const ir::Code& code = context.plain.program().code;
  // Other strands would come between the two, and a small dispatch ends before it has learnt much.
  if (context.plain.program().is_interleaved || context.plain.dispatch().batch_count() < 8) return;
  const std::vector<std::uint32_t> uses = ir::use_counts(code);
  for (const ir::Block& block : code.blocks) {
    for (std::size_t i = 1; i < block.instructions.size(); ++i) {
      const ir::Instruction& conversion = block.instructions[i - 1];
      const ir::Instruction& division = block.instructions[i];
      if (!conversion.computes(Op::convert) || !division.computes(Op::divide) || division.type != Scalar::f32 ||
          division.operands[0] != conversion.result || uses[conversion.result] != 1)
        continue;
      const Scalar type = code.values[conversion.operands[0]].type;
      const ir::ValueInfo& divisor = code.values[division.operands[1]];
      const numeric::Precision precision = division.get_if<ir::Compute>()->precision;
      const references::Authority authority = code.sites[division.site].authority;
      if ((type != Scalar::u32 && type != Scalar::i32) || !divisor.constant || divisor.unset ||
          conversion.get_if<ir::Compute>()->precision != precision ||
          code.sites[conversion.site].authority != authority)
        continue;
      Memory& memory = memories_[{*divisor.constant, precision, authority}];
      parts_[conversion.result] = {&memory, false};
      parts_[division.result] = {&memory, true};
    }
  }
}

bool CodeQuotients::recall(Memory& memory, bool divides, const Operation& operation, Chunks lanes) {
  RangeRegisters& ranges = context_.ranges;
  const std::uint32_t source = operation.operands[0];
  const exec::Register values = context_.plain.registers()[source];
  // The rules never leave the result of a conversion plain, so that is the sign for the division.
  if (divides) {
    if (!ranges.is_plain(source)) return false;
    context_.plain.execute(operation, lanes);
    look_up(ranges.make_varying(operation.result).data(), memory.table, values, lanes,
            context_.plain.program().instruction_set);
    return true;
  }
  memory.learns = false;
  if (!ranges.is_plain(source) || values.is_uniform()) return false;
  std::uint32_t all_bits = 0;
  bool all_known = true;
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    all_bits |= values.at<std::uint32_t>(lane);
    all_known &= memory.is_known[values.at<std::uint32_t>(lane) % RangeTable::size];
  });
  memory.learns = all_bits < RangeTable::size;
  if (!memory.learns || !all_known) return false;
  ranges.evaluate_plain(operation, lanes);
  return true;
}

void CodeQuotients::learn(Memory& memory, const Operation& operation, Chunks lanes) const {
  if (context_.ranges.is_plain(operation.result)) return;
  const RangeColumn::Blocks quotients = context_.ranges.column(operation.result).blocks();
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const auto code = static_cast<std::size_t>(context_.plain.operand(operation, 0, lane).as<float>());
    if (memory.is_known.at(code)) return;
    const RangeColumn::Block& x = quotients.of(lane);
    const std::size_t i = lane % RangeColumn::block_lanes;
    // A wide range has an origin, which is that of one operation.
    if ((x.tags[i] & tags::origin) != 0 || (memory.table.tags != 0 && memory.table.tags != x.tags[i])) return;
    memory.table.tags = x.tags[i];
    memory.table.rows[code] = {x.low[i],   x.high[i],      x.size[i],    x.big[i],
                               x.small[i], x.additions[i], x.quantum[i], x.mixed[i]};
    memory.is_known[code] = true;
  });
}

}  // namespace glparity::ranges
