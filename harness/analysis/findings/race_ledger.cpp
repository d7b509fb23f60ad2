#include "harness/analysis/findings/race_ledger.hpp"

#include <algorithm>

#include "harness/analysis/findings/order_marks.hpp"
#include "harness/analysis/findings/retry_reads.hpp"

namespace glparity::findings {

using ir::Instruction;
using ir::Space;

bool conflict(Role a, Role b) {
  if (a == Role::store || b == Role::store) return true;
  return (a == Role::atomic && b == Role::load) || (a == Role::load && b == Role::atomic);
}

bool RaceLedger::Usage::needs(Role role) const {
  const auto is_there = [this](Role any) { return has.at(static_cast<std::size_t>(any)); };
  const auto is_rival = [&](Role other) { return is_there(other) && conflict(role, other); };
  return is_there(role) && (std::ranges::any_of(roles, is_rival) || (role == Role::atomic && order_shows));
}

bool RaceLedger::Usage::may_race() const { return needs(Role::store) || needs(Role::load); }

History RaceLedger::Usage::make_history() const {
  History made;
  for (const Role role : roles) {
    if (needs(role)) made[role] = AccessSets(words);
  }
  return made;
}

RaceLedger::RaceLedger(const exec::CpuDispatch& dispatch, std::span<const analysis::Finding> known)
    : dispatch_(dispatch),
      code_(dispatch.program->code),
      retry_reads_(find_retry_reads(code_)),
      late_atomics_(dispatch) {
  std::set<Channel> fenced;
  bool has_acquires = false;
  for (const ir::Block& block : code_.blocks) {
    for (const Instruction& instruction : block.instructions) {
      const auto is_race_here = [&](const analysis::Finding& finding) {
        const ir::Site& site = code_.sites[instruction.site];
        return finding.kind == analysis::FindingKind::race && finding.line == site.line &&
               finding.file == dispatch.launch.module->source.files[site.file].path.string();
      };
      if (instruction.address() != nullptr) note_access(instruction);
      if (instruction.address() != nullptr && std::ranges::any_of(known, is_race_here))
        known_to_race_.insert(&instruction);
      if (const auto* fence = instruction.get_if<ir::Fence>()) {
        for (const Channel channel : channels_of(*fence)) fenced.insert(channel);
      }
      has_acquires = has_acquires || (instruction.is<ir::AtomicUpdate>() && instruction.result != ir::no_value);
      has_subgroup_barriers_ = has_subgroup_barriers_ || instruction.is<ir::SubgroupBarrier>();
    }
  }
  choose_channels(fenced, has_acquires);
  start_history();
}

void RaceLedger::start_history() {
  for (auto& [key, usage] : usages_) {
    if (key >= code_.spaces.size()) usage.history = std::make_shared<History>(usage.make_history());
  }
}

void RaceLedger::note_access(const Instruction& instruction) {
  const std::uint32_t number = instruction.address()->space;
  const Space& space = code_.spaces[number];
  const bool is_shared = space.kind == Space::Kind::shared;
  if (!is_shared && space.kind != Space::Kind::resource) return;
  accessed_spaces_.insert(number);
  Usage& usage = usages_[memory_key(number)];
  usage.words =
      is_shared
          ? space.type.size / exec::word_bytes * dispatch_.batch_groups
          : (dispatch_.resources[space.resource].bytes() >> dispatch_.resources[space.resource].granule_shift) + 1;
  usage.has.at(static_cast<std::size_t>(role_of(instruction))) = true;
  usage.is_coherent = usage.is_coherent && is_coherent(instruction);
  const auto* const update = instruction.get_if<ir::AtomicUpdate>();
  if (update == nullptr) return;
  if (usage.update == nullptr) usage.update = update;
  usage.order_shows = usage.order_shows || instruction.result != ir::no_value || !commute(*update, *usage.update);
}

void RaceLedger::choose_channels(const std::set<Channel>& fenced, bool has_acquires) {
  for (const Channel channel : fenced) {
    const bool is_idle =
        channel.kind == MemoryKind::shared && barrier_orders_shared() && !has_acquires && !has_subgroup_barriers_;
    const auto is_about = [&](std::uint32_t space) {
      return kind_of(space) == channel.kind && usages_.at(memory_key(space)).may_race();
    };
    if (!is_idle && std::ranges::any_of(accessed_spaces_, is_about)) channels_.push_back(channel);
  }
  hands_over_ = has_acquires && !channels_.empty();
}

Role RaceLedger::role_of(const Instruction& access) const {
  if (access.is<ir::Load>()) return retry_reads_.contains(&access) ? Role::retry_load : Role::load;
  return access.is<ir::Store>() ? Role::store : Role::atomic;
}

MemoryKind RaceLedger::kind_of(std::uint32_t space) const {
  if (code_.spaces[space].kind == Space::Kind::shared) return MemoryKind::shared;
  const shader::Resource& resource = dispatch_.launch.module->resources[code_.spaces[space].resource];
  return resource.kind == shader::Resource::Kind::image ? MemoryKind::image : MemoryKind::buffer;
}

bool RaceLedger::is_coherent(const Instruction& access) const {
  return access.is<ir::AtomicUpdate>() ||
         code_.spaces[access.address()->space].is_coherent_at(access.address()->offset);
}

bool RaceLedger::barrier_orders_shared() const { return dispatch_.launch.module->barrier_orders_shared; }

std::uint32_t RaceLedger::memory_key(std::uint32_t space) const {
  if (code_.spaces[space].kind != Space::Kind::resource) return space;
  return static_cast<std::uint32_t>(code_.spaces.size() + dispatch_.memory_of(space));
}

bool RaceLedger::has_atomics(std::uint32_t space) const {
  return accessed_spaces_.contains(space) && usages_.at(memory_key(space)).update != nullptr;
}

History* RaceLedger::resource_history(std::uint32_t space) {
  if (!accessed_spaces_.contains(space)) return nullptr;
  History* const history = usages_.at(memory_key(space)).history.get();
  return history != nullptr && std::ranges::any_of(history->sets, &AccessSets::exists) ? history : nullptr;
}

History RaceLedger::make_shared_history(std::uint32_t space) const {
  return accessed_spaces_.contains(space) ? usages_.at(space).make_history() : History{};
}

std::uint32_t RaceLedger::number_of(const Instruction& instruction, std::uint32_t time) {
  const auto [known, is_new] = known_moments_.try_emplace({&instruction, time}, moments_.size());
  if (is_new) moments_.push_back({&instruction, time});
  return known->second;
}

}  // namespace glparity::findings
