#include "harness/analysis/ranges/slices.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "harness/analysis/ranges/range_domain.hpp"
#include "harness/analysis/zeroed_array.hpp"
#include "harness/base/parallel.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::ranges {
namespace {

/// A slice's number must fit a byte.
constexpr std::uint64_t most_slices = 255;

/// Setting a slice up takes as long as a few batches without a loop.
std::uint64_t slice_count(const exec::CpuDispatch& dispatch) {
  return std::min(dispatch.batch_count() / (dispatch.program->has_loop() ? 2 : 32), most_slices);
}

/// Whether all accesses to a memory step by multiples of four words. One invocation then mostly has all four.
bool has_wide_elements(const exec::CpuDispatch& dispatch, std::size_t memory) {
  const ir::Code& code = dispatch.program->code;
  const auto steps_narrowly = [&](const ir::Instruction& instruction) {
    const ir::Address* const address = instruction.address();
    if (address == nullptr || code.spaces[address->space].kind != ir::Space::Kind::resource) return false;
    return dispatch.launch.bindings[code.spaces[address->space].resource].memory == memory &&
           (address->stride == 0 || address->stride % (4 * exec::word_bytes) != 0);
  };
  return std::ranges::none_of(
      code.blocks, [&](const ir::Block& block) { return std::ranges::any_of(block.instructions, steps_narrowly); });
}

}  // namespace

bool suits_slices(const exec::CpuDispatch& dispatch) {
  const ir::Code& code = dispatch.program->code;
  const auto is_global_atomic = [&code](const ir::Instruction& instruction) {
    return instruction.is<ir::AtomicUpdate>() &&
           code.spaces[instruction.address()->space].kind == ir::Space::Kind::resource;
  };
  const auto has_one = [&](const ir::Block& block) {
    return std::ranges::any_of(block.instructions, is_global_atomic);
  };
  return slice_count(dispatch) > 1 && !dispatch.program->is_interleaved && std::ranges::none_of(code.blocks, has_one);
}

void run_in_slices(const exec::CpuDispatch& dispatch, RangeState& state, unsigned threads) {
  std::vector<Owners> owners(state.job.memories.size());
  std::vector<analysis::ZeroedArray<std::uint8_t>> cells(owners.size());
  const runtime::Launch& launch = dispatch.launch;
  for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
    const std::optional<std::size_t> memory = launch.bindings[i].memory;
    if (!memory || !launch.module->resources[i].written) continue;
    const int shift = has_wide_elements(dispatch, *memory) ? 4 : 2;
    cells[*memory] = analysis::ZeroedArray<std::uint8_t>((dispatch.resources[i].bytes() >> shift) + 1);
    owners[*memory] = {cells[*memory].data(), shift};
  }
  state.first_origin(dispatch);  // from here on, that only reads
  const std::uint64_t count = slice_count(dispatch);
  std::vector<Observations> seen(count, state.seen);
  base::for_each_index(count, threads, [&](std::size_t index) {
    const Slice slice{static_cast<std::uint8_t>(index + 1), owners};
    const std::uint64_t first = dispatch.batch_count() * index / count;
    const std::uint64_t end = dispatch.batch_count() * (index + 1) / count;
    seen[index].skip_epochs(first);
    RangeDomain domain(dispatch, state, seen[index], &slice);
    exec::Scheduler scheduler(dispatch, domain);
    for (std::uint64_t batch = first; batch < end; ++batch) scheduler.run_batch(batch);
  });
  for (const Observations& of_slice : seen) state.seen.append(of_slice);
}

}  // namespace glparity::ranges
