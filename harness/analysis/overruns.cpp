#include "harness/analysis/overruns.hpp"

#include <algorithm>
#include <functional>
#include <string_view>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/watched_run.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/mix.hpp"
#include "harness/base/recent_cache.hpp"

namespace glparity::analysis {
namespace {

/// A sixteenth of the usual one, so that an endless loop is not waited for twice.
constexpr std::uint64_t measuring_loop_budget = exec::CpuOptions{}.loop_budget / 16;

class OverrunWatcher final : public Watcher {
 public:
  const std::vector<bool>& begin(const exec::CpuDispatch& dispatch) override {
    const ir::Code& code = dispatch.program->code;
    is_measure_.assign(code.values.size(), false);
    for (const ir::Block& block : code.blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        const auto* const bounds = instruction.get_if<ir::InBounds>();
        if (bounds != nullptr && bounds->spaces > 0) is_measure_[instruction.result] = true;
      }
    }
    return is_measure_;
  }

  void see(const exec::Machine& machine, const exec::Operation& operation, exec::Chunks lanes) override {
    machine.partition(operation.result, lanes, inside_);
    const exec::Register& indices = machine.registers()[operation.operands[0]];
    std::int32_t furthest = -1;
    std::uint32_t its_lane = 0;
    exec::for_each_lane(inside_.no, [&](std::uint32_t lane) {
      if (indices.at<std::int32_t>(lane) > furthest)
        std::tie(furthest, its_lane) = std::pair(indices.at<std::int32_t>(lane), lane);
    });
    if (furthest < 0) return;
    const ir::InBounds& bounds = *operation.instruction->get_if<ir::InBounds>();
    for (std::uint32_t space = bounds.first_space; space < bounds.first_space + bounds.spaces; ++space)
      note(machine, operation, its_lane, machine.dispatch().memory_of(space), bounds.axis);
  }

  std::vector<Overrun> overruns;

 private:
  void note(const exec::Machine& machine, const exec::Operation& operation, std::uint32_t lane, std::size_t memory,
            std::uint32_t axis) {
    Overrun overrun{memory, axis, machine.operand(operation, 0, lane).bits, machine.operand(operation, 1, lane).bits};
    auto known = std::ranges::find_if(
        overruns, [&](const Overrun& other) { return other.memory == memory && other.axis == axis; });
    // Blocks that share a buffer count in elements of their own.
    if (known != overruns.end() && (known->index + 1) * overrun.length >= (overrun.index + 1) * known->length) return;
    const exec::CpuDispatch& dispatch = machine.dispatch();
    const ir::Site& site = machine.program().site_of(operation);
    const std::uint64_t invocation = machine.batch().invocation(lane);
    overrun.place = finding_at(FindingKind::out_of_bounds, *dispatch.launch.module, site);
    overrun.place.message = invocation_name(dispatch, invocation);
    overrun.place.invocation = dispatch.global_id(invocation);
    (known != overruns.end() ? *known : overruns.emplace_back()) = std::move(overrun);
  }

  std::vector<bool> is_measure_;
  exec::Partition inside_;
};

std::uint64_t hash_of(const runtime::Job& job, std::uint32_t subgroup_size) {
  const auto& launch = std::get<runtime::Launch>(job.steps.front());
  std::uint64_t hash = launch.module->fingerprint;
  const auto add = [&hash](std::uint64_t more) { hash = base::mix(hash + more + 1); };
  add(launch.module->uses_subgroups ? subgroup_size : 0);
  for (const shader::SourceFile& file : launch.module->source.files) add(hash_value(file.path));
  std::ranges::for_each(launch.groups, add);
  for (const runtime::Binding& binding : launch.bindings) std::ranges::for_each(binding.image.shape.extent, add);
  for (const auto& memory : job.memories)
    add(std::hash<std::string_view>()({reinterpret_cast<const char*>(memory->read().data()), memory->size()}));
  return hash;
}

}  // namespace

std::vector<Overrun> find_overruns(const runtime::Job& job, const shader::Limits& limits) {
  const auto& launch = std::get<runtime::Launch>(job.steps.front());
  const auto is_image = [](const runtime::Binding& binding) { return binding.image.shape.format != nullptr; };
  exec::CpuOptions options{.loop_budget = measuring_loop_budget};
  options.measures_images = std::ranges::any_of(launch.bindings, is_image);
  if (launch.module->uses_subgroups) options.subgroup_size = limits.subgroup_size;
  // Each backend asks again.
  static base::RecentCache<std::uint64_t, std::vector<Overrun>> cache(32);
  return cache.get(hash_of(job, options.subgroup_size), [&] {
    OverrunWatcher watcher;
    try {
      run_watched(job, options, watcher);
    } catch (const LimitExceeded&) {  // NOLINT(bugprone-empty-catch): the checked run reports it
    } catch (const Unsupported&) {    // NOLINT(bugprone-empty-catch): likewise
    }
    return std::move(watcher.overruns);
  });
}

}  // namespace glparity::analysis
