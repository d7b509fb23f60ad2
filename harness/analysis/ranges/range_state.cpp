#include "harness/analysis/ranges/range_state.hpp"

#include <algorithm>

namespace glparity::ranges {

using exec::CpuDispatch;

RangeState::RangeState(const runtime::Job& initial, Inputs taken) : job(initial.clone()), inputs(taken) {
  const auto palette = std::make_shared<NearPalette>();
  const std::vector<std::uint32_t> granules = job.granules();
  for (const auto& memory : job.memories) {
    Shadow& shadow = shadows.emplace_back(memory->size(), memory->has_contents(), palette, granules[shadows.size()]);
    if (inputs == Inputs::as_stored) continue;
    for (const auto [offset, other] : memory->roundings()) {
      const auto stored = numeric::Number::load(numeric::Scalar::f32, &memory->read()[offset]).as<float>();
      references::Range range = references::fresh(std::min(stored, other), std::max(stored, other));
      references::allow_flush(range, std::numeric_limits<float>::min());
      shadow.store({offset, exec::word_bytes, numeric::Scalar::f32}, range, Allowed::Written::no, 1, true);
    }
  }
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

}  // namespace glparity::ranges
