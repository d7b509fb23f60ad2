#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/exec/program.hpp"
#include "harness/exec/storage.hpp"

namespace glparity::exec {

using Axes = std::array<std::uint32_t, 3>;

/// Whole work groups that run together. Their invocations are its lanes, group after group.
struct Batch {
  std::uint64_t first_group = 0;
  std::uint64_t first_invocation = 0;
  std::uint32_t lanes = 0;

  [[nodiscard]] std::uint64_t invocation(std::uint32_t lane) const { return first_invocation + lane; }
};

/// A launch made ready for the CPU: what all threads share. The work groups are cut into batches of whole groups.
struct CpuDispatch {
  /// Throws Unsupported. `job` and `step` must outlive it; `granules` are those of the job.
  CpuDispatch(const runtime::Job& job, std::span<const std::uint32_t> granules, const runtime::Launch& step,
              Purpose purpose, const CpuOptions& options);

  [[nodiscard]] std::uint64_t batch_count() const { return (group_count + batch_groups - 1) / batch_groups; }
  [[nodiscard]] Batch batch(std::uint64_t index) const;
  /// The memory behind a space that is a resource.
  [[nodiscard]] std::size_t memory_of(std::uint32_t space) const;

  [[nodiscard]] Axes group_id(std::uint64_t group) const;
  [[nodiscard]] Axes local_id(std::uint32_t local_index) const;
  /// Invocations are numbered group after group.
  [[nodiscard]] Axes global_id(std::uint64_t invocation) const;
  /// "blur.comp:14"
  [[nodiscard]] std::string place_of(std::uint32_t site) const;

  const runtime::Launch& launch;
  std::shared_ptr<const Program> program;
  Axes groups;
  Axes local_size;
  std::uint64_t group_count;
  std::uint32_t group_lanes;
  std::uint32_t batch_groups;
  std::uint32_t batch_lanes;  ///< rounded up to whole chunks
  std::uint64_t loop_budget;
  std::uint32_t subgroup_size;  ///< also if the kernel does not depend on it
  std::uint32_t schedule;
  std::vector<Storage> resources;  ///< empty if unbound
};

/// Goes through the steps of a job: calls `run` for each launch, and carries out each transfer and then tells `copied`.
void for_each_dispatch(const runtime::Job& job, Purpose purpose, const CpuOptions& options,
                       const std::function<void(const CpuDispatch&)>& run,
                       const std::function<void(const runtime::Transfer&)>& copied = {});

}  // namespace glparity::exec
