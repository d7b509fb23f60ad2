#include "harness/analysis/simulated/effects.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "harness/analysis/simulated/compiler.hpp"
#include "harness/base/mix.hpp"
#include "harness/base/recent_cache.hpp"
#include "references/accuracy.hpp"
#include "references/op_table.hpp"

namespace glparity::simulated {

using ir::Instruction;
using numeric::Precision;
using numeric::Scalar;
using references::Op;

namespace {

/// So that no rounding of the error itself takes it past the bound.
constexpr float share_of_bound = 0.99F;

Roundings roundings_of(const Instruction& instruction, Scope& scope) {
  const Driver& driver = scope.driver();
  const auto* const compute = instruction.get_if<ir::Compute>();
  // `a - b` must round as `a + -b` does.
  const std::uint64_t drawn =
      driver.draw(compute == nullptr || compute->op == Op::subtract ? 0 : std::uint64_t(compute->op));
  Roundings roundings{.key = static_cast<std::uint32_t>(drawn),
                      .multiplier = static_cast<std::uint32_t>(drawn >> 32) | 1,
                      .flushes = scope.uses(Freedom::flushing, instruction),
                      .loud_bits = std::countr_zero(static_cast<unsigned>(driver.loudness))};
  if (scope.uses(Freedom::rounding, instruction)) {
    roundings.flips_from = driver.contrary ? std::numeric_limits<std::int32_t>::min() : 0;
    roundings.half = driver.half_rounding;
    roundings.leans = driver.leans;
    // An eighth of a ULP on average. With the margin, that is the most by which rounding to nearest can be biased.
    if (driver.leans) roundings.flips_from = std::numeric_limits<std::int32_t>::max() / 2;
  }
  return roundings;
}

/// Half a bias and half noise. Among the legal drivers, an operation's biases lie evenly from -1 to 1, and half of
/// the errors are odd.
void set_bias(Strays& strays, const Driver& driver, std::uint64_t operation) {
  const std::uint64_t count = drivers_for(Disturbance::legal).size();
  const std::uint64_t order = base::mix(operation + 1);
  const std::uint64_t place = ((driver.seed * (order | 1)) + (order >> 32)) % count;
  strays.noise = share_of_bound / 2;
  strays.bias = strays.noise * ((2 * static_cast<float>(place) / static_cast<float>(count - 1)) - 1);
  strays.is_odd = place % 2 == 1;
  // The extreme biases keep their white noise, with which some value comes near the bound.
  strays.is_coarse = place >= 2 && place + 2 < count;
}

/// Nothing if the table has no bound for the operation.
std::optional<references::PiecewiseBound> bound_of(Op op, const references::Arithmetic& arithmetic) {
  if (op == Op::sqrt) {
    // 1 / inversesqrt(x), where a ULP of the inverse may be as little as half of one of the root.
    references::PiecewiseBound bound = *bound_of(Op::divide, arithmetic);
    bound.outside.ulps += bound_of(Op::inverse_sqrt, arithmetic)->outside.ulps / 2;
    return bound;
  }
  const references::Accuracy* const rule = references::accuracy_of(op, arithmetic.rules);
  return rule != nullptr && rule->bound != nullptr ? std::optional(rule->bound->of(arithmetic.precision))
                                                   : std::nullopt;
}

Strays strays_of(Op op, const references::PiecewiseBound& bound, const references::Arithmetic& arithmetic) {
  const auto piece = [&](const references::ErrorBound& error) {
    const double ulp = std::ldexp(1.0, -arithmetic.format.fraction_bits);
    return Strays::Piece{static_cast<float>(error.ulps * ulp), static_cast<float>(error.ulps_per_x * ulp),
                         static_cast<float>(error.absolute), static_cast<float>(error.absolute_per_x)};
  };
  Strays strays{piece(bound.outside), piece(bound.inside), static_cast<float>(bound.from),
                static_cast<float>(references::highp_float.round_down(bound.to))};
  if (op == Op::exp || op == Op::exp2) strays.lowest = 0;
  if (op == Op::sin || op == Op::cos) std::tie(strays.lowest, strays.highest) = std::pair(-1.0F, 1.0F);
  return strays;
}

Effect straying(const Instruction& instruction, Strays strays, exec::InstructionSet set, Scope& scope) {
  const auto loudness = static_cast<float>(scope.driver().loudness);
  strays.bias *= loudness;
  strays.noise *= loudness;
  return {Effect::Kind::follows, straying_kernel(instruction.type, set), {roundings_of(instruction, scope), strays}};
}

Effect effect_on_floats(const Instruction& instruction, Scalar operands, references::Rules rules,
                        exec::InstructionSet set, Scope& scope) {
  const Driver& driver = scope.driver();
  const auto [op, declared, precise] = *instruction.get_if<ir::Compute>();
  if (computes_in_half(instruction, scope)) {
    Roundings roundings = roundings_of(instruction, scope);
    // Their directed rounding is meant for conversions. In a long sum it would hide any fault.
    if (!driver.freedoms.has(Freedom::mediump) && roundings.half != HalfRounding::nearest)
      roundings.half = HalfRounding::either;
    return {Effect::Kind::replaces, half_kernel(op, set), {roundings}};
  }
  const Precision precision = std::max(declared, Precision::medium);  // lowp has 16 bits too
  const references::Arithmetic& arithmetic = references::arithmetic_of(instruction.type, precision, rules);
  if (const auto bound = bound_of(op, arithmetic); bound && scope.uses(Freedom::builtins, instruction)) {
    Strays strays = strays_of(op, *bound, arithmetic);
    set_bias(strays, driver, static_cast<std::uint64_t>(op));
    return straying(instruction, strays, set, scope);
  }
  const bool rounds = scope.may_use(Freedom::rounding, instruction);
  if (!rounds && !scope.may_use(Freedom::flushing, instruction)) return {};
  // It has no error, but may give a subnormal.
  if (op == Op::ldexp && scope.may_use(Freedom::flushing, instruction)) return straying(instruction, {}, set, scope);
  if (!info_of(op).is(references::OpInfo::rounds) && op != Op::convert) return {};
  const Roundings roundings = roundings_of(instruction, scope);
  const RoundedOperation operation{op, operands, instruction.type, !precise && driver.freedoms.has(Freedom::fusing)};
  if (const ErrorKernel kernel = rounding_kernel(operation, roundings, set)) {
    return {Effect::Kind::replaces, kernel, {roundings}};
  }
  if (op == Op::convert) return {};
  // Which neighbour of an elementary function's result is the other one is not known, so it is either.
  Strays strays = strays_of(op, {{.ulps = 2}}, references::arithmetic_of(instruction.type, Precision::high));
  if (rounds) (driver.contrary ? strays.bias : strays.noise) = -share_of_bound;
  return straying(instruction, strays, set, scope);
}

Effect effect_of(const exec::Program& program, const exec::Operation& operation, Scope& scope) {
  const Instruction& instruction = *operation.instruction;
  const exec::InstructionSet set = program.instruction_set;
  if (!is_float(instruction.type)) return {};
  if (instruction.is<ir::Compute>())
    return effect_on_floats(instruction, program.operand_type(operation, 0), program.code.rules, set, scope);
  if (instruction.is<ir::Narrow>()) {
    return {Effect::Kind::replaces, narrowing_kernel(set), {roundings_of(instruction, scope)}};
  }
  if (instruction.is<ir::Either>()) {
    Effect effect{Effect::Kind::replaces, blending_kernel(set), {roundings_of(instruction, scope)}};
    set_bias(effect.errors.strays, scope.driver(), references::op_count + instruction.result);
    return effect;
  }
  const auto* const update = instruction.get_if<ir::AtomicUpdate>();
  if (update != nullptr && update->atomic == ir::Atomic::combine && update->op == Op::add &&
      scope.may_use(Freedom::rounding, instruction)) {
    return {Effect::Kind::atomic_sum, nullptr, {roundings_of(instruction, scope)}};
  }
  return {};
}

}  // namespace

std::shared_ptr<const DriverProgram> program_on(const Driver& driver, const exec::CpuDispatch& plain,
                                                const exec::CpuOptions& options) {
  // The plain program stands for the kernel, its specialization and the instruction set.
  using Key = std::pair<std::shared_ptr<const exec::Program>, Driver>;
  static base::RecentCache<Key, std::shared_ptr<const DriverProgram>> cache(64);
  return cache.get({plain.program, driver}, [&] {
    Scope scope(driver, *plain.launch.module);
    auto made = std::make_shared<DriverProgram>();
    made->program = exec::changed_program(plain.launch, options, [&](ir::Code& code) { compile(code, scope); });
    for (const exec::Program::Stage& stage : made->program->stages) {
      std::vector<Effect>& effects = made->effects.emplace_back();
      for (const exec::Operation& operation : stage.operations)
        effects.push_back(effect_of(*made->program, operation, scope));
    }
    made->module = plain.launch.module;
    made->uses = scope.all_uses();
    return made;
  });
}

}  // namespace glparity::simulated
