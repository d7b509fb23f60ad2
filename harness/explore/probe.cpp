#include "harness/explore/probe.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "harness/runtime/resources.hpp"
#include "references/op_table.hpp"

namespace glparity::explore {

using exec::Chunks;
using exec::Machine;
using exec::Operation;
using ir::Instruction;
using numeric::Scalar;
using references::Op;

namespace {

constexpr std::size_t max_constants = 256;
constexpr std::size_t max_charts = 32;
/// Of one invocation. A search cannot try more of them anyway.
constexpr std::size_t max_loads = 4096;

constexpr Distance met{0, 0};
/// For a value that has no operands to measure.
constexpr Distance flag{1, 1};

bool is_comparison(const Instruction& instruction) {
  const auto* const compute = instruction.get_if<ir::Compute>();
  return instruction.is<ir::InBounds>() ||
         (compute != nullptr && info_of(compute->op).is(references::OpInfo::comparison));
}

bool is_logic(const Instruction& instruction) {
  return instruction.type == Scalar::boolean &&
         (instruction.computes(Op::bit_and) || instruction.computes(Op::bit_or) || instruction.computes(Op::bit_xor) ||
          instruction.is<ir::Require, ir::Use, ir::Copy>());
}

Distance both(Distance a, Distance b) { return {a.unmet + b.unmet, a.unmet > 0 ? a.gap : b.gap}; }

/// To the outcome that a comparison has not had.
Distance distance_to_turn(const Instruction& comparison, numeric::Number left, numeric::Number right, bool holds) {
  const double a = left.to_double();
  const double b = right.to_double();
  const bool is_less = comparison.computes(Op::less) || comparison.is<ir::InBounds>();
  const bool must_pass = is_less ? !holds : comparison.computes(Op::less_equal) ? holds : a == b;
  const double least = numeric::is_float(left.type) ? std::max(std::fabs(b) * FLT_EPSILON, 1e-30) : 1;
  const double gap = std::fabs(a - b) + (must_pass ? least : 0);
  return {1, std::isfinite(gap) ? gap : DBL_MAX};
}

}  // namespace

Observation Probe::run(const runtime::Job& job, const exec::CpuOptions& options, const std::optional<Aim>& aim) {
  if (charts_.size() > max_charts) charts_.clear();
  aim_ = aim;
  seen_ = {};
  analysis::run_watched(job, options, *this);
  return std::move(seen_);
}

Probe::Chart& Probe::chart_of(const exec::CpuDispatch& dispatch) {
  std::unique_ptr<Chart>& chart = charts_[dispatch.program.get()];
  if (!chart) {
    chart = std::make_unique<Chart>(
        Chart{dispatch.program, ir::Dependence(dispatch.program->code, ir::Dependence::Through::all_memory)});
    find_conditions(*chart, *dispatch.launch.module);
  }
  return *chart;
}

void Probe::find_conditions(Chart& chart, const shader::Module& module) {
  const ir::Code& code = chart.program->code;
  chart.definitions.resize(code.values.size());
  std::vector<ir::Dependence::Node> inputs;
  for (const ir::Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result == ir::no_value) continue;
      chart.definitions[instruction.result] = &instruction;
      const ir::Space* const space =
          instruction.address() != nullptr ? &code.spaces[instruction.address()->space] : nullptr;
      if (space != nullptr && space->kind == ir::Space::Kind::resource &&
          (uniforms_vary_ || !runtime::holds_uniforms(module.resources[space->resource])))
        inputs.push_back(instruction.result);
    }
  }
  const std::vector<bool> varies = chart.dependence.effects(std::move(inputs));

  std::map<std::tuple<std::uint32_t, int, std::string>, std::uint32_t> at_site;
  const auto number_at = [&](const ir::Site& site) {
    const std::uint32_t order = at_site[{site.file, site.line, site.subject.name}]++;
    return numbers_.try_emplace({module.fingerprint, site.file, site.line, site.subject.name, order}, numbers_.size())
        .first->second;
  };
  chart.conditions.assign(code.values.size(), none);
  chart.is_condition.resize(code.values.size());
  for (const ir::Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (!instruction.is<ir::Compute, ir::InBounds>() || instruction.type != Scalar::boolean ||
          !varies[instruction.result])
        continue;
      chart.conditions[instruction.result] = number_at(code.sites[instruction.site]);
      chart.is_condition[instruction.result] = true;
      if (is_comparison(instruction)) note_constants(code, instruction);
    }
    const bool is_own = block.condition != ir::no_value && chart.is_condition[block.condition] &&
                        std::ranges::count(block.instructions, block.condition, &Instruction::result) > 0;
    const bool is_goal = block.condition != ir::no_value && varies[block.condition] && !is_own;
    chart.branches.push_back(is_goal ? number_at(code.sites[block.site]) : none);
    if (is_goal || is_own) steering_.insert(is_goal ? chart.branches.back() : chart.conditions[block.condition]);
  }
}

void Probe::note_constants(const ir::Code& code, const Instruction& comparison) {
  for (const ir::Value operand : {comparison.operands[0], comparison.operands[1]}) {
    const ir::ValueInfo& info = code.values[operand];
    const double value = numeric::Number{info.type, info.constant.value_or(0)}.to_double();
    if (value != 0 && std::isfinite(value) && constants_.size() < max_constants &&
        std::ranges::count(constants_, value) == 0)
      constants_.push_back(value);
  }
}

void Probe::take_aim(Chart& chart) const {
  const std::uint32_t condition = aim_->goal / 2;
  if (std::exchange(chart.aimed_at, condition) == condition) return;
  const ir::Code& code = chart.program->code;
  std::vector<ir::Value> open;
  if (const auto found = std::ranges::find(chart.conditions, condition); found != chart.conditions.end())
    open.push_back(static_cast<ir::Value>(found - chart.conditions.begin()));
  if (const auto found = std::ranges::find(chart.branches, condition); found != chart.branches.end())
    open.push_back(code.blocks[found - chart.branches.begin()].condition);
  chart.is_cause = chart.dependence.causes(open);
  chart.terms.assign(code.values.size(), none);
  for (std::uint32_t count = 0; !open.empty();) {
    const ir::Value value = open.back();
    open.pop_back();
    const Instruction* const made = value == ir::no_value ? nullptr : chart.definitions[value];
    if (made == nullptr || chart.terms[value] != none || (!is_comparison(*made) && !is_logic(*made))) continue;
    chart.terms[value] = count++;
    if (is_logic(*made))
      open.insert(open.end(), made->operands.begin(), made->operands.begin() + (made->is<ir::Compute>() ? 2 : 1));
  }
}

const std::vector<bool>& Probe::begin(const exec::CpuDispatch& dispatch) {
  Chart& chart = chart_of(dispatch);
  chart_ = &chart;
  seen_.reached.resize(2 * numbers_.size());
  if (!aim_) return chart.is_condition;
  take_aim(chart);
  watched_ = chart.is_condition;
  for (ir::Value value = 0; value < watched_.size(); ++value) {
    const Instruction* const made = chart.definitions[value];
    if (chart.terms[value] != none) {
      watched_[value] = true;
      distances_.resize(std::max<std::size_t>(distances_.size(), chart.terms[value] + 1));
      distances_[chart.terms[value]].resize(dispatch.batch_lanes);
    } else if (aim_->wants_loads && chart.is_cause[value] && made != nullptr && made->address() != nullptr) {
      watched_[value] = chart.program->code.spaces[made->address()->space].kind == ir::Space::Kind::resource;
    }
  }
  return watched_;
}

Chunks Probe::aimed(const Machine& machine, Chunks lanes) {
  if (!aim_->invocation) return lanes;
  const std::uint64_t lane = *aim_->invocation - machine.batch().first_invocation;
  if (lane >= machine.batch().lanes || !exec::contains(lanes, static_cast<std::uint32_t>(lane))) return {};
  one_lane_ = exec::single_lane(static_cast<std::uint32_t>(lane));
  return one_lane_;
}

std::array<Distance, 2> Probe::distances_of(const Machine& machine, ir::Value value, std::uint32_t reg,
                                            std::uint32_t lane) const {
  if (chart_->terms[value] != none) return distances_[chart_->terms[value]][lane];
  // No input turns a constant, and nothing outweighs this.
  const Distance other = chart_->program->code.values[value].constant ? Distance{1 << 16, 0} : flag;
  return machine.registers().is_true(reg, lane) ? std::array{other, met} : std::array{met, other};
}

std::array<Distance, 2> Probe::measure(const Machine& machine, const Operation& operation, std::uint32_t lane) const {
  const Instruction& instruction = *operation.instruction;
  if (is_comparison(instruction)) {
    const bool holds = machine.registers().is_true(operation.result, lane);
    const Distance turn =
        distance_to_turn(instruction, machine.operand(operation, 0, lane), machine.operand(operation, 1, lane), holds);
    return holds ? std::array{turn, met} : std::array{met, turn};
  }
  const std::array<Distance, 2> a = distances_of(machine, instruction.operands[0], operation.operands[0], lane);
  if (!instruction.is<ir::Compute>()) return a;
  const std::array<Distance, 2> b = distances_of(machine, instruction.operands[1], operation.operands[1], lane);
  if (instruction.computes(Op::bit_and)) return {std::min(a[0], b[0]), both(a[1], b[1])};
  if (instruction.computes(Op::bit_or)) return {both(a[0], b[0]), std::min(a[1], b[1])};
  return {std::min(both(a[0], b[0]), both(a[1], b[1])), std::min(both(a[0], b[1]), both(a[1], b[0]))};
}

void Probe::note_outcomes(const Machine& machine, std::uint32_t condition, ir::Value value, std::uint32_t reg,
                          Chunks lanes) {
  const Goal if_false = 2 * condition;
  if (!seen_.reached[if_false] || !seen_.reached[if_false + 1]) {
    machine.partition(reg, lanes, sides_);
    if (!sides_.no.empty()) seen_.reached[if_false] = true;
    if (!sides_.yes.empty()) seen_.reached[if_false + 1] = true;
  }
  if (!aim_ || aim_->goal / 2 != condition) return;
  exec::for_each_lane(aimed(machine, lanes), [&](std::uint32_t lane) {
    const Distance distance = distances_of(machine, value, reg, lane).at(aim_->goal % 2);
    seen_.last = machine.batch().invocation(lane);
    if (distance < seen_.distance) std::tie(seen_.distance, seen_.nearest) = std::pair(distance, seen_.last);
  });
}

void Probe::see(const Machine& machine, const Operation& operation, Chunks lanes) {
  const ir::Value value = operation.instruction->result;
  if (operation.address != nullptr) {
    std::set<std::uint64_t>& offsets = seen_.loads[machine.dispatch().memory_of(operation.address->space)];
    exec::for_each_lane(aimed(machine, lanes), [&](std::uint32_t lane) {
      if (offsets.size() < max_loads) offsets.insert(machine.access_of(operation).offset(lane));
    });
    return;
  }
  if (aim_ && chart_->terms[value] != none) {
    std::vector<std::array<Distance, 2>>& distances = distances_[chart_->terms[value]];
    exec::for_each_lane(aimed(machine, lanes),
                        [&](std::uint32_t lane) { distances[lane] = measure(machine, operation, lane); });
  }
  if (chart_->conditions[value] != none)
    note_outcomes(machine, chart_->conditions[value], value, operation.result, lanes);
}

void Probe::see_branch(const Machine& machine, std::uint32_t block, Chunks lanes) {
  if (chart_->branches[block] == none) return;
  note_outcomes(machine, chart_->branches[block], machine.program().code.blocks[block].condition,
                machine.program().stages[block].condition, lanes);
}

}  // namespace glparity::explore
