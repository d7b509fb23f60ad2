#include "harness/analysis/findings/race_detector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace glparity::findings {

using exec::Chunks;
using exec::MemoryAccess;
using exec::Operation;
using exec::word_bytes;
using ir::Instruction;
using ir::Space;

namespace {

bool only_reads(Role role) { return role == Role::load || role == Role::retry_load; }

/// Stores the part of a value that lies in one granule, and tells whether that changes it.
[[gnu::noinline]] bool put_granule(const MemoryAccess& access, Touch touch, std::uint64_t bits) {
  const std::uint32_t address = touch.word << access.storage.granule_shift;
  const std::size_t size = std::size_t{1} << access.storage.granule_shift;
  const std::uint64_t part =
      numeric::Number{access.type, bits}.stored_as(access.stored).bits >> (8 * (address - access.address(touch.lane)));
  const bool changes = std::memcmp(access.storage.byte_at(address), &part, size) != 0;
  std::memcpy(access.storage.byte_at(address), &part, size);
  return changes;
}

std::string_view verb_of(const Instruction& instruction) {
  return instruction.is<ir::Load>() ? "reads it" : instruction.is<ir::Store>() ? "writes it" : "changes it atomically";
}

}  // namespace

RaceDetector::RaceDetector(exec::Machine& plain, RaceLedger& ledger, analysis::FindingLog& log)
    : plain_(plain),
      dispatch_(plain.dispatch()),
      code_(plain.program().code),
      ledger_(ledger),
      log_(log),
      happens_before_(dispatch_, ledger.channels(), ledger.hands_over()),
      schedule_(dispatch_.schedule),
      barrier_sites_(dispatch_.batch_groups),
      never_(dispatch_.batch_groups) {
  for (std::uint32_t space = 0; space < code_.spaces.size(); ++space) {
    if (code_.spaces[space].kind != Space::Kind::shared) {
      histories_.push_back(ledger.resource_history(space));
      continue;
    }
    History& history = shared_histories_.emplace_back(ledger.make_shared_history(space));
    histories_.push_back(std::ranges::any_of(history.sets, &AccessSets::exists) ? &history : nullptr);
  }
}

void RaceDetector::begin_batch(const exec::Batch& batch) {
  first_who_ = static_cast<std::uint32_t>(batch.first_invocation + 1);
  happens_before_.begin_batch(batch);
  schedule_ = exec::Schedule(dispatch_.schedule, batch.first_group + 1);
  shared_releases_.clear();
  for (History& history : shared_histories_) std::ranges::for_each(history.sets, &AccessSets::clear);
}

void RaceDetector::synchronize(const Instruction& instruction, Chunks lanes) {
  if (const auto* fence = instruction.get_if<ir::Fence>()) {
    if (LateAtomics& late = ledger_.late_atomics(); late.is_on() && (fence->memories & ~ir::fence_shared) != 0) {
      exec::for_each_lane(lanes, [&](std::uint32_t lane) { late.complete(plain_.batch().invocation(lane)); });
    }
    return happens_before_.fence(*fence, lanes);
  }
  if (instruction.is<ir::SubgroupBarrier>()) return happens_before_.subgroup_barrier(lanes);
  happens_before_.barrier(lanes);
  exec::for_each_group(lanes, dispatch_.group_lanes,
                       [&](std::uint32_t group, std::uint32_t /*count*/) { barrier_sites_[group] = instruction.site; });
}

RaceDetector::View RaceDetector::view_of(History& history, Role role) const {
  View view{&history[role], history[role].firsts(), role, never_.data()};
  // Otherwise each pair has to be looked at for `coherent`.
  if (only_reads(role) || ledger_.is_all_coherent(instruction_->address()->space)) {
    const bool barrier_will_do = only_reads(role) || (kind_ == MemoryKind::shared && ledger_.barrier_orders_shared());
    view.ordered_times = barrier_will_do ? happens_before_.barrier_times() : happens_before_.settled_times(kind_);
    view.subgroup_time = happens_before_.subgroup_settled_time(kind_);
  }
  return view;
}

bool RaceDetector::begin_access(const Instruction& instruction) {
  const std::uint32_t space = instruction.address()->space;
  History* const history = histories_[space];
  if (history == nullptr && !instruction.is<ir::AtomicUpdate>()) return false;
  instruction_ = &instruction;
  kind_ = ledger_.kind_of(space);
  memory_key_ = ledger_.memory_key(space);
  rivals_.clear();
  is_contested_ = false;
  if (history == nullptr) return false;
  moment_ = ledger_.number_of(instruction, happens_before_.time());
  own_ = view_of(*history, ledger_.role_of(instruction));
  for (const Role role : roles) {
    if ((*history)[role].exists() && conflict(role, own_.role)) rivals_.push_back(view_of(*history, role));
  }
  return own_.firsts != nullptr;
}

Releases& RaceDetector::releases() { return kind_ == MemoryKind::shared ? shared_releases_ : ledger_.releases(); }

inline RaceDetector::Lane RaceDetector::lane_of(std::uint32_t lane) const {
  const std::uint32_t group = plain_.ids().groups()[lane];
  return {lane,
          first_who_ + lane,
          group,
          first_who_ + (group * dispatch_.group_lanes),
          dispatch_.group_lanes,
          dispatch_.subgroup_size,
          ledger_.moments()};
}

[[gnu::always_inline]] inline void RaceDetector::check(const View& view, const Lane& lane, std::uint32_t word) {
  const Access first = view.firsts[word];
  if (first.who == 0) return;
  if (lane.follows(first, view)) {
    if (!first.has_more) return;
    const AccessSets::Link& second = view.sets->second(word);
    if (second.next == 0 && lane.follows(second.access, view)) return;
  }
  examine(view, lane.index, word);
}

/// An access takes the place of one that is ordered before it. Where only barrier() orders, two are enough: if they are
/// by different groups, or else by different invocations, whatever follows all accesses has to follow those two.
[[gnu::always_inline]] inline void RaceDetector::record(const View& own, const Lane& lane, std::uint32_t word) {
  const Access first = own.firsts[word];
  if (first.who == 0 || lane.follows(first, own)) {
    own.firsts[word] = {lane.who, moment_ & Access::last_moment, first.has_more};
    return;
  }
  AccessSets::Link& second = own.sets->second(word);
  if (!first.has_more) {
    own.firsts[word] = {first.who, first.moment, true};
    second.next = 0;
  } else if (ledger_.needs_whole_sets()) {
    if (!lane.follows(second.access, own.ordered_times)) {
      own.sets->push_out(second);
    } else if (kind_ == MemoryKind::shared && second.access.who != lane.who) {
      second.next = 0;  // the older ones were before that barrier() too
    }
  } else if (lane.is_in_group(first) && !lane.is_in_group(second.access)) {
    return;
  }
  second.access = {lane.who, moment_ & Access::last_moment, false};
}

// The loops over lanes work on copies, as the compiler must otherwise assume that each write changes the originals.

void RaceDetector::watch_load(const Operation& operation, std::span<const Touch> touches) {
  if (!begin_access(*operation.instruction)) return;
  const View own = own_;
  const View rival = rivals_.front();
  const bool has_two_rivals = rivals_.size() > 1;
  Lane lane = lane_of(0);
  for (const auto [index, word] : touches) {
    lane.move_on_to(index);
    check(rival, lane, word);
    if (has_two_rivals) check(rivals_.back(), lane, word);
    record(own, lane, word);
  }
}

/// Many invocations may store the same value. They all stay in the set, so that a different one has to follow each.
void RaceDetector::run_store(const Operation& operation, Chunks lanes, std::span<Touch> touches) {
  if (!begin_access(*operation.instruction)) return plain_.execute(operation, lanes);
  const exec::Storage storage = plain_.memory()[operation.address->space];
  const exec::Register values = plain_.registers()[operation.operands[ir::data_operand]];
  const bool is_wide = numeric::size_of(operation.instruction->type) == 8;
  const bool ends_releases = ledger_.hands_over() && ledger_.has_atomics(operation.address->space);
  const bool trims = ledger_.needs_whole_sets();
  const View own = own_;
  const std::span<const View> others = std::span(rivals_).subspan(1);
  const auto put = [&storage](std::uint32_t word, std::uint64_t bits) {
    return std::exchange(storage.words[word], static_cast<std::uint32_t>(bits)) != static_cast<std::uint32_t>(bits);
  };
  schedule_.arrange(touches);
  Lane lane = lane_of(0);
  for (const auto [index, word] : touches) {
    const std::uint64_t bits = is_wide ? values.at<std::uint64_t>(index) : values.at<std::uint32_t>(index);
    bool changes = false;
    if (storage.granule_shift < 2) {
      changes = put_granule(plain_.access_of(operation), {index, word}, bits);
    } else {
      changes = put(word, bits);
      if (is_wide) changes = put(word + storage.stride, bits >> 32) || changes;
    }
    if (ends_releases) releases().forget(release_key(word));
    lane.move_on_to(index);
    if (changes) check(own, lane, word);
    for (const View& rival : others) {
      check(rival, lane, word);
      // What follows this store follows all that it was checked against. The latest stays for a store of the same
      // value.
      if (trims && changes && rival.firsts[word].has_more) rival.firsts[word] = rival.sets->second(word).access;
    }
    if (changes) {
      own.firsts[word] = {lane.who, moment_ & Access::last_moment, false};
    } else {
      record(own, lane, word);
    }
  }
}

void RaceDetector::run_atomic(const Operation& operation, Chunks lanes, std::span<Touch> touches) {
  const bool is_watched = begin_access(*operation.instruction);
  const bool one_by_one = ledger_.hands_over() || dispatch_.schedule != 0;
  LateAtomics& late = ledger_.late_atomics();
  if (!one_by_one) {
    plain_.execute(operation, lanes);
    if (!is_watched) return;
  } else if (operation.has_result()) {
    plain_.registers().clear_lanes(operation.result, operation.instruction->type,
                                   lanes);  // for the lanes that touch nothing
  }
  const MemoryAccess access = plain_.access_of(operation);
  const bool compares = operation.instruction->get_if<ir::AtomicUpdate>()->atomic == ir::Atomic::compare_exchange;
  schedule_.arrange(touches);
  for (const auto [lane, word] : touches) {
    if (is_watched) record_atomic(lane_of(lane), word, operation.has_result());
    const bool is_late = late.is_on() && kind_ != MemoryKind::shared &&
                         late.holds_back(plain_, operation, lane, access.address(lane) / word_bytes, release_key(word));
    if (ledger_.hands_over()) {
      const bool fails = compares && !is_late &&
                         access.storage.load(access.location(access.address(lane))) !=
                             plain_.operand(operation, ir::expected_operand, lane);
      if (!fails) happens_before_.release(lane, releases(), release_key(word));
      if (operation.has_result()) happens_before_.acquire(lane, releases(), release_key(word));
    }
    if (one_by_one && !is_late) plain_.execute(operation, exec::single_lane(lane));
  }
}

void RaceDetector::record_atomic(const Lane& lane, std::uint32_t word, bool acquires) {
  for (const View& rival : rivals_) check(rival, lane, word);
  Access& first = own_.firsts[word];
  const std::uint32_t* const times =
      kind_ == MemoryKind::shared ? happens_before_.barrier_times() : happens_before_.settled_times(kind_);
  const auto is_open = [&](Access access) { return !lane.follows(access, times); };
  if (!is_contested_ && first.who != 0 &&
      (is_open(first) || (first.has_more && is_open(own_.sets->second(word).access)))) {
    ledger_.contested().insert(instruction_);
    is_contested_ = true;
  }
  // The atomics on a word have one order, so who has seen the result of this one comes after all before it.
  if (acquires) first = {};
  record(own_, lane, word);
}

RaceDetector::Order RaceDetector::order_of(Access earlier, Role role, std::uint32_t lane) const {
  const RaceLedger::Moment& moment = ledger_.moment(earlier);
  const bool is_known = happens_before_.knows(lane, earlier.who - 1, moment.time,
                                              ledger_.kind_of(moment.instruction->address()->space), only_reads(role));
  if (!is_known) return lane_of(lane).follows(earlier, happens_before_.barrier_times()) ? Order::no_fence : Order::open;
  return only_reads(role) || (ledger_.is_coherent(*moment.instruction) && ledger_.is_coherent(*instruction_))
             ? Order::kept
             : Order::not_coherent;
}

[[gnu::noinline]] void RaceDetector::examine(const View& view, std::uint32_t lane, std::uint32_t word) {
  const auto races = [&](Access earlier) {
    if (lane_of(lane).follows(earlier, view)) return false;
    const Order order = order_of(earlier, view.role, lane);
    if (order != Order::kept) report(order, earlier, lane, word);
    return order != Order::kept && !only_warns(order);
  };
  const Access first = view.firsts[word];
  const AccessSets::Link* link = first.has_more ? &view.sets->second(word) : nullptr;
  for (; link != nullptr; link = view.sets->after(*link)) {
    if (races(link->access)) return;
    // Shared memory is one group's, so all the older ones were before that barrier() too.
    if (kind_ == MemoryKind::shared &&
        ledger_.moment(link->access).time < happens_before_.barrier_times()[plain_.ids().groups()[lane]]) {
      break;
    }
  }
  races(first);
}

/// The text of GLSL ES 3.10 has barrier() order no memory at all, but every driver's does order shared memory.
bool RaceDetector::only_warns(Order order) const {
  return order == Order::no_fence && kind_ == MemoryKind::shared && !dispatch_.launch.module->vulkan;
}

std::string_view RaceDetector::advice_on(Order order, Access earlier, std::uint32_t lane) const {
  if (order == Order::not_coherent) return "; they are ordered, but the variable must also be `coherent`";
  if (order == Order::no_fence && kind_ == MemoryKind::shared)
    return "; the barrier between them orders no shared memory";
  if (order == Order::no_fence) {
    return kind_ == MemoryKind::image
               ? "; besides barrier() it takes `coherent`, and memoryBarrierImage() by the writer before it"
               : "; besides barrier() it takes `coherent`, and memoryBarrierBuffer() by the writer before it";
  }
  if (lane_of(lane).is_in_group(earlier)) return "";
  return kind_ == MemoryKind::image ? "; nothing orders two work groups, short of memoryBarrierImage() by the first "
                                      "and then an atomic that the second has read"
                                    : "; nothing orders two work groups, short of memoryBarrierBuffer() by the first "
                                      "and then an atomic that the second has read";
}

void RaceDetector::report(Order order, Access earlier, std::uint32_t lane, std::uint32_t word) {
  const std::uint64_t invocation = plain_.batch().invocation(lane);
  if (only_warns(order)) {
    log_.add(analysis::FindingKind::portability, dispatch_, barrier_sites_[plain_.ids().groups()[lane]], invocation,
             [] { return "in GLSL ES 3.10 barrier() alone orders no memory; write memoryBarrierShared(); before it"; });
    return;
  }
  const Instruction& other = *ledger_.moment(earlier).instruction;
  ledger_.contested().insert({instruction_, &other});
  // In another order a race shows at its other side, which an `allow` for its line would not cover.
  if (ledger_.is_known_to_race(other) || ledger_.is_known_to_race(*instruction_)) return;
  log_.add(analysis::FindingKind::race, dispatch_, instruction_->site, invocation, [&] {
    const Space& space = code_.spaces[instruction_->address()->space];
    const bool is_shared = kind_ == MemoryKind::shared;
    const std::uint64_t address = std::uint64_t{word} << plain_.memory()[instruction_->address()->space].granule_shift;
    const ir::Site& here = code_.sites[instruction_->site];
    const ir::Site& there = code_.sites[other.site];
    return fmt::format("race on {}{}: {} {} while {} {} ({}){}", is_shared ? "shared " : "",
                       analysis::element_name(space, is_shared ? address % space.type.size : address),
                       analysis::invocation_name(dispatch_, invocation), verb_of(*instruction_),
                       analysis::invocation_name(dispatch_, earlier.who - 1), verb_of(other),
                       here.file == there.file ? fmt::format("line {}", there.line) : dispatch_.place_of(other.site),
                       advice_on(order, earlier, lane));
  });
}

}  // namespace glparity::findings
