#include "harness/analysis/simulated/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "harness/analysis/simulated/simulator.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/parallel.hpp"
#include "harness/exec/scheduler.hpp"
#include "references/op_table.hpp"

namespace glparity::simulated {

using exec::CpuDispatch;
using runtime::Job;

namespace {

/// Each run that is kept has its own copy of what the job writes.
constexpr std::uint64_t most_written_bytes = std::uint64_t{128} << 20;

/// A loop that takes this long is taken to be stuck.
std::uint64_t allowed_turns(std::uint64_t plain_turns) { return (4 * plain_turns) + 1024; }

bool computes_with_floats(const exec::Program& program) {
  return std::ranges::any_of(program.code.blocks, [&](const ir::Block& block) {
    return std::ranges::any_of(block.instructions, [&](const ir::Instruction& instruction) {
      if (!instruction.is<ir::Compute, ir::Fused, ir::AtomicUpdate>()) return false;
      return is_float(instruction.type) || is_float(program.code.values[instruction.operands[0]].type);
    });
  });
}

bool jumps(const exec::Program& program) {
  const auto is_jump = [&](const ir::Instruction& instruction) {
    const auto* const compute = instruction.get_if<ir::Compute>();
    if (compute == nullptr || !is_float(program.code.values[instruction.operands[0]].type)) return false;
    const references::OpInfo& op = references::info_of(compute->op);
    return op.is(references::OpInfo::stepwise) || op.is(references::OpInfo::comparison) ||
           (compute->op == references::Op::convert && !is_float(instruction.type));
  };
  return std::ranges::any_of(program.code.blocks,
                             [&](const ir::Block& block) { return std::ranges::any_of(block.instructions, is_jump); });
}

/// Gives inputs that had more digits than a float holds their other neighbour; equal ones alike.
void move_inputs(const Job& initial, const Driver& driver, Job& job) {
  for (std::size_t i = 0; i < job.memories.size(); ++i) {
    const std::span<const runtime::Rounding> roundings = initial.memories[i]->roundings();
    if (roundings.empty()) continue;
    if (job.memories[i] == initial.memories[i])
      job.memories[i] = std::make_shared<runtime::Memory>(initial.memories[i]->clone());
    const std::span<std::byte> bytes = job.memories[i]->write();
    for (const auto [offset, other] : roundings) {
      const numeric::Number number = numeric::Number::of(other);
      if (driver.contrary || driver.draw(number.bits) % 2 == 0) number.store(&bytes[offset]);
    }
  }
}

}  // namespace

Simulation::Simulation(Job job, const exec::CpuOptions& options) : job_(std::move(job)), options_(options) {
  std::uint64_t written = 0;
  for (std::size_t i = 0; i < job_.memories.size(); ++i) written += job_.writes(i) ? job_.memories[i]->size() : 0;
  if (written > most_written_bytes) {
    throw Unsupported(fmt::format("the case writes {} MiB, and simulated drivers take up to {}", written >> 20,
                                  most_written_bytes >> 20));
  }
  plain_ = job_.clone();
  exec::for_each_dispatch(plain_, exec::Purpose::values, options_, [this](const CpuDispatch& dispatch) {
    // With other errors, the loop would take another number of turns, and so change the order of the invocations.
    if (dispatch.program->is_interleaved) throw Unsupported("simulated drivers do not run a kernel that may wait");
    Simulator simulator(dispatch, nullptr);
    exec::Scheduler(dispatch, simulator).run_all();
    is_exact_ = is_exact_ && !computes_with_floats(*dispatch.program);
    has_jumps_ = has_jumps_ || jumps(*dispatch.program);
    plain_turns_.push_back(simulator.longest_turns());
  });
}

Run Simulation::make_run(const Driver& driver) const {
  Run run{job_.clone()};
  if (driver.freedoms.has(Freedom::decimals)) move_inputs(job_, driver, run.finished);
  auto turns = plain_turns_.begin();
  const auto simulate = [&](const CpuDispatch& plain) {
    const std::shared_ptr<const DriverProgram> program = program_on(driver, plain, options_);
    if (std::ranges::count(run.programs, program) == 0) run.programs.push_back(program);
    const CpuDispatch dispatch = with_program(plain, *program);
    Simulator simulator(dispatch, program.get(), allowed_turns(*turns++));
    exec::Scheduler(dispatch, simulator).run_all();
    run.stalled = run.stalled || simulator.has_stalled();
  };
  try {
    exec::for_each_dispatch(run.finished, exec::Purpose::values, options_, simulate);
  } catch (const Unsupported&) {
    run.stalled = true;  // the errors have reached the size of an indirect dispatch
  }
  return run;
}

void Simulation::prepare(std::span<const Driver> drivers) {
  std::vector<std::pair<Driver, Run>> made;
  for (const Driver& driver : drivers) {
    if (std::ranges::count(kept_, driver, &std::pair<Driver, Run>::first) == 0) made.emplace_back(driver, Run{});
  }
  base::for_each_index(made.size(), options_.threads, [&](std::size_t i) { made[i].second = make_run(made[i].first); });
  std::ranges::move(made, std::back_inserter(kept_));
}

const Run& Simulation::run(const Driver& driver) {
  const auto found = std::ranges::find(kept_, driver, &std::pair<Driver, Run>::first);
  return found != kept_.end() ? found->second : kept_.emplace_back(driver, make_run(driver)).second;
}

}  // namespace glparity::simulated
