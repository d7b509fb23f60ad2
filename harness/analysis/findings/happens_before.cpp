#include "harness/analysis/findings/happens_before.hpp"

#include <algorithm>
#include <numeric>

namespace glparity::findings {

using exec::Chunks;
using ir::Scope;

std::vector<Channel> channels_of(const ir::Fence& fence) {
  std::vector<Channel> channels;
  if ((fence.memories & ir::fence_shared) != 0)
    channels.push_back({MemoryKind::shared, std::min(fence.scope, Scope::group)});
  if ((fence.memories & ir::fence_buffers) != 0) channels.push_back({MemoryKind::buffer, fence.scope});
  if ((fence.memories & ir::fence_images) != 0) channels.push_back({MemoryKind::image, fence.scope});
  return channels;
}

HappensBefore::HappensBefore(const exec::CpuDispatch& dispatch, const std::vector<Channel>& channels, bool hands_over)
    : dispatch_(dispatch),
      channels_(channels),
      hands_over_(hands_over),
      group_keys_(std::bit_ceil(std::uint64_t{dispatch.group_lanes} + VectorClock::run_length)),
      knowledge_(channels.size()),
      barrier_times_(dispatch.batch_groups) {
  settled_times_.fill(barrier_times_);
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const bool is_widened = channels[channel].scope == Scope::subgroup &&
                            channels[channel].kind != MemoryKind::shared && channel + 1 < channels.size() &&
                            channels[channel + 1].kind == channels[channel].kind;
    knowledge_[channel].has_common_time = !hands_over && !is_widened;
  }
}

void HappensBefore::begin_batch(const exec::Batch& batch) {
  batch_ = batch;
  time_ = 0;
  std::ranges::fill(barrier_times_, 0);
  for (std::vector<std::uint32_t>& times : settled_times_) std::ranges::fill(times, 0);
  for (Knowledge& knowledge : knowledge_) {
    knowledge.fence_times.assign(batch.lanes, 0);
    knowledge.clocks.assign(batch.lanes, {});
    knowledge.has_news = false;
    knowledge.common_time = 0;
  }
  subgroup_settled_times_ = {};
}

bool HappensBefore::is_all(Chunks lanes) const {
  std::uint32_t count = 0;
  for (const exec::Chunk chunk : lanes) count += static_cast<std::uint32_t>(std::popcount(chunk.bits));
  return count == batch_.lanes;
}

std::uint64_t HappensBefore::audience_of(std::uint32_t lane, Scope scope) const {
  if (scope == Scope::device) return 0;
  const std::uint32_t local = lane % dispatch_.group_lanes;
  return batch_.invocation(lane) - (scope == Scope::group ? local : local % dispatch_.subgroup_size);
}

void HappensBefore::fence(const ir::Fence& fence, Chunks lanes) {
  ++time_;
  if (channels_.empty()) return;
  for (const Channel used : channels_of(fence)) {
    const auto channel = static_cast<std::size_t>(std::ranges::find(channels_, used) - channels_.begin());
    if (channel == channels_.size()) continue;
    if (knowledge_[channel].has_common_time && is_all(lanes)) {
      knowledge_[channel].common_time = time_;
      continue;
    }
    std::uint32_t* const times = knowledge_[channel].fence_times.data();
    exec::for_each_lane(lanes, [times, now = time_](std::uint32_t lane) { times[lane] = now; });
    knowledge_[channel].has_news = true;
    widen(channel, lanes);
  }
}

/// A memory barrier also covers what its callers know in narrower scopes, and the reads before their last barrier().
void HappensBefore::widen(std::size_t channel, Chunks lanes) {
  std::vector<LazyClock>& clocks = knowledge_[channel].clocks;
  // Neighbouring lanes mostly know the same, and then share the result.
  const auto add = [&](auto more_of) {
    std::array<LazyClock, 2> parts;
    LazyClock joined;
    exec::for_each_lane(lanes, [&](std::uint32_t lane) {
      const LazyClock& more = more_of(lane);
      if (!parts[0].is(clocks[lane]) || !parts[1].is(more)) {
        parts = {clocks[lane], more};
        joined = clocks[lane].join(more);
      }
      clocks[lane] = joined;
    });
  };
  for (std::size_t narrower = 0; narrower < channel; ++narrower) {
    if (channels_[narrower].kind != channels_[channel].kind) continue;
    add([&](std::uint32_t lane) -> const LazyClock& { return knowledge_[narrower].clocks[lane]; });
  }
  if (!hands_over_ || channels_[channel].scope != Scope::device) return;
  std::vector<LazyClock> reads(barrier_times_.size());
  exec::for_each_group(lanes, dispatch_.group_lanes, [&](std::uint32_t group, std::uint32_t /*count*/) {
    reads[group] = LazyClock(VectorClock::of(reads_key(batch_.first_group + group), barrier_times_[group]));
  });
  add([&](std::uint32_t lane) -> const LazyClock& { return reads[lane / dispatch_.group_lanes]; });
}

void HappensBefore::barrier(Chunks lanes) {
  ++time_;
  const bool all = !channels_.empty() && is_all(lanes);
  // One that only some reach is a finding of its own, and counts for the whole group so that no races follow from it.
  exec::for_each_group(lanes, dispatch_.group_lanes, [&](std::uint32_t group, std::uint32_t /*count*/) {
    barrier_times_[group] = time_;
    for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
      if (channels_[channel].scope == Scope::subgroup) continue;
      std::uint32_t& settled = settled_times_.at(static_cast<std::size_t>(channels_[channel].kind))[group];
      settled = std::max(settled, knowledge_[channel].common_time);
      if (!knowledge_[channel].has_news) continue;
      members_.resize(dispatch_.group_lanes);
      std::iota(members_.begin(), members_.end(), group * dispatch_.group_lanes);
      meet(channel);
    }
  });
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    if (channels_[channel].scope == Scope::subgroup) meet_in_subgroups(channel, lanes, all);
    if (all) knowledge_[channel].has_news = false;
  }
}

void HappensBefore::subgroup_barrier(Chunks lanes) {
  ++time_;
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) meet_in_subgroups(channel, lanes, is_all(lanes));
}

void HappensBefore::meet_in_subgroups(std::size_t channel, Chunks lanes, bool all) {
  std::uint32_t& settled = subgroup_settled_times_.at(static_cast<std::size_t>(channels_[channel].kind));
  if (all) settled = std::max(settled, knowledge_[channel].common_time);
  if (!knowledge_[channel].has_news && knowledge_[channel].common_time <= settled) return;
  knowledge_[channel].has_news = true;
  members_.clear();
  std::uint32_t end = 0;
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    if (lane >= end) {
      if (!members_.empty()) meet(channel);
      members_.clear();
      const std::uint32_t local = lane % dispatch_.group_lanes;
      end = lane + std::min(dispatch_.subgroup_size - (local % dispatch_.subgroup_size), dispatch_.group_lanes - local);
    }
    members_.push_back(lane);
  });
  meet(channel);
}

void HappensBefore::meet(std::size_t channel) {
  std::vector<LazyClock>& clocks = knowledge_[channel].clocks;
  const auto time_of = [&known = knowledge_[channel]](std::uint32_t lane) {
    return std::max(known.fence_times[lane], known.common_time);
  };
  const std::uint32_t group = members_.front() / dispatch_.group_lanes;
  LazyClock all;
  const LazyClock* previous = &all;
  std::uint32_t earliest = time_;
  for (const std::uint32_t lane : members_) {
    if (!clocks[lane].is(*previous)) all = all.join(clocks[lane]);
    previous = &clocks[lane];
    earliest = std::min(earliest, time_of(lane));
  }
  VectorClock own;
  if (members_.size() == dispatch_.group_lanes) {
    own = VectorClock::of(accesses_key(batch_.first_group + group), earliest);
    std::uint32_t& settled = settled_times_.at(static_cast<std::size_t>(channels_[channel].kind))[group];
    settled = std::max(settled, earliest);
  } else {
    earliest = 0;
  }
  const std::uint64_t key_offset = key_of(batch_.invocation(members_.front())) - members_.front();
  for (auto member = members_.begin(); member != members_.end();) {
    if (time_of(*member) == earliest) {
      ++member;
      continue;
    }
    const std::uint64_t first = (key_offset + *member) / VectorClock::run_length * VectorClock::run_length;
    VectorClock::Run run{};
    for (; member != members_.end() && key_offset + *member - first < run.size(); ++member) {
      run[key_offset + *member - first] = time_of(*member);
    }
    own = own.join({first, run});
  }
  all = all.join(LazyClock(own));
  for (const std::uint32_t lane : members_) clocks[lane] = all;
}

void HappensBefore::release(std::uint32_t lane, Releases& releases, std::uint64_t word) {
  const std::uint64_t key = key_of(batch_.invocation(lane));
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    const LazyClock& known = knowledge_[channel].clocks[lane];
    const std::uint32_t fence_time = knowledge_[channel].fence_times[lane];
    if (known.empty() && fence_time == 0) continue;
    LazyClock& released = releases.at(word, channel, audience_of(lane, channels_[channel].scope));
    released = released.join(known).join(LazyClock(VectorClock::of(key, fence_time)));
  }
}

void HappensBefore::acquire(std::uint32_t lane, const Releases& releases, std::uint64_t word) {
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    const LazyClock released = releases.find(word, channel, audience_of(lane, channels_[channel].scope));
    if (released.empty()) continue;
    LazyClock& known = knowledge_[channel].clocks[lane];
    known = known.join(released);
    knowledge_[channel].has_news = true;
  }
}

bool HappensBefore::knows(std::uint32_t lane, std::uint64_t invocation, std::uint32_t time, MemoryKind kind,
                          bool is_read) const {
  const std::uint64_t group = invocation / dispatch_.group_lanes;
  if (time < subgroup_settled_time(kind) && invocation - audience_of(lane, Scope::subgroup) < dispatch_.subgroup_size &&
      group == batch_.invocation(lane) / dispatch_.group_lanes) {
    return true;
  }
  if (const std::uint64_t own = group - batch_.first_group; own == lane / dispatch_.group_lanes) {
    if (time < settled_times(kind)[own]) return true;
  }
  const std::array keys{key_of(invocation), accesses_key(group), reads_key(group)};
  for (const bool thorough : {false, true}) {
    for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
      if (channels_[channel].kind != kind) continue;
      if (knowledge_[channel].clocks[lane].is_past(std::span(keys).first(is_read ? 3 : 2), time, thorough)) return true;
    }
  }
  return false;
}

}  // namespace glparity::findings
