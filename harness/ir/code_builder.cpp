// The instructions; control flow is in code_builder_flow.cpp.
#include "harness/ir/code_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/ir/verify.hpp"
#include "harness/numeric/float_format.hpp"
#include "references/evaluate.hpp"
#include "references/op_table.hpp"

namespace glparity::ir {

using numeric::Number;
using numeric::Precision;
using numeric::Scalar;
using references::Op;
using references::OpInfo;
using references::Term;

namespace {

constexpr std::size_t max_values = std::size_t{1} << 21;

bool is_plain(Number number) {
  const double magnitude = std::fabs(number.to_double());
  return !numeric::is_float(number.type) || magnitude == 0 || magnitude >= numeric::format_of(number.type).min_normal();
}

/// True if every driver gets the same result from these constants.
bool is_exact(Op op, Scalar result, std::span<const Number> operands) {
  if (!std::ranges::all_of(operands, is_plain)) return false;
  if (op == Op::convert) {
    const Number converted = references::evaluate(op, result, operands);
    return !numeric::is_float(result) ||
           (is_plain(converted) && evaluate(op, operands[0].type, {&converted, 1}) == operands[0]);
  }
  return !numeric::is_float(operands[0].type) || info_of(op).is(OpInfo::reproducible);
}

bool is_normal_half(Number number) {
  const auto value = number.as<float>();
  return numeric::nearest_half(value) == value && std::fabs(value) >= numeric::binary16.min_normal() &&
         std::isfinite(value);
}

/// An integer that every precision holds exactly.
bool is_tiny_integer(Number number) {
  const double value = number.to_double();
  return value == std::trunc(value) && std::fabs(value) <= (numeric::is_float(number.type) ? 1 : 255);
}

}  // namespace

CodeBuilder::CodeBuilder(bool es, references::Rules rules) : es_(es) {
  code_.rules = rules;
  code_.sites.emplace_back();
  code_.blocks.emplace_back();
  scopes_.emplace_back();
  path_.push_back(0);
}

Code CodeBuilder::finish() && {
  verify(code_);
  return std::move(code_);
}

Value CodeBuilder::add_value(ValueInfo info) {
  if (code_.values.size() == max_values) {
    throw Unsupported(
        fmt::format("with its calls inlined the kernel has over {} operations, the limit of cpu", max_values));
  }
  code_.values.push_back(info);
  const bool everywhere = info.constant.has_value();
  facts_.push_back({.block = everywhere ? 0 : current(),
                    .loop = everywhere || loops_.empty() ? 0 : loops_.back().header,
                    .maybe_unset = info.unset});
  return static_cast<Value>(code_.values.size() - 1);
}

std::uint32_t CodeBuilder::site() {
  const auto [entry, is_new] = sites_.try_emplace(context_.site, code_.sites.size());
  if (is_new) code_.sites.push_back(context_.site);
  return entry->second;
}

Term CodeBuilder::constant(Number number) {
  const auto [entry, is_new] = constants_.try_emplace({number.type, number.bits, false});
  if (is_new) entry->second = add_value({number.type, number.bits});
  return term(entry->second);
}

Value CodeBuilder::or_unset(Value value, Scalar type) {
  if (value != no_value) return value;
  const auto [entry, is_new] = constants_.try_emplace({type, 0, true});
  if (is_new) entry->second = add_value({type, 0, true});
  return entry->second;
}

std::optional<Number> CodeBuilder::constant_value(Term term) const {
  const ValueInfo& info = code_.values[term.value];
  if (!info.constant || info.unset) return std::nullopt;
  return info.number();
}

Instruction CodeBuilder::instruction_of(const Action& action, Scalar type, std::initializer_list<Term> operands) const {
  Instruction instruction{.action = action, .type = type};
  std::ranges::transform(operands, instruction.operands.begin(), [this](Term operand) {
    return operand.algebra == nullptr ? no_value : refined(operand.value);
  });
  return instruction;
}

Term CodeBuilder::append(Instruction instruction) {
  instruction.site = site();
  if (instruction.has_effect()) ++memory_epoch_;
  if (!instruction.has_effect() || instruction.is<AtomicUpdate>()) {
    instruction.result = add_value({instruction.type});
    facts_.back().definition = instruction;
  }
  code_.blocks.back().instructions.push_back(instruction);
  return {this, instruction.result, instruction.type};
}

Term CodeBuilder::emit(const Action& action, Scalar type, std::initializer_list<Term> operands,
                       std::uint32_t occasion) {
  const Instruction instruction = instruction_of(action, type, operands);
  Value& known = known_.try_emplace({instruction.operands, occasion, type, action}, no_value).first->second;
  if (known == no_value || !scopes_[facts_[known].block].on_path) known = append(instruction).value;
  return term(known);
}

std::optional<Term> CodeBuilder::simplified(Op op, Scalar result, std::span<const Term> operands) {
  std::vector<Number> constants;
  for (const Term& operand : operands) {
    if (const std::optional<Number> number = constant_value(operand)) constants.push_back(*number);
  }
  if (op == Op::select) {
    if (const auto condition = constant_value(operands[0])) return operands[condition->bits != 0 ? 1 : 2];
    return operands[1].value == operands[2].value ? std::optional(operands[1]) : std::nullopt;
  }
  // A subnormal half is a normal float, yet may be flushed.
  const bool may_vary = op == Op::from_half;
  if (constants.size() == operands.size() && !may_vary && is_exact(op, result, constants)) {
    return constant(references::evaluate(op, result, constants));
  }
  if (operands.size() != 2 || constants.size() != 1 || numeric::is_float(operands[0].type)) return std::nullopt;
  const bool on_right = constant_value(operands[1]).has_value();
  const Term variable = operands[on_right ? 0 : 1];
  const std::uint64_t bits = constants[0].bits;
  const bool is_unsigned = !numeric::is_signed_integer(variable.type);
  if (variable.type == Scalar::boolean && (op == Op::bit_and || op == Op::bit_or)) {
    return (bits != 0) == (op == Op::bit_and) ? variable : constant(constants[0]);
  }
  if (bits == 0 && (op == Op::add || op == Op::bit_or || op == Op::bit_xor)) return variable;
  if (bits == 1 && op == Op::multiply) return variable;
  if (!on_right) return std::nullopt;
  if (bits == 0 && (op == Op::subtract || op == Op::shift_left || op == Op::shift_right)) return variable;
  if (bits == 0 && op == Op::less && is_unsigned) return truth(false);
  if (is_unsigned && std::has_single_bit(bits) && op == Op::divide) return variable >> std::countr_zero(bits);
  if (is_unsigned && std::has_single_bit(bits) && op == Op::remainder) return variable & constant({result, bits - 1});
  return std::nullopt;
}

Term CodeBuilder::apply(Op op, Scalar result, std::initializer_list<Term> operands) {
  // Comparisons only see arguments, which the caller has narrowed, and the edges of domains, which must stay exact.
  const bool is_exempt = result == Scalar::boolean || (context_.precision == Precision::half && !is_float(result));
  const Precision precision = is_exempt ? Precision::high : this->precision();
  std::array<Term, 3> held;
  std::ranges::transform(operands, held.begin(), [&](Term operand) { return narrow(operand, precision); });
  if (const std::optional<Term> simple = simplified(op, result, {held.data(), operands.size()})) {
    return narrow(*simple, precision);
  }
  const Compute compute{op, precision, context_.precise && is_float(result)};
  return narrow(emit(compute, result, {held[0], held[1], held[2]}), precision);
}

Term CodeBuilder::require(Term value, Term defined, references::Hazard hazard, std::initializer_list<Term> shown) {
  if (constant_value(defined) == Number::of(true)) return value;
  std::array<Term, 2> operands;
  std::ranges::copy(shown, operands.begin());
  context_.site.hazard = hazard;
  // Each site keeps its own, so that each line with the fault is named.
  const Term result = emit(Require{}, value.type, {value, defined, operands[0], operands[1]}, site());
  context_.site.hazard = {};
  facts_[result.value].precision = facts_[value.value].precision;
  return result;
}

Term CodeBuilder::either(Term first, Term second) { return emit(Either{}, first.type, {first, second}); }

Term CodeBuilder::narrow(Term value, Precision precision) {
  if (!has_precisions() || value.type == Scalar::boolean || size_of(value.type) == 8) return value;
  const Precision known = facts_[value.value].precision;
  const std::optional<Number> number = constant_value(value);
  if (precision != Precision::half
          ? known <= precision
          : known == precision || value.type != Scalar::f32 || (number && is_normal_half(*number)))
    return value;
  if (number && is_tiny_integer(*number)) return value;
  const Term result = emit(Narrow{precision}, value.type, {value});
  facts_[result.value].precision = precision;
  return result;
}

Term CodeBuilder::input(Input which, std::uint32_t axis) { return emit(ReadInput{which, axis}, Scalar::u32, {}); }

Term CodeBuilder::in_bounds(Term index, Term length, InBounds of) {
  const std::optional<Number> fixed_index = constant_value(index);
  const std::optional<Number> fixed_length = constant_value(length);
  if (fixed_index && fixed_length && fixed_index->bits < fixed_length->bits) return truth(true);
  return emit(of, Scalar::boolean, {index, length}, site());
}

Term CodeBuilder::pinned(Term value) { return emit(Pinned{}, value.type, {value}); }

Term CodeBuilder::space_size(std::uint32_t space) { return emit(SpaceSize{space}, Scalar::u32, {}); }

Term CodeBuilder::load(Scalar type, Address address, Term index, Term enabled) {
  return emit(Load{address}, type, {index, enabled}, memory_epoch_);
}

Term CodeBuilder::if_live(Address address, Term enabled) {
  if (live_.algebra == nullptr || code_.spaces[address.space].kind != Space::Kind::resource) return enabled;
  return enabled.algebra == nullptr ? live_ : enabled & live_;
}

void CodeBuilder::store(Address address, Term index, Term enabled, Term data) {
  append(instruction_of(Store{address}, data.type, {index, if_live(address, enabled), data}));
}

Term CodeBuilder::atomic(AtomicUpdate update, Term index, Term enabled, Term data, Term expected) {
  return append(instruction_of(update, data.type, {index, if_live(update.address, enabled), data, expected}));
}

void CodeBuilder::barrier() { append({.action = Barrier{}}); }
void CodeBuilder::forget(std::uint32_t space) { append({.action = Forget{space}}); }
void CodeBuilder::fence(std::uint8_t memories, ir::Scope scope) { append({.action = Fence{memories, scope}}); }
void CodeBuilder::subgroup_barrier() { append({.action = SubgroupBarrier{}}); }

// These two depend on which invocations are active, so an earlier one cannot stand in.
Term CodeBuilder::ballot(Term condition) { return append(instruction_of(Ballot{}, Scalar::u64, {condition})); }
Term CodeBuilder::shuffle(Term value, Term from) {
  return append(instruction_of(Shuffle{}, value.type, {value, from}));
}

CodeBuilder::Slot CodeBuilder::add_slots(std::size_t count) {
  slots_.resize(slots_.size() + count, no_value);
  return static_cast<Slot>(slots_.size() - count);
}

Term CodeBuilder::read(Slot slot, Scalar type) {
  const Term value = term(or_unset(slots_[slot], type));
  if (!facts_[value.value].maybe_unset) return value;
  // Every unset variable is the same constant, so the slot tells their readings apart.
  return emit(Use{}, type, {value}, slot);
}

}  // namespace glparity::ir
