#include "harness/analysis/findings/race_detector.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace glparity::findings {

using ir::Instruction;
using ir::Space;

namespace {

bool is_compare_exchange(const Instruction& instruction) {
  const auto* const update = instruction.get_if<ir::AtomicUpdate>();
  return update != nullptr && update->atomic == ir::Atomic::compare_exchange;
}

std::string_view verb_of(const Instruction& instruction) {
  return instruction.is<ir::Load>() ? "reads it" : instruction.is<ir::Store>() ? "writes it" : "changes it atomically";
}

}  // namespace

RaceDetector::RaceDetector(const exec::CpuDispatch& dispatch, analysis::FindingLog& log)
    : dispatch_(dispatch), code_(dispatch.program->code), log_(log), histories_(code_.spaces.size()) {
  std::map<std::uint32_t, HistoryStorage*> storage_of;
  for (const ir::Block& block : code_.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.address() == nullptr) continue;
      const std::uint32_t number = instruction.address()->space;
      const Space& space = code_.spaces[number];
      const bool is_shared = space.kind == Space::Kind::shared;
      if (!is_shared && space.kind != Space::Kind::resource) continue;
      HistoryStorage& storage = storage_[is_shared ? ~std::size_t{number} : dispatch.memory_of(number)];
      storage_of[number] = &storage;
      storage.words = is_shared ? space.type.size / exec::word_bytes * dispatch.batch_groups
                                : dispatch.resources[space.resource].size();
      storage.is_shared = is_shared;
      (instruction.is<ir::Store>()  ? storage.is_written
       : instruction.is<ir::Load>() ? storage.is_read
                                    : storage.has_atomics) = true;
    }
  }
  for (auto& [key, storage] : storage_) {
    if (!storage.is_written && !(storage.has_atomics && storage.is_read)) continue;
    storage.writes = analysis::ZeroedArray<Access>(storage.words);
    if (storage.is_read || storage.has_atomics)
      storage.reads = analysis::ZeroedArray<std::array<Access, 2>>(storage.words);
  }
  for (const auto& [space, storage] : storage_of) {
    histories_[space] = {storage->writes.data(), storage->reads.data(), storage->has_atomics && storage->is_read};
  }
  for (std::uint32_t lane = 0; lane < dispatch.batch_lanes; ++lane) group_of_.push_back(lane / dispatch.group_lanes);
}

void RaceDetector::begin_batch(const exec::Batch& batch) {
  first_group_ = batch.first_group;
  first_who_ = static_cast<std::uint32_t>(batch.first_invocation + 1);
  lanes_ = batch.lanes;
  time_ = 0;
  groups_.assign(dispatch_.batch_groups, {});
  subgroup_barriers_.assign(dispatch_.batch_lanes, 0);
  for (auto& [key, storage] : storage_) {
    if (storage.is_shared && storage.writes.data() != nullptr)
      std::fill_n(storage.writes.data(), storage.words, Access{});
    if (storage.is_shared && storage.reads.data() != nullptr) {
      std::fill_n(storage.reads.data(), storage.words, std::array<Access, 2>{});
    }
  }
}

void RaceDetector::synchronize(const Instruction& instruction, exec::Chunks lanes) {
  ++time_;
  const auto* const fence = instruction.get_if<ir::Fence>();
  if (instruction.is<ir::SubgroupBarrier>()) {
    exec::for_each_lane(lanes, [this](std::uint32_t lane) { subgroup_barriers_[lane] = time_; });
    return;
  }
  exec::for_each_group(lanes, dispatch_.group_lanes, [&](std::uint32_t index, std::uint32_t /*count*/) {
    Group& group = groups_[index];
    if (instruction.is<ir::Barrier>()) {
      group.barrier = time_;
      group.barrier_site = instruction.site;
    }
    for (std::size_t i = 0; i < group.fences.size(); ++i) {
      if (fence != nullptr && ((fence->memories >> i) & 1) != 0) group.fences[i] = time_;
    }
  });
}

void RaceDetector::begin_access(const Instruction& instruction, exec::Chunks lanes) {
  const std::uint32_t space = instruction.address()->space;
  const bool is_shared = code_.spaces[space].kind == Space::Kind::shared;
  if (instruction.is<ir::AtomicUpdate>() && !is_shared) {
    exec::for_each_group(lanes, dispatch_.group_lanes, [this](std::uint32_t index, std::uint32_t /*count*/) {
      Group& group = groups_[index];
      group.has_acquired = true;
      const std::uint32_t fence = std::max(group.fences[1], group.fences[2]);
      if (fence != 0) releases_[first_group_ + index] = fence;
    });
  }
  if (!watches(space)) return;
  instruction_ = &instruction;
  history_ = &histories_[space];
  barrier_suffices_ = is_shared && dispatch_.launch.module->source.language != shader::Language{true, 310};
  const auto [known, is_new] = known_moments_.try_emplace({&instruction, time_}, moments_.size());
  if (is_new) moments_.push_back({&instruction, time_});
  moment_ = known->second;
}

/// A plain read that only seeds a compare-and-swap loop is the usual way to write one.
bool RaceDetector::conflicts(const Instruction& earlier) const {
  if (instruction_->is<ir::Store>()) return true;
  return instruction_->is<ir::Load>() != earlier.is<ir::Load>() && !is_compare_exchange(earlier) &&
         !is_compare_exchange(*instruction_);
}

bool RaceDetector::in_one_subgroup(std::uint32_t a, std::uint32_t b) const {
  return a % dispatch_.group_lanes / code_.subgroup_size == b % dispatch_.group_lanes / code_.subgroup_size;
}

std::size_t RaceDetector::fence_index(std::uint32_t space) const {
  if (code_.spaces[space].kind == Space::Kind::shared) return 0;
  return dispatch_.launch.module->resources[code_.spaces[space].resource].kind == shader::Resource::Kind::image ? 2 : 1;
}

void RaceDetector::examine(Access earlier, std::uint32_t lane, std::uint32_t address) {
  const Moment& moment = moments_[earlier.moment];
  const std::uint64_t other_group = (earlier.who - 1) / dispatch_.group_lanes;
  const Group& group = groups_[group_of_[lane]];
  const bool is_coherent = code_.spaces[instruction_->address()->space].coherent;
  if (other_group != first_group_ + group_of_[lane]) {
    const auto release = releases_.find(other_group);
    const bool handed_over = group.has_acquired && release != releases_.end() && moment.time < release->second;
    if (!handed_over || !is_coherent) report(earlier, lane, address, "; nothing orders two work groups");
    return;
  }
  if (!is_before(earlier, lane)) return report(earlier, lane, address, "");
  if (!moment.instruction->is<ir::Store>()) return;  // only a plain write has to be made visible

  const std::size_t kind = fence_index(instruction_->address()->space);
  const bool is_fenced = moment.time < group.fences.at(kind);
  if (kind != 0 && !(is_fenced && is_coherent)) {
    report(earlier, lane, address,
           kind == 1 ? "; besides barrier() it takes `coherent` and memoryBarrierBuffer()"
                     : "; besides barrier() it takes `coherent` and memoryBarrierImage()");
  } else if (!is_fenced) {
    log_.add(analysis::FindingKind::portability, dispatch_, group.barrier_site, first_who_ + lane - 1,
             [] { return "in GLSL ES 3.10 barrier() alone orders no memory; write memoryBarrierShared(); before it"; });
  }
}

void RaceDetector::report(Access earlier, std::uint32_t lane, std::uint32_t address, std::string_view advice) {
  const std::uint64_t invocation = (first_group_ * dispatch_.group_lanes) + lane;
  log_.add(analysis::FindingKind::race, dispatch_, instruction_->site, invocation, [&] {
    const Space& space = code_.spaces[instruction_->address()->space];
    const bool is_shared = space.kind == Space::Kind::shared;
    const Instruction& other = *moments_[earlier.moment].instruction;
    const ir::Site& here = code_.sites[instruction_->site];
    const ir::Site& there = code_.sites[other.site];
    return fmt::format("race on {}{}: {} {} while {} {} ({}){}", is_shared ? "shared " : "",
                       analysis::element_name(space, is_shared ? address % space.type.size : address),
                       analysis::invocation_name(dispatch_, invocation), verb_of(*instruction_),
                       analysis::invocation_name(dispatch_, earlier.who - 1), verb_of(other),
                       here.file == there.file ? fmt::format("line {}", there.line) : dispatch_.place_of(other.site),
                       advice);
  });
}

}  // namespace glparity::findings
