#include "harness/analysis/ranges/range_state.hpp"

#include <algorithm>

namespace glparity::ranges {

using analysis::Finding;
using exec::CpuDispatch;

RangeState::RangeState(const runtime::Job& initial, std::span<const Finding> findings) : job(initial.clone()) {
  for (const auto& memory : job.memories) shadows.emplace_back(memory->size(), memory->has_contents());
  std::ranges::copy_if(findings, std::back_inserter(races_),
                       [](const Finding& f) { return f.kind == analysis::FindingKind::race; });
}

void RangeState::run(const exec::CpuOptions& options, const std::function<void(const CpuDispatch&)>& run) {
  exec::for_each_dispatch(job, exec::Purpose::ranges, options, run, [this](const runtime::Transfer& transfer) {
    shadows[transfer.to].copy(transfer.to_offset, shadows[transfer.from], transfer.from_offset, transfer.size);
  });
}

std::uint32_t RangeState::first_origin(const CpuDispatch& dispatch) {
  const auto known = std::ranges::find(kernels_, dispatch.program, &Kernel::program);
  if (known != kernels_.end()) return known->first_origin;
  const std::size_t first =
      kernels_.empty() ? 1 : kernels_.back().first_origin + kernels_.back().program->code.sites.size();
  kernels_.push_back({dispatch.program, dispatch.launch.module.get(), static_cast<std::uint32_t>(first)});
  return kernels_.back().first_origin;
}

RangeState::Origin RangeState::origin(std::uint32_t number) const {
  const Kernel& kernel = *std::prev(std::ranges::upper_bound(kernels_, number, {}, &Kernel::first_origin));
  return {kernel.module, &kernel.program->code.sites.at(number - kernel.first_origin)};
}

bool RangeState::has_race(const CpuDispatch& dispatch, const ir::Site& site) const {
  return std::ranges::any_of(races_, [&](const Finding& race) {
    return race.line == site.line && race.builtin == site.subject.name &&
           race.file == dispatch.launch.module->source.files[site.file].path.string();
  });
}

}  // namespace glparity::ranges
