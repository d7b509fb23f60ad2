#include "harness/analysis/slices.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "harness/analysis/zeroed_array.hpp"
#include "harness/base/parallel.hpp"

namespace glparity::analysis {
namespace {

/// A slice's number must fit a byte.
constexpr std::uint64_t most_slices = 255;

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

void Owners::claim(std::uint32_t eight, std::uint64_t bytes, std::uint8_t slice) const {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const std::atomic_ref cells(by_eight_cells[eight]);
  const std::uint64_t own = bytes & (slice * ones);
  for (std::uint64_t before = cells.load(std::memory_order_relaxed); (before & bytes) != own;) {
    const std::uint64_t taken = (((((before & (0x7f * ones)) + (0x7f * ones)) | before) >> 7) & ones) * 0xff;
    if (((before ^ own) & taken & bytes) != 0) throw SlicesMeet();
    if (cells.compare_exchange_weak(before, before | own, std::memory_order_relaxed)) return;
  }
}

void Slice::claim(std::uint32_t space, const exec::MemoryAccess& access, std::span<const exec::Touch> touches) const {
  if (!contests(space) || touches.empty()) return;
  // All before the caller writes, as each claim waits for all earlier writes of the processor.
  const auto claim_all = [touches, own = owners[space], slice = number()](auto address_of) {
    std::uint32_t eight = own.eight_of(address_of(touches.front()));
    std::uint64_t bytes = 0;
    for (const exec::Touch touch : touches) {
      const std::uint32_t address = address_of(touch);
      if (own.eight_of(address) != eight)
        own.claim(std::exchange(eight, own.eight_of(address)), std::exchange(bytes, 0), slice);
      bytes |= own.byte_of(address);
    }
    own.claim(eight, bytes, slice);
  };
  const int shift = access.storage.granule_shift;
  claim_all([shift](exec::Touch touch) { return touch.word << shift; });
  if (size_of(access.type) == 8)
    claim_all([&](exec::Touch touch) {
      return std::min(access.location(touch.word << shift).last(), access.storage.bytes());
    });
}

std::size_t slice_count(const exec::CpuDispatch& dispatch) {
  // Setting a slice up takes as long as a few batches without a loop.
  return std::min(dispatch.batch_count() / (dispatch.program->has_loop() ? 2 : 32), most_slices);
}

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

void for_each_slice(const exec::CpuDispatch& dispatch, unsigned threads, const std::function<void(const Slice&)>& run,
                    const std::function<void()>& pause) {
  const runtime::Launch& launch = dispatch.launch;
  std::map<std::size_t, std::pair<ZeroedArray<std::uint64_t>, int>> cells;  // by memory, with their shift
  for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
    const std::optional<std::size_t> memory = launch.bindings[i].memory;
    if (!memory || !launch.module->resources[i].written) continue;
    const int shift = has_wide_elements(dispatch, *memory) ? 4 : 2;
    cells[*memory] = {ZeroedArray<std::uint64_t>((dispatch.resources[i].bytes() >> shift >> 3) + 1), shift};
  }
  std::vector<Owners> owners;
  for (const ir::Space& space : dispatch.program->code.spaces) {
    const std::optional<std::size_t> memory =
        space.kind == ir::Space::Kind::resource ? launch.bindings[space.resource].memory : std::nullopt;
    const auto found = memory ? cells.find(*memory) : cells.end();
    owners.push_back(found == cells.end() ? Owners{} : Owners{found->second.first.data(), found->second.second});
  }
  const std::size_t count = slice_count(dispatch);
  const std::uint64_t batches = dispatch.batch_count();
  // A quarter at a time, if that still keeps many cores busy.
  const std::size_t at_once = pause ? std::max<std::size_t>((count + 3) / 4, 16) : count;
  for (std::size_t first = 0; first < count; first += at_once) {
    if (first != 0) pause();
    base::for_each_index(std::min(at_once, count - first), threads, [&](std::size_t i) {
      const std::size_t index = first + i;
      run({index, batches * index / count, batches * (index + 1) / count, owners});
    });
  }
}

}  // namespace glparity::analysis
