#include "harness/analysis/simulated/compiler.hpp"

#include <cmath>
#include <map>

#include "harness/analysis/ranges/as_written.hpp"
#include "harness/analysis/simulated/code_writer.hpp"
#include "harness/analysis/simulated/regroup.hpp"
#include "harness/exec/optimize.hpp"
#include "harness/ir/simplify.hpp"
#include "harness/numeric/float_format.hpp"
#include "references/inherited.hpp"

namespace glparity::simulated {

using ir::Code;
using ir::Instruction;
using ir::Value;
using numeric::Number;
using numeric::Precision;
using numeric::Scalar;
using references::Op;

namespace {

/// By value; null for a constant or a merge.
std::vector<const Instruction*> instructions_by_result(const Code& code) {
  std::vector<const Instruction*> found(code.values.size());
  for (const ir::Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result != ir::no_value) found[instruction.result] = &instruction;
    }
  }
  return found;
}

void move_decimals(Code& code, const Driver& driver) {
  for (ir::ValueInfo& value : code.values) {
    const auto meant = value.constant ? ranges::literal_as_written(value.number()) : std::nullopt;
    if (!meant) continue;
    const std::uint64_t drawn = driver.draw(*value.constant);
    if (driver.contrary || drawn % 2 == 0)
      value.constant = Number::from_double(value.type, drawn / 2 % 2 == 0 ? meant->low : meant->high).bits;
  }
}

/// Decides each `Either` and `Narrow`, and drops the notes that then change nothing.
void settle_notes(Code& code, Scope& scope) {
  const std::vector<const Instruction*> made_by = instructions_by_result(code);
  std::vector<bool> is_kept(code.values.size());
  for (ir::Block& block : code.blocks) {
    for (Instruction& note : block.instructions) {
      if (note.is<ir::Narrow>() && note.type == Scalar::f32) {
        const Instruction* const source = made_by[note.operands[0]];
        is_kept[note.result] = (source == nullptr || !computes_in_half(*source, scope)) &&
                               (note.rounds_to_half() || scope.uses(Freedom::mediump, note));
      }
      if (!note.is<ir::Either>()) continue;
      const bool is_filter =
          code.sites[note.site].authority == references::Authority::policy && note.type == Scalar::f32;
      if (!scope.uses(is_filter ? Freedom::filtering : Freedom::choices, note)) continue;
      // either(x, either(below, above)) is how the front end says "give or take".
      const Instruction* const other = made_by[note.operands[1]];
      const bool is_around = other != nullptr && other->is<ir::Either>();
      is_kept[note.result] = is_filter && !is_around;
      const bool takes_second = is_filter ? is_around : (scope.driver().seed >> (is_around ? 0 : 1)) % 2 == 1;
      if (takes_second) std::swap(note.operands[0], note.operands[1]);
    }
  }
  ir::drop_notes_if(code, [&](const Instruction& note) {
    return note.is<ir::Narrow, ir::Either>()
               ? !is_kept[note.result]
               : note.is<ir::InBounds, ir::Require, ir::Use, ir::Pinned, ir::Assume, ir::Forget>();
  });
}

/// Writes an inherited rule's formula as code.
struct Written {
  struct Context {
    CodeWriter& writer;
    Scalar type;
    bool takes_second;
    std::map<std::pair<Op, Value>, Value> known;
  };
  Context* context;
  Value value;

  [[nodiscard]] Written with(Op op, const Written& y) const {
    return {context, context->writer.compute(op, value, y.value)};
  }
  Written operator+(const Written& y) const { return with(Op::add, y); }
  Written operator-(const Written& y) const { return with(Op::subtract, y); }
  Written operator*(const Written& y) const { return with(Op::multiply, y); }
  Written operator/(const Written& y) const { return with(Op::divide, y); }
  Written operator-() const { return apply(Op::negate); }
  [[nodiscard]] Written number(double x) const { return {context, context->writer.constant(context->type, x)}; }
  [[nodiscard]] Written either(const Written& y) const { return context->takes_second ? y : *this; }
  [[nodiscard]] Written apply(Op op) const {
    const auto [known, is_new] = context->known.try_emplace({op, value});
    if (is_new) known->second = context->writer.compute(op, value);
    return {context, known->second};
  }
};

Value rounded_with_ties(CodeWriter& writer, const Instruction& round, bool ties_up) {
  const auto exactly = [&](Op op, Scalar type, Value a, Value b = ir::no_value, Value c = ir::no_value) {
    return writer.emit(ir::Compute{op, Precision::high, is_float(type)}, type, ir::operands(a, b, c));
  };
  const Value x = round.operands[0];
  const Value nearest = exactly(Op::round_even, round.type, x);
  const Value distance = exactly(Op::abs, round.type, exactly(Op::subtract, round.type, x, nearest));
  const Value is_tie = exactly(Op::equal, Scalar::boolean, distance, writer.constant(round.type, 0.5));
  return exactly(Op::select, round.type, is_tie, exactly(ties_up ? Op::ceil : Op::floor, round.type, x), nearest);
}

/// `no_value` if the driver computes the operation as it stands.
Value expanded(Instruction& instruction, CodeWriter& writer, Scope& scope) {
  const auto* const compute = instruction.get_if<ir::Compute>();
  if (compute == nullptr) return ir::no_value;
  const Op op = compute->op;
  const bool is_odd = scope.driver().seed % 2 == 1;
  Written::Context context{writer, instruction.type, is_odd};
  const Written x{&context, instruction.operands[0]};
  const Written y{&context, instruction.operands[1]};
  if (const auto formula = references::inherited::formula_of<Written>(op)) {
    return scope.uses(Freedom::builtins, instruction) ? formula(x).value : ir::no_value;
  }
  if (op == Op::pow && scope.uses(Freedom::builtins, instruction)) return (y * x.apply(Op::log2)).apply(Op::exp2).value;
  if (op == Op::fma && scope.uses(Freedom::splitting, instruction)) {
    return ((x * y) + Written{&context, instruction.operands[2]}).value;
  }
  if (op == Op::round && scope.uses(Freedom::choices, instruction))
    return rounded_with_ties(writer, instruction, is_odd);
  if (op == Op::to_half &&
      (scope.may_use(Freedom::rounding, instruction) || scope.may_use(Freedom::flushing, instruction))) {
    instruction.operands[0] = writer.emit(ir::Narrow{}, Scalar::f32, ir::operands(x.value));
  }
  return ir::no_value;
}

/// It passes bits on, and no driver flushes those.
bool only_moves(const Instruction& instruction) {
  return !instruction.is<ir::Compute>() || instruction.computes(Op::select) || instruction.computes(Op::bitcast);
}

/// By value: whether it may be a subnormal that no arithmetic has flushed.
std::vector<bool> unflushed_values(const Code& code) {
  std::vector<Value> sources;
  std::vector<std::vector<Value>> passed_to(code.values.size());
  for (Value value = 0; value < code.values.size(); ++value) {
    const ir::ValueInfo& info = code.values[value];
    if (!info.constant || !is_float(info.type)) continue;
    const double size = std::fabs(info.number().to_double());
    if (size > 0 && size < numeric::format_of(info.type).min_normal()) sources.push_back(value);
  }
  for (const ir::Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.address() != nullptr || instruction.computes(Op::bitcast)) sources.push_back(instruction.result);
      for (const Value operand : instruction.operands) {
        if (operand != ir::no_value && only_moves(instruction) && !instruction.is<ir::Narrow>())
          passed_to[operand].push_back(instruction.result);
      }
    }
    for (const ir::Edge& edge : block.edges) {
      for (const ir::Move& move : edge.moves) passed_to[move.from].push_back(move.to);
    }
  }
  return ir::reached_from(std::move(sources), passed_to);
}

/// Arithmetic flushes its results, so a product with 1 flushes an operand.
void flush_operands(Code& code, Scope& scope) {
  const std::vector<bool> unflushed = unflushed_values(code);
  CodeWriter writer(code);
  for (ir::Block& block : code.blocks) {
    std::map<Value, Value> flushed;
    writer.rewrite(block, [&](Instruction& instruction) {
      if (only_moves(instruction) || !scope.may_use(Freedom::flushing, instruction)) return ir::no_value;
      for (Value& operand : instruction.operands) {
        if (operand == ir::no_value || !unflushed[operand] || !is_float(code.values[operand].type)) continue;
        const Scalar type = code.values[operand].type;
        const auto [known, is_new] = flushed.try_emplace(operand);
        if (is_new) {
          known->second = writer.emit(ir::Compute{Op::multiply, Precision::high, true}, type,
                                      ir::operands(operand, writer.constant(type, 1)));
        }
        operand = known->second;
      }
      return ir::no_value;
    });
  }
}

}  // namespace

bool computes_in_half(const Instruction& instruction, Scope& scope) {
  const bool is_sum_or_product =
      is_sum(instruction) || instruction.computes(Op::multiply) || instruction.computes(Op::fma);
  return is_sum_or_product && instruction.type == Scalar::f32 && precision_of(instruction) != Precision::high &&
         (precision_of(instruction) == Precision::half || scope.uses(Freedom::mediump, instruction));
}

void compile(Code& code, Scope& scope) {
  const Freedoms freedoms = scope.driver().freedoms;
  scope.set_sites(code.sites);
  if (freedoms.has(Freedom::decimals)) move_decimals(code, scope.driver());
  settle_notes(code, scope);
  if (freedoms.has(Freedom::regrouping)) regroup(code, scope);
  if (freedoms.has(Freedom::fusing)) fuse(code, scope);
  // After those two, as the rules allow an inherited formula only as it is written.
  CodeWriter writer(code);
  for (ir::Block& block : code.blocks) {
    writer.rewrite(block, [&](Instruction& instruction) { return expanded(instruction, writer, scope); });
  }
  if (freedoms.has(Freedom::flushing)) flush_operands(code, scope);
  ir::drop_notes<ir::Copy>(code);
  const bool changes_sums =
      freedoms.has(Freedom::rounding) || freedoms.has(Freedom::flushing) || freedoms.has(Freedom::mediump);
  if (!changes_sums) exec::fuse_arithmetic(code);
}

}  // namespace glparity::simulated
