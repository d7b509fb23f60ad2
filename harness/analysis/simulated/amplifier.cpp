#include "harness/analysis/simulated/amplifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/simulated/code_writer.hpp"
#include "harness/analysis/simulated/simulator.hpp"
#include "harness/exec/scheduler.hpp"
#include "references/range.hpp"
#include "references/semantics.hpp"

namespace glparity::simulated {

using analysis::Finding;
using exec::Chunks;
using exec::CpuDispatch;
using exec::Operation;

namespace {

/// With the margin, and the largest of several runs, a spread is then about 1/16 of its value wide.
constexpr double large_drift = 1.0 / 256;
constexpr double least_jump = 8;
/// Of each dispatch.
constexpr std::uint64_t watched_batches = 4;

/// How far a value is from `cpu`'s, and that over the size of the value; both summed over some lanes, so that one near
/// 0 does not stand out.
struct Drift {
  double apart = 0;
  double share = 0;
  const Finding* origin = nullptr;  ///< where most of it became large, if it has been
};

template <class T>
Drift drift_between(const T* own, const T* other, unsigned lanes) {
  if (std::equal(own, own + exec::chunk_lanes, other)) return {};
  // Four sums, so that no addition waits for the one before.
  std::array<double, 4> apart{};
  std::array<double, 4> size{};
  for (std::size_t lane = 0; lane < exec::chunk_lanes; ++lane) {
    const auto x = static_cast<double>(own[lane]);
    if (((lanes >> lane) & 1) == 0 || !std::isfinite(x)) continue;
    apart[lane % 4] += std::fabs(x - static_cast<double>(other[lane]));
    size[lane % 4] += std::fabs(x);
  }
  const double all = (apart[0] + apart[1]) + (apart[2] + apart[3]);
  if (std::isnan(all)) return {references::infinity, references::infinity};
  return {all, all == 0 ? 0 : all / ((size[0] + size[1]) + (size[2] + size[3]))};
}

/// What outlasts a dispatch.
struct Trail {
  std::map<std::pair<std::uint64_t, std::uint32_t>, Finding> origins;  ///< by module and site
  std::map<std::size_t, const Finding*> in_memory;
  const Finding* parting = nullptr;  ///< the first branch that the two runs take differently

  template <class Describe>
  const Finding* origin_at(const CpuDispatch& dispatch, std::uint32_t site, Describe describe) {
    const auto [found, is_new] = origins.try_emplace({dispatch.launch.module->fingerprint, site});
    if (is_new) {
      found->second = analysis::finding_at(analysis::FindingKind::unstable, *dispatch.launch.module,
                                           dispatch.program->code.sites[site]);
      found->second.message = describe(found->second.builtin.empty() ? "this line" : "`" + found->second.builtin + "`");
    }
    return &found->second;
  }
};

/// Runs one program with and without its errors. Both take the branches of the run without.
class Lockstep final : public exec::Domain {
 public:
  Lockstep(const CpuDispatch& clean, const CpuDispatch& noisy, const DriverProgram& program, Trail& trail)
      : dispatch_(clean),
        program_(program),
        clean_(clean),
        noisy_(noisy, &program),
        trail_(trail),
        drifts_(clean.program->registers.size()),
        in_space_(clean.program->code.spaces.size()) {}

  void begin_batch(const exec::Batch& batch) override {
    clean_.begin_batch(batch);
    noisy_.begin_batch(batch);
    const std::uint64_t stride = std::max<std::uint64_t>(dispatch_.batch_count() / watched_batches, 1);
    is_watched_ = batch.first_group / dispatch_.batch_groups % stride == stride / 2;
  }

  void run_block(std::uint32_t block, Chunks lanes) override {
    const Effect* effect = program_.effects[block].data();
    for (const Operation& operation : clean_.program().stages[block].operations) {
      clean_.execute(operation, lanes);
      noisy_.execute(operation, *effect++, lanes);
      if (is_watched_) watch(operation, lanes[lanes.size() / 2]);
    }
  }

  Branch branch(std::uint32_t block, Chunks lanes, exec::Partition& sides) override {
    const std::uint32_t condition = clean_.program().stages[block].condition;
    if (trail_.parting == nullptr && is_watched_) {
      int differing = 0;
      int all = 0;
      exec::for_each_lane(lanes, [&](std::uint32_t lane) {
        differing +=
            clean_.registers().is_true(condition, lane) != noisy_.machine().registers().is_true(condition, lane);
        ++all;
      });
      if (8 * differing >= all) {
        trail_.parting = trail_.origin_at(dispatch_, clean_.program().code.blocks[block].site, [](const std::string&) {
          return "a simulated driver takes this branch differently: the errors that GLSL allows decide its condition";
        });
      }
    }
    return clean_.branch(block, lanes, sides);
  }

  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, Chunks waiting) override {
    for (const exec::Assignment& move : clean_.program().stages[block].assignments.at(edge)) {
      if (waiting.empty() || drifts_[move.from].share > drifts_[move.to].share) drifts_[move.to] = drifts_[move.from];
    }
    clean_.take_edge(block, edge, lanes, waiting);
    noisy_.take_edge(block, edge, lanes, waiting);
  }

 private:
  const Finding*& origin_in(std::uint32_t space) {
    const bool is_resource = clean_.program().code.spaces[space].kind == ir::Space::Kind::resource;
    return is_resource ? trail_.in_memory[dispatch_.memory_of(space)] : in_space_[space];
  }

  [[nodiscard]] Drift drift_of(const Operation& operation, exec::Chunk chunk) const {
    const exec::Register& own = clean_.registers()[operation.result];
    const exec::Register& other = noisy_.machine().registers()[operation.result];
    return references::semantics::with_type(operation.instruction->type, [&]<class T>(T) {
      return drift_between(own.from<T>(chunk.first), other.from<T>(chunk.first), chunk.bits);
    });
  }

  /// That of the operand which gives the result most of its error.
  [[nodiscard]] Drift leading_drift(const Operation& operation) const {
    const auto weight = [&](std::uint32_t operand) {
      return is_sum(*operation.instruction) ? drifts_[operand].apart : drifts_[operand].share;
    };
    return drifts_[std::ranges::max(operation.operands, {}, weight)];
  }

  void watch(const Operation& operation, exec::Chunk chunk) {
    const Drift before = leading_drift(operation);
    const bool is_load = operation.instruction->is<ir::Load>();
    if (operation.instruction->writes_memory() && before.origin != nullptr)
      origin_in(operation.address->space) = before.origin;
    if (!operation.has_result()) return;
    Drift& drift = drifts_[operation.result];
    drift = drift_of(operation, chunk);
    if (drift.share == 0) return;
    drift.origin = is_load && before.share <= large_drift ? origin_in(operation.address->space) : before.origin;
    // An error that was large once, and was then added to something larger, may creep back.
    const bool has_jumped = before.share <= large_drift && drift.share > least_jump * before.share && !is_load;
    if (drift.share <= large_drift || (drift.origin != nullptr && !has_jumped)) return;
    drift.origin = trail_.origin_at(dispatch_, operation.instruction->site, [&](const std::string& name) {
      const auto* const compute = operation.instruction->get_if<ir::Compute>();
      const bool is_narrow = compute != nullptr && compute->precision != numeric::Precision::high;
      const std::string after =
          (std::isinf(drift.share) ? "is another value altogether" : fmt::format("by {:.2g}%", 100 * drift.share)) +
          (is_narrow ? "; mediump is too coarse here, so use highp" : "");
      return before.share == 0
                 ? fmt::format("{} makes the error: on a simulated driver its operands are exact, and its result {}{}",
                               name, std::isinf(drift.share) ? "" : "is off ", after)
                 : fmt::format(
                       "{} amplifies the error: on a simulated driver its operands are off by {:.2g}%, and its result "
                       "{}",
                       name, 100 * before.share, after);
    });
  }

  const CpuDispatch& dispatch_;
  const DriverProgram& program_;
  exec::Machine clean_;
  Simulator noisy_;
  Trail& trail_;
  bool is_watched_ = false;
  std::vector<Drift> drifts_;  ///< by register
  std::vector<const Finding*> in_space_;
};

}  // namespace

std::optional<Finding> find_amplifier(const Simulation& simulation, std::size_t memory) {
  // Its program is the kernel as written, so that without the errors it takes `cpu`'s branches.
  const Driver driver{.seed = 5,
                      .freedoms = {Freedom::builtins, Freedom::filtering, Freedom::rounding, Freedom::mediump}};
  const runtime::Job clean = simulation.job().clone();
  const runtime::Job noisy = simulation.job().clone();
  const exec::CpuOptions& options = simulation.options();
  Trail trail;
  exec::for_each_dispatch(
      clean, exec::Purpose::values, options,
      [&](const CpuDispatch& plain) {
        const std::shared_ptr<const DriverProgram> program = program_on(driver, plain, options);
        CpuDispatch without = with_program(plain, *program);
        without.loop_budget = plain.loop_budget;
        CpuDispatch with = without;
        with.resources = CpuDispatch(noisy, noisy.granules(), plain.launch, exec::Purpose::values, options).resources;
        Lockstep lockstep(without, with, *program, trail);
        exec::Scheduler(without, lockstep).run_all();
      },
      [&](const runtime::Transfer& transfer) {
        runtime::run_transfer(noisy, transfer);
        if (trail.in_memory[transfer.from] != nullptr) trail.in_memory[transfer.to] = trail.in_memory[transfer.from];
      });
  const Finding* const origin = trail.in_memory[memory] != nullptr ? trail.in_memory[memory] : trail.parting;
  return origin == nullptr ? std::nullopt : std::optional(*origin);
}

}  // namespace glparity::simulated
