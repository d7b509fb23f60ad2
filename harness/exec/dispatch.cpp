#include "harness/exec/dispatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/base/errors.hpp"

namespace glparity::exec {

using ir::Space;
using runtime::Job;
using runtime::Launch;
using runtime::Transfer;
using shader::Limits;

namespace {

Axes groups_of(const Job& job, const Launch& launch) {
  Axes groups = launch.groups;
  if (launch.indirect) {
    const std::span<const std::byte> bytes = job.memories[launch.indirect->memory]->read();
    if (launch.indirect->offset + sizeof groups > bytes.size()) {
      throw InputError("an indirect dispatch needs three uints at its offset, and the buffer ends before that");
    }
    std::memcpy(groups.data(), &bytes[launch.indirect->offset], sizeof groups);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (groups[axis] <= Limits{}.group_count[axis]) continue;
    throw Unsupported(fmt::format("the dispatch needs {} groups and GL_MAX_COMPUTE_WORK_GROUP_COUNT[{}] is {}",
                                  groups[axis], axis, Limits{}.group_count[axis]));
  }
  return groups;
}

std::uint32_t lanes_of(const Axes& size) {
  const double lanes = double(size[0]) * size[1] * size[2];
  if (lanes < 1 || lanes > Limits{}.group_invocations) {
    throw Unsupported(
        fmt::format("a work group has {} invocations, and cpu runs 1 to {}", lanes, Limits{}.group_invocations));
  }
  return static_cast<std::uint32_t>(lanes);
}

/// As many groups as keep the registers and the memory of a batch in the nearest caches.
std::uint32_t groups_per_batch(const Program& program, std::uint32_t group_lanes, Purpose purpose) {
  const std::uint64_t cache_bytes =
      purpose == Purpose::ranges ? 24 << 10 : 64 << 10;  // a range is twenty times a value
  constexpr std::uint64_t most_bytes = 16 << 20;
  std::uint64_t register_bytes = 4;
  for (const Program::RegisterInfo& info : program.registers)
    register_bytes += info.constant == ir::no_value ? info.width : 0;
  std::uint64_t group_bytes = 1;
  for (const Space& space : program.code.spaces) {
    if (space.kind == Space::Kind::shared) group_bytes += space.type.size;
    if (space.kind == Space::Kind::local) group_bytes += space.type.size * group_lanes;
  }
  if (group_bytes > 64 * most_bytes) {
    throw Unsupported(fmt::format("the arrays of one work group take {} bytes; the limit of cpu is {}", group_bytes,
                                  64 * most_bytes));
  }
  if (program.is_interleaved) return 1;
  const std::uint64_t lanes = std::clamp<std::uint64_t>(std::bit_floor(cache_bytes / register_bytes), 256, 1024);
  return static_cast<std::uint32_t>(
      std::max<std::uint64_t>(std::min(lanes / group_lanes, most_bytes / group_bytes), 1));
}

}  // namespace

CpuDispatch::CpuDispatch(const Job& job, std::span<const std::uint32_t> granules, const Launch& step, Purpose purpose,
                         const CpuOptions& options)
    : launch(step),
      program(program_for(step, purpose, options)),
      groups(groups_of(job, step)),
      local_size(step.local_size.value_or(step.module->local_size)),
      group_count(std::uint64_t{groups[0]} * groups[1] * groups[2]),
      group_lanes(lanes_of(local_size)),
      batch_groups(static_cast<std::uint32_t>(
          std::clamp<std::uint64_t>(group_count, 1, groups_per_batch(*program, group_lanes, purpose)))),
      batch_lanes(((batch_groups * group_lanes) + chunk_lanes - 1) / chunk_lanes * chunk_lanes),
      loop_budget(options.loop_budget),
      subgroup_size(options.subgroup_size == 0 ? Limits{}.subgroup_size : options.subgroup_size),
      schedule(options.schedule) {
  for (std::size_t i = 0; i < step.bindings.size(); ++i) {
    Storage& storage = resources.emplace_back();
    if (!step.bindings[i].memory) continue;
    runtime::Memory& memory = *job.memories[*step.bindings[i].memory];
    const std::span<const std::byte> bytes = step.module->resources[i].written ? memory.write() : memory.read();
    storage = Storage::of(bytes);
    storage.granule_shift = static_cast<std::uint8_t>(std::countr_zero(granules[*step.bindings[i].memory]));
  }
}

void for_each_dispatch(const Job& job, Purpose purpose, const CpuOptions& options,
                       const std::function<void(const CpuDispatch&)>& run,
                       const std::function<void(const Transfer&)>& copied) {
  const std::vector<std::uint32_t> granules = job.granules();
  for (const runtime::Step& step : job.steps) {
    if (const auto* launch = std::get_if<Launch>(&step)) {
      run(CpuDispatch(job, granules, *launch, purpose, options));
    } else {
      runtime::run_transfer(job, std::get<Transfer>(step));
      if (copied) copied(std::get<Transfer>(step));
    }
  }
}

Batch CpuDispatch::batch(std::uint64_t index) const {
  const std::uint64_t first = index * batch_groups;
  const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(batch_groups, group_count - first));
  return {first, first * group_lanes, count * group_lanes};
}

std::size_t CpuDispatch::memory_of(std::uint32_t space) const {
  return launch.bindings[program->code.spaces[space].resource].memory.value();
}

Axes CpuDispatch::group_id(std::uint64_t group) const {
  return {static_cast<std::uint32_t>(group % groups[0]), static_cast<std::uint32_t>(group / groups[0] % groups[1]),
          static_cast<std::uint32_t>(group / groups[0] / groups[1])};
}

Axes CpuDispatch::local_id(std::uint32_t local_index) const {
  return {local_index % local_size[0], local_index / local_size[0] % local_size[1],
          local_index / local_size[0] / local_size[1]};
}

Axes CpuDispatch::global_id(std::uint64_t invocation) const {
  Axes id = local_id(static_cast<std::uint32_t>(invocation % group_lanes));
  const Axes group = group_id(invocation / group_lanes);
  for (std::size_t axis = 0; axis < 3; ++axis) id[axis] += group[axis] * local_size[axis];
  return id;
}

std::string CpuDispatch::place_of(std::uint32_t site) const {
  const ir::Site& at = program->code.sites[site];
  const std::string file = launch.module->source.files[at.file].path.string();
  return at.line > 0 ? fmt::format("{}:{}", file, at.line) : file;
}

}  // namespace glparity::exec
